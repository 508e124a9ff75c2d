(await_expression (_) @required)

[(parenthesized_expression) (tuple_expression) (parenthesized_pattern)] @group
(block) @block
[
  (for_statement) (foreach_statement) (while_statement) (if_statement) (try_statement) (switch_statement)
  (class_declaration)
] @terminated
[(argument name: (_)) (argument ["ref" "out" "in"])] @special-argument
(for_statement condition: (_) @operand)
(invocation_expression) @postfix.call
[(invocation_expression) (member_access_expression) (element_access_expression)] @postfix
[
  (invocation_expression) (object_creation_expression) (implicit_object_creation_expression) (assignment_expression)
  (await_expression) (prefix_unary_expression ["++" "--"]) (postfix_unary_expression ["++" "--"])
] @effect
[(return_statement) (yield_statement)] @exit
(await_expression) @exit.await

((interpolated_string_expression) @string (#match? @string "^\\$+\"\"\"") (#set! escapes "opaque"))
((interpolated_string_expression) @string (#match? @string "^\\$?@")
  (#set! escapes "doubled") (#set! doubled "{}") (#set! multiline))
((interpolated_string_expression) @string (#set! doubled "{}"))
((verbatim_string_literal) @string (#set! escapes "doubled") (#set! multiline))
((raw_string_literal) @string (#set! escapes "opaque"))
[(string_literal) (character_literal)] @string
(interpolation) @interpolation

[
  (member_access_expression expression: [(binary_expression) (prefix_unary_expression) (cast_expression)] @ambiguous)
  (element_access_expression expression: [(binary_expression) (prefix_unary_expression) (cast_expression)] @ambiguous)
  (invocation_expression function: [(binary_expression) (prefix_unary_expression) (cast_expression)] @ambiguous)
]
; A colon ends the expression of an interpolation.
((conditional_expression) @restricted.item (#set! class "colon"))
((interpolation (_) @restricted) (#set! class "colon"))
(object_creation_expression) @block.receiver

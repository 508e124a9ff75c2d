(parenthesized_expression) @group
(compound_statement) @block
[(for_statement) (foreach_statement) (while_statement) (if_statement) (try_statement) (switch_statement) (class_declaration)] @terminated
[(argument name: (_)) (variadic_unpacking)] @special-argument
(for_statement condition: (_) @operand)
[
  (member_call_expression) (member_access_expression) (subscript_expression) (nullsafe_member_call_expression)
  (nullsafe_member_access_expression)
] @postfix
[(nullsafe_member_call_expression) (nullsafe_member_access_expression)] @postfix.guard
[
  (function_call_expression) (member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression)
  (object_creation_expression) (assignment_expression) (augmented_assignment_expression) (update_expression)
  (yield_expression) (shell_command_expression)
] @effect
[(return_statement) (yield_expression)] @exit

((string) @string (#set! escapes "minimal") (#set! multiline))
((encapsed_string) @string (#set! escapes "literal-unknown") (#set! sigils "$") (#set! multiline))
([(heredoc) (nowdoc) (shell_command_expression)] @string (#set! escapes "opaque"))
[
  (encapsed_string [
    (variable_name) (dynamic_variable_name) (member_access_expression) (subscript_expression) (member_call_expression)
  ] @interpolation)
  (heredoc_body [
    (variable_name) (dynamic_variable_name) (member_access_expression) (subscript_expression) (member_call_expression)
  ] @interpolation)
]
[(variable_name) (member_access_expression) (subscript_expression)] @expandable

; Nested conditionals need parentheses.
(conditional_expression condition: (conditional_expression body: (_)) @ambiguous)
(conditional_expression alternative: (conditional_expression body: (_)) @ambiguous)
[
  (member_call_expression object: [(object_creation_expression) (cast_expression)] @ambiguous)
  (member_access_expression object: [(object_creation_expression) (cast_expression)] @ambiguous)
]
(binary_expression left: (binary_expression operator: ["==" "!=" "===" "!==" "<=>"]) @ambiguous
  operator: ["==" "!=" "===" "!==" "<=>"])

(const_declaration . (_) @required .)
(var_declaration . (_) @required .)
(type_declaration . (_) @required .)
(import_declaration . (_) @required .)
(defer_statement (_) @required)
(go_statement (_) @required)

(argument_list (variadic_argument) . (_) @invalid)
(source_file [(short_var_declaration) (assignment_statement) (expression_statement) (if_statement) (for_statement)] @invalid)
(expression_statement [
  (identifier) (selector_expression) (index_expression) (slice_expression) (binary_expression) (composite_literal)
  (type_assertion_expression) (type_conversion_expression) (func_literal) (int_literal) (float_literal)
  (interpreted_string_literal) (raw_string_literal) (rune_literal) (true) (false) (nil)
  (unary_expression operator: ["+" "-" "!" "^" "*" "&"])
] @invalid)
((expression_statement (parenthesized_expression) @invalid) (#not-match? @invalid "^\\(+<-|\\)\\)$"))
[(defer_statement (_) @invalid) (go_statement (_) @invalid)]
[(defer_statement (call_expression) @valid) (go_statement (call_expression) @valid)]
(assignment_statement left: (expression_list (call_expression) @invalid))
[(inc_statement (call_expression) @invalid) (dec_statement (call_expression) @invalid)]

[(parenthesized_expression) (parenthesized_type)] @group
(block) @block
[(for_statement) (if_statement) (function_declaration)] @terminated
(variadic_argument) @special-argument
[(for_clause condition: (_) @operand) (for_statement (call_expression) @operand) (slice_expression (_) @operand)]
(expression_switch_statement value: (_) @operand)
(call_expression) @postfix.call
[(call_expression) (selector_expression) (index_expression)] @postfix
[
  (call_expression) (unary_expression operator: "<-") (assignment_statement) (inc_statement) (dec_statement)
  (send_statement)
] @effect
[(return_statement) (defer_statement)] @exit

[(interpreted_string_literal) (rune_literal)] @string
((raw_string_literal) @string (#set! escapes "none") (#set! multiline))

[
  (selector_expression operand: [(binary_expression) (unary_expression)] @ambiguous)
  (index_expression operand: [(binary_expression) (unary_expression)] @ambiguous)
  (call_expression function: [(binary_expression) (unary_expression)] @ambiguous)
  (type_conversion_expression type: [(pointer_type) (function_type) (channel_type)] @ambiguous)
]
; In the header of a statement, the brace after a type name starts the block.
((composite_literal type: [(type_identifier) (qualified_type) (generic_type)]) @restricted.item (#set! class "literal"))
([
  (if_statement condition: (_) @restricted) (if_statement initializer: (_) @restricted)
  (for_statement . (_) @restricted body: (_))
  (expression_switch_statement value: (_) @restricted) (expression_switch_statement initializer: (_) @restricted)
  (type_switch_statement value: (_) @restricted)
] (#set! class "literal"))

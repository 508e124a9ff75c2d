[(tuple_expression) (tuple_type)] @group
(value_argument name: (_)) @special-argument
(call_expression) @block.receiver
[(call_expression) (navigation_expression)] @postfix
[(call_expression . (_) . "?") (navigation_expression . (_) . "?")] @postfix.guard
[(call_expression) (constructor_expression) (assignment) (await_expression)] @effect

(line_string_literal) @string
([(multi_line_string_literal) (raw_string_literal) (regex_literal)] @string (#set! escapes "opaque"))
(interpolated_expression) @interpolation

[
  (navigation_expression . [(as_expression) (check_expression)] @ambiguous)
  (call_expression . [(as_expression) (check_expression)] @ambiguous)
  (postfix_expression . [(as_expression) (check_expression)] @ambiguous)
  (prefix_expression [(as_expression) (check_expression) (prefix_expression)] @ambiguous)
  (equality_expression [(equality_expression) (comparison_expression)] @ambiguous)
  (comparison_expression [(equality_expression) (comparison_expression)] @ambiguous)
]

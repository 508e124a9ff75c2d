[(parenthesized_expression) (parenthesized_type)] @group
[(value_argument "=") (spread_expression)] @special-argument
(call_expression) @block.receiver
[(call_expression) (assignment) (postfix_expression ["++" "--"]) (prefix_expression ["++" "--"])] @effect

((string_literal) @string (#match? @string "^\"\"\"") (#set! escapes "none") (#set! sigils "$") (#set! multiline))
((string_literal) @string (#set! sigils "$"))
(character_literal) @string
[(interpolated_expression) (interpolated_identifier)] @interpolation

; The grammar accepts an operand of any precedence where the parse is unambiguous.
[
  (navigation_expression . [(as_expression) (check_expression) (prefix_expression) (if_expression)] @ambiguous)
  (indexing_expression . [(as_expression) (check_expression) (prefix_expression) (if_expression)] @ambiguous)
  (call_expression . [(as_expression) (check_expression) (prefix_expression) (if_expression)] @ambiguous)
  (postfix_expression . [(as_expression) (check_expression) (prefix_expression) (if_expression)] @ambiguous)
  (prefix_expression [(as_expression) (check_expression)] @ambiguous)
  (as_expression . [(check_expression) (if_expression)] @ambiguous)
  (multiplicative_expression . [(check_expression) (if_expression)] @ambiguous)
  (additive_expression . [(check_expression) (if_expression)] @ambiguous)
  (elvis_expression . [(check_expression) (if_expression)] @ambiguous)
]
; `<` after a type starts its type arguments.
([(as_expression) (check_expression)] @restricted.item (#set! class "cast") (#set! edge "end"))
((comparison_expression . (_) @restricted "<") (#set! class "cast"))

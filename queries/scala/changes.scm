[(parenthesized_expression) (tuple_expression) (tuple_type) (tuple_pattern)] @group
(call_expression) @block.receiver
[(call_expression) (instance_expression) (assignment_expression)] @effect

((interpolated_string_expression) @string (#match? @string "^[sf]\"([^\"]|\"$)") (#set! doubled "$"))
((interpolated_string_expression) @string (#set! escapes "opaque"))
((string) @string (#match? @string "^\"\"\"") (#set! escapes "none") (#set! multiline))
[(string) (character_literal)] @string
(interpolation) @interpolation

; The grammar does not implement the right associativity of operators that end with a colon.
((infix_expression (infix_expression operator: (_) @_operator) @ambiguous) (#match? @_operator ":$"))

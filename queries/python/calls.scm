(call function: (_) @callee arguments: (_) @arguments) @call

(attribute object: (_) @object attribute: (_) @name) @access
(parenthesized_expression . (_) @inner .) @transparent
(type . (_) @inner .) @transparent
(keyword_argument name: (_) @name) @access
(keyword_pattern . (identifier) @name) @access

(identifier) @identifier
(string) @quoted-code

; The grammar parses `*f(x)` as `(*f)(x)` in some lists.
(call function: (list_splat) @misbound-operator)
(attribute object: (list_splat) @misbound-operator)
(subscript value: (list_splat) @misbound-operator)
; The grammar binds `:=` and `as` tighter than `if` and `lambda`, and parses the type `a[b] | c | d` as
; right-associative.
(conditional_expression [(named_expression) (as_pattern)] @misbound-operator)
(lambda body: (as_pattern) @misbound-operator)
(union_type "|" (type [(union_type) (binary_operator operator: "|")] @misbound-operator))
(union_type "|" (_ operator: "|") @misbound-operator)

; A line continuation is treated as trivia, like a comment.
(line_continuation) @comment

(function_call name: (_) @callee arguments: (arguments "(") @arguments) @call
; Calls without parentheses: `f "text"` and `f { ... }`.
(function_call name: (_) @callee arguments: (arguments (_) @argument)) @call

(dot_index_expression table: (_) @object field: (_) @name) @access
(method_index_expression table: (_) @object method: (_) @name) @access
(bracket_index_expression table: (_) @object field: (string content: (_) @name)) @access
(field . name: (identifier) @name) @access
(parenthesized_expression (_) @inner) @transparent

(identifier) @identifier

; A `;` is equivalent to a line break, so it is treated as trivia.
(empty_statement) @comment

(call receiver: (_)? @object method: (_) @name arguments: (_)? @arguments) @call
; Call without a method name: `callable.(1)`.
(call receiver: (_) @object arguments: (_) @arguments) @call
((identifier) @callee @call (#set! undeclared))
; Hash shorthand: `{ total: }` calls `total` unless it is a local variable.
((pair key: (hash_key_symbol) @callee !value) @call (#set! undeclared))
(super) @callee @call

(call method: [(identifier) (super)] @no-call)
(method name: (_) @no-call.within)
(singleton_method name: (_) @no-call.within)
(alias (_) @no-call.within)
(undef (_) @no-call.within)

(call receiver: (_) @object method: (_) @name) @access
(scope_resolution scope: (_) @object name: (_) @name) @access.path
(scope_resolution !scope name: (_) @inner) @transparent

[(identifier) (constant) (instance_variable) (class_variable) (global_variable) (hash_key_symbol)] @identifier
(super) @identifier.keyword

; An identifier in a declaring position is not a call.
(assignment left: (identifier) @no-call)
(operator_assignment left: (identifier) @no-call)
(left_assignment_list (identifier) @no-call)
(destructured_left_assignment (identifier) @no-call)
(rest_assignment (identifier) @no-call)
(exception_variable (identifier) @no-call)
(for pattern: (identifier) @no-call)
[
  (in_clause pattern: (identifier) @no-call) (match_pattern pattern: (identifier) @no-call)
  (test_pattern pattern: (identifier) @no-call) (array_pattern (identifier) @no-call) (find_pattern (identifier) @no-call)
  (alternative_pattern (identifier) @no-call) (as_pattern (identifier) @no-call)
  (parenthesized_pattern (identifier) @no-call) (variable_reference_pattern (identifier) @no-call)
  (keyword_pattern value: (identifier) @no-call) (splat_parameter (identifier) @no-call)
  (hash_splat_parameter (identifier) @no-call)
]
((identifier) @no-call (#match? @no-call "^(it|_[1-9]|__(FILE|LINE|ENCODING)__)$"))

; A `;` is equivalent to a line break, so it is treated as trivia.
[";" (empty_statement)] @comment

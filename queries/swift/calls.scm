; The grammar also parses subscripts, `!(a)` and `defer` statements as calls.
((call_expression . (_) @callee (call_suffix (value_arguments "(") @arguments (lambda_literal)? @argument)) @call
  (#not-eq? @callee "!"))
((call_expression . (_) @callee (call_suffix . (lambda_literal) @argument)) @call (#not-eq? @callee "defer"))
(constructor_expression constructed_type: (_) @callee
  (constructor_suffix (value_arguments)? @arguments (lambda_literal)? @argument)) @call
(macro_invocation (simple_identifier) @name (call_suffix (value_arguments)? @arguments (lambda_literal)? @argument))
  @call.macro
; `f(a:b:)` is a function reference, not a call.
((call_expression (call_suffix) @_labels) @no-call (#match? @_labels "^\\((\\w+:)+\\)$"))
; An enum case with associated values, in a pattern.
((pattern (call_expression) @no-call.within) (#match? @no-call.within "^([A-Z]\\w*)?\\."))

(navigation_expression . (_) @object suffix: (navigation_suffix suffix: (_) @name)) @access
(navigation_suffix suffix: (_) @inner) @transparent
(prefix_expression operation: "." target: (_) @name) @access
(user_type . (type_identifier) @object (type_identifier) @name .) @access.path
(user_type . (type_identifier) @inner) @transparent
; `A.B<T>(x)` is parsed with its angle brackets replaced by square brackets.
((call_expression . (_) @inner (call_suffix) @_suffix) @transparent (#match? @_suffix "^<[^(]*>$"))
(postfix_expression target: (_) @inner operation: (bang)) @transparent

[(simple_identifier) (type_identifier)] @identifier

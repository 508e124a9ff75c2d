(call_expression . (_) @callee (call_suffix (value_arguments)? @arguments (annotated_lambda)? @argument)) @call
(infix_expression . (_) @object . (simple_identifier) @name . (_) @argument) @call
(delegation_specifier (constructor_invocation (user_type) @callee (value_arguments) @arguments) @call)
(constructor_delegation_call ["this" "super"] @name (value_arguments) @arguments) @call

(navigation_expression . (_) @object (navigation_suffix (simple_identifier) @name)) @access
(navigation_suffix (simple_identifier) @inner) @transparent
(user_type . (type_identifier) @object (type_identifier) @name .) @access.path
(user_type . (type_identifier) @inner) @transparent
(parenthesized_expression (_) @inner) @transparent
(postfix_expression (_) @inner "!!") @transparent

; The grammar parses `a ?: f<T>(x)` as `(a ?: f)<T>(x)`.
[
  (call_expression . [
    (prefix_expression) (elvis_expression) (infix_expression) (additive_expression) (multiplicative_expression)
    (range_expression) (equality_expression) (conjunction_expression) (disjunction_expression)
  ] @misbound-operator)
  (navigation_expression . [
    (prefix_expression) (elvis_expression) (infix_expression) (additive_expression) (multiplicative_expression)
    (range_expression) (equality_expression) (conjunction_expression) (disjunction_expression)
  ] @misbound-operator)
]
(call_expression . (call_expression (call_suffix (value_arguments) .)) .
  (call_suffix . (annotated_lambda)) @call-suffix)
; The grammar may misparse a declaration as an infix expression.
((infix_expression (simple_identifier) @error.misparse)
  (#any-of? @error.misparse "class" "interface" "object" "fun" "private" "public" "internal" "protected"))

[(simple_identifier) (type_identifier) (interpolated_identifier)] @identifier

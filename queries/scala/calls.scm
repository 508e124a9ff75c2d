((call_expression function: (_) @callee arguments: [(arguments) @arguments (_) @argument]) @call (#set! curried))
(instance_expression . (compound_type base: (applied_constructor_type . (_) @callee (arguments) @arguments))) @call.new
(compound_type extra: (applied_constructor_type . (_) @callee (arguments) @arguments) @call)
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type) (compound_type)] @callee
  arguments: (_)? @arguments) @call.new
(instance_expression) @call.new
((extends_clause . type: (_) @callee . arguments: (_) @arguments) @call (#set! repeated))
((extends_clause ["with" ","] . type: (_) @callee @call . arguments: (_) @arguments) (#set! repeated))
; `a max b` is a call, but `a + b` is an operator expression.
(infix_expression left: (_) @object operator: (identifier) @name
  right: [(tuple_expression) @arguments (parenthesized_expression) @arguments (_) @argument]) @call

(field_expression value: (_) @object field: (_) @name) @access
(stable_identifier . (_) @object (_) @name .) @access.path
(stable_type_identifier . (_) @object (type_identifier) @name) @access.path
(generic_function function: (_) @inner) @transparent
(generic_type type: (_) @inner) @transparent
(compound_type base: (_) @inner) @transparent
(parenthesized_expression (_) @inner) @transparent

[(identifier) (type_identifier)] @identifier

(non_null_expression (_) @inner) @transparent
(as_expression . (_) @inner) @transparent
(satisfies_expression . (_) @inner) @transparent
(instantiation_expression . (_) @inner) @transparent
(nested_type_identifier module: (_) @object name: (_) @name) @access
(nested_identifier object: (_) @object property: (_) @name) @access
(type_identifier) @identifier

; The grammar parses `await f<T>(x)` as `(await f)<T>(x)`, and `a + f<T>(x)` likewise.
(call_expression function: [(await_expression) (unary_expression) (update_expression)
  (binary_expression)] @misbound-operator)
(member_expression object: [(await_expression) (unary_expression) (update_expression)
  (binary_expression)] @misbound-operator)
(subscript_expression object: [(await_expression) (unary_expression) (update_expression)
  (binary_expression)] @misbound-operator)
(non_null_expression [(await_expression) (unary_expression) (update_expression) (binary_expression)] @misbound-operator)

; A repair in the language table inserts an empty argument list between a tag's type arguments and its template.
((call_expression function: (call_expression arguments: (_) @_inserted) arguments: (template_string) @call-suffix)
  (#eq? @_inserted ""))

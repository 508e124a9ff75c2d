(new_expression type: (_) @callee arguments: (_)? @arguments) @call.new
(compound_literal_expression
  type: [(type_identifier) (qualified_identifier) (template_type)] @callee value: (_) @arguments) @call
; A base class initializer is a call, but a member initializer is not. Only the name's case distinguishes them.
((field_initializer . (_) @callee (argument_list) @arguments) @call (#match? @callee "^(\\w+::)*[A-Z]"))
; In `void f(R (*callback)(T));` the grammar misparses the parameter as two calls.
(init_declarator value: (argument_list
  (call_expression function: (call_expression arguments: (argument_list . (pointer_expression "*" (identifier)) .)))
  @no-call.within))

(qualified_identifier scope: (_) @object name: (_) @name) @access.path
((qualified_identifier !scope name: (_) @name) @access.path (#set! namespace "global"))
(template_function name: (_) @inner) @transparent
(template_method name: (_) @inner) @transparent
(template_type name: (_) @inner) @transparent
(dependent_name (_) @inner) @transparent

(namespace_identifier) @identifier
[(primitive_type) (operator_name) (destructor_name)] @identifier.keyword

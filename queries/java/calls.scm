((method_invocation !object name: (_) @name arguments: (_) @arguments) @call (#set! namespace "method"))
((method_invocation object: (_) @object name: (_) @name arguments: (_) @arguments) @call (#set! namespace "value"))
((object_creation_expression type: (_) @callee arguments: (_) @arguments) @call.new (#set! namespace "type"))
(explicit_constructor_invocation object: (_)? @object constructor: (_) @name arguments: (_) @arguments) @call

(field_access object: (_) @object field: (_) @name) @access
(method_invocation object: (_) @object name: (_) @name) @access
(method_reference . (_) @object "::" (identifier) @name) @access
(scoped_identifier scope: (_) @object name: (_) @name) @access
(scoped_type_identifier . (_) @object (type_identifier) @name .) @access
(generic_type . (_) @inner) @transparent

[(identifier) (type_identifier)] @identifier

; A method invocation in a switch label is a misparsed record pattern.
(switch_label (method_invocation) @error.misparse)
; Before unary `+` or `-`, only a cast to a primitive type is valid.
(cast_expression type: [(type_identifier) (scoped_type_identifier)] value: (unary_expression operator: ["+" "-"]))
  @error.misparse

[(function_declaration) (init_declaration) (subscript_declaration) (lambda_literal)] @scope.function
[
  (statements) (class_body) (enum_class_body) (protocol_function_declaration) (for_statement) (if_statement)
  (while_statement) (catch_block)
] @scope

(class_declaration name: (type_identifier) @local.definition.outer)
(function_declaration name: (simple_identifier) @local.definition.outer)
(parameter name: (simple_identifier) @local.definition)
(lambda_parameter name: (simple_identifier) @local.definition)
(property_declaration name: (_) @local.definition)
(for_statement item: (_) @local.definition "{" @value)
(if_statement bound_identifier: (_) @local.definition "{" @value)
(while_statement bound_identifier: (_) @local.definition "{" @value)
(guard_statement bound_identifier: (_) @local.definition)

(pattern [(simple_identifier) (pattern)] @binding.pattern)

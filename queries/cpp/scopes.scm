(lambda_expression) @scope.function
[(for_range_loop) (catch_clause) (if_statement) (declaration_list) (field_declaration_list)] @scope

(lambda_expression declarator: (_ parameters: (_) @local.definition.hoisted))
(lambda_capture_initializer left: (_) @local.definition)
(catch_clause parameters: (_) @local.definition.hoisted)
(for_range_loop declarator: (_) @local.definition right: (_) @value)
(condition_clause value: (declaration declarator: (_) @local.definition))
(init_statement (declaration declarator: (_) @local.definition @value))

(optional_parameter_declaration declarator: (_) @binding.pattern)
(variadic_parameter_declaration declarator: (_) @binding.pattern)
(variadic_declarator (_) @binding.pattern)
(reference_declarator (_) @binding.pattern)
(structured_binding_declarator (_) @binding.pattern)

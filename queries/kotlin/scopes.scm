[(function_declaration) (anonymous_function) (lambda_literal) (secondary_constructor) (setter)] @scope.function
[(statements) (class_declaration) (class_body) (for_statement) (catch_block) (when_expression)] @scope

(class_declaration (type_identifier) @local.definition.outer)
(object_declaration (type_identifier) @local.definition.outer)
(statements (function_declaration (simple_identifier) @local.definition.outer))
(class_body (function_declaration (simple_identifier) @local.definition.outer))
(function_value_parameters (parameter (simple_identifier) @local.definition))
(parameter_with_optional_type (simple_identifier) @local.definition)
(class_parameter (simple_identifier) @local.definition ":")
(catch_block (simple_identifier) @local.definition @value)
(property_declaration [(variable_declaration) (multi_variable_declaration)] @local.definition)
(lambda_parameters [(variable_declaration) (multi_variable_declaration)] @local.definition)
(for_statement [(variable_declaration) (multi_variable_declaration)] @local.definition (control_structure_body) @body)
(when_subject (variable_declaration) @local.definition)

(multi_variable_declaration (_) @binding.pattern)
(variable_declaration (simple_identifier) @binding.pattern)

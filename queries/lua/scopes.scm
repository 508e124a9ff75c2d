[(function_declaration) (function_definition)] @scope.function
[(block) (for_statement)] @scope

(function_declaration "local" name: (identifier) @local.definition.outer)
(parameters name: (_) @local.definition.hoisted)
(variable_declaration [(variable_list) @local.definition (assignment_statement (variable_list) @local.definition)])
(for_generic_clause (variable_list) @local.definition)
(for_numeric_clause name: (_) @local.definition)

(variable_list name: (_) @binding.pattern)

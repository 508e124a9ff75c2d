[(function_definition) (constructor_definition) (modifier_definition) (fallback_receive_definition)] @scope.function
[(contract_body) (block_statement) (for_statement) (try_statement) (catch_clause) (type_name)] @scope

(state_variable_declaration name: (_) @local.definition.hoisted)
(parameter name: (_) @local.definition)
(variable_declaration name: (_) @local.definition)

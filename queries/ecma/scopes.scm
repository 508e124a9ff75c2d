[
  (function_declaration) (generator_function_declaration) (function_expression) (generator_function) (arrow_function)
  (method_definition)
] @scope.function
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body) (class)] @scope

(function_declaration name: (_) @local.definition.outer)
(generator_function_declaration name: (_) @local.definition.outer)
(class_declaration name: (_) @local.definition.outer)
(function_expression name: (_) @local.definition.hoisted)
(generator_function name: (_) @local.definition.hoisted)
(class name: (_) @local.definition.hoisted)
(formal_parameters (_) @local.definition.hoisted)
(arrow_function parameter: (_) @local.definition.hoisted)
(catch_clause parameter: (_) @local.definition.hoisted)
(lexical_declaration (variable_declarator name: (_) @local.definition.hoisted))
(variable_declaration (variable_declarator name: (_) @local.definition.function))
(for_in_statement "var" left: (_) @local.definition.function)
((for_in_statement kind: _ @_kind left: (_) @local.definition.hoisted) (#not-eq? @_kind "var"))

(array_pattern (_) @binding.pattern)
(object_pattern (_) @binding.pattern)
(rest_pattern (_) @binding.pattern)
(pair_pattern value: (_) @binding.pattern)
(assignment_pattern left: (_) @binding.pattern)
(object_assignment_pattern left: (_) @binding.pattern)

[(function_definition) (function_declaration) (lambda_expression)] @scope.function
[
  (block) (indented_block) (template_body) (class_definition) (trait_definition) (extension_definition) (case_clause)
  (for_expression) (colon_argument)
] @scope

(class_definition name: (_) @local.definition.outer)
(object_definition name: (_) @local.definition.outer)
(trait_definition name: (_) @local.definition.outer)
(function_definition name: (_) @local.definition.outer)
(parameter name: (_) @local.definition)
(class_parameter name: (_) @local.definition)
(binding name: (_) @local.definition)
(lambda_expression parameters: (identifier) @local.definition.hoisted)
(val_definition pattern: (_) @local.definition)
(var_definition pattern: (_) @local.definition)
(enumerator . (_) @local.definition ["<-" "="])
; In a pattern, a capitalized name refers to a constant and declares no variable.
((case_clause pattern: (_) @local.definition @value) (#not-match? @local.definition "^[A-Z`]\\w*`?$"))

(identifiers (_) @binding.pattern)
(typed_pattern pattern: (_) @binding.pattern)
(capture_pattern (_) @binding.pattern)
((tuple_pattern (_) @binding.pattern) (#not-match? @binding.pattern "^[A-Z`]\\w*`?$"))
((case_class_pattern pattern: (_) @binding.pattern) (#not-match? @binding.pattern "^[A-Z`]\\w*`?$"))
(infix_pattern left: (_) @binding.pattern)
((infix_pattern right: (_) @binding.pattern) (#not-match? @binding.pattern "^[A-Z`]\\w*`?$"))

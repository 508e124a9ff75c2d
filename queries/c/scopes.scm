[(function_definition) (preproc_def) (preproc_function_def)] @scope.function
[(compound_statement) (for_statement) (field_declaration)] @scope

(compound_statement (declaration declarator: (_) @local.definition @value))
(preproc_def value: (_ (declaration declarator: (_) @local.definition @value)))
(preproc_function_def value: (_ (declaration declarator: (_) @local.definition @value)))
(preproc_params (identifier) @local.definition.hoisted)
(for_statement initializer: (declaration declarator: (_) @local.definition @value))
; Prototype parameters shadow nothing, so only the parameters of function definitions are captured.
(function_definition declarator: (function_declarator parameters: (_) @local.definition.hoisted))
(function_definition declarator: (_ (function_declarator parameters: (_) @local.definition.hoisted)))
(function_definition declarator: (_ (_ (function_declarator parameters: (_) @local.definition.hoisted))))

(parameter_list (_) @binding.pattern)
(parameter_declaration declarator: (_) @binding.pattern)
(init_declarator declarator: (_) @binding.pattern)
(pointer_declarator declarator: (_) @binding.pattern)
(array_declarator declarator: (_) @binding.pattern)
(function_declarator declarator: (_) @binding.pattern)
(parenthesized_declarator (_) @binding.pattern)

[(function_declaration) (method_declaration) (func_literal)] @scope.function
[
  (block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case)
  (type_case) (default_case) (communication_case)
] @scope

; An `@index` is not looked up in the namespace `item`, whose declarations may be types or may be folded.
((function_declaration name: (_) @local.definition.outer) (#set! namespace "item"))
((type_spec name: (_) @local.definition) (#set! namespace "item"))
(function_declaration (parameter_list (_ name: (identifier) @local.definition)) body: (_)? @body)
(method_declaration (parameter_list (_ name: (identifier) @local.definition)) body: (_)? @body)
(func_literal (parameter_list (_ name: (identifier) @local.definition)) body: (_) @body)
; These parameter names do not shadow other names.
(function_type (parameter_list (_ name: (identifier) @local.definition @body)))
(method_elem (parameter_list (_ name: (identifier) @local.definition @body)))
(type_parameter_declaration name: (identifier) @local.definition @body)
(short_var_declaration left: (expression_list (identifier) @local.definition))
(range_clause left: (expression_list (identifier) @local.definition) ":=")
(receive_statement left: (expression_list (identifier) @local.definition) ":=")
(type_switch_statement alias: (expression_list (identifier) @local.definition) value: (_) @value)
((var_spec name: (identifier) @local.definition) (#set! namespace "item"))
((const_spec name: (identifier) @local.definition) (#set! namespace "item"))

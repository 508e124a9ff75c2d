[(method_declaration) (constructor_declaration) (lambda_expression)] @scope.function
[
  (block) (constructor_body) (class_body) (interface_body) (enum_body) (record_declaration) (for_statement)
  (enhanced_for_statement) (catch_clause) (switch_block) (switch_rule)
] @scope

(class_declaration name: (_) @local.definition.outer)
(record_declaration name: (_) @local.definition.outer)
(interface_declaration name: (_) @local.definition.outer)
(enum_declaration name: (_) @local.definition.outer)
((method_declaration name: (_) @local.definition.outer) (#set! namespace "method"))
((field_declaration declarator: (variable_declarator name: (_) @local.definition.hoisted)) (#set! namespace "value"))
((constant_declaration declarator: (variable_declarator name: (_) @local.definition.hoisted)) (#set! namespace "value"))
((local_variable_declaration declarator: (variable_declarator name: (_) @local.definition @value))
  (#set! namespace "value"))
((formal_parameter name: (_) @local.definition) (#set! namespace "value"))
((spread_parameter (variable_declarator name: (_) @local.definition)) (#set! namespace "value"))
((catch_formal_parameter name: (_) @local.definition) (#set! namespace "value"))
((try_with_resources_statement resources: (_ (resource name: (_) @local.definition @value)) body: (_) @body)
  (#set! namespace "value"))
((enhanced_for_statement name: (_) @local.definition value: (_) @value) (#set! namespace "value"))
((instanceof_expression name: (_) @local.definition) (#set! namespace "value"))
((type_pattern (identifier) @local.definition) (#set! namespace "value"))
((record_pattern_component (identifier) @local.definition) (#set! namespace "value"))
((lambda_expression parameters: [(identifier) @local.definition.hoisted
  (inferred_parameters (_) @local.definition.hoisted)])
  (#set! namespace "value"))
; Type parameters do not shadow other names.
(type_parameter (type_identifier) @local.definition @body)

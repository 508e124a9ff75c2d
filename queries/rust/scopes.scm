[(function_item) (closure_expression)] @scope.function
[
  (block) (declaration_list) (match_arm) (for_expression) (while_expression) (function_signature_item) (function_type)
  (token_tree)
] @scope

((source_file (function_item name: (_) @local.definition.outer)) (#set! namespace "value"))
((block (function_item name: (_) @local.definition.outer)) (#set! namespace "value"))
((mod_item body: (_ (function_item name: (_) @local.definition.outer))) (#set! namespace "value"))
((macro_definition name: (_) @local.definition) (#set! namespace "macro"))
((mod_item name: (_) @local.definition.outer) (#set! namespace "type"))
((enum_item name: (_) @local.definition.outer) (#set! namespace "type"))
((trait_item name: (_) @local.definition.outer) (#set! namespace "type"))
(struct_item name: (_) @local.definition.outer)

((parameter pattern: (_) @local.definition) (#set! namespace "value"))
((closure_parameters (_) @local.definition) (#set! namespace "value"))
((let_declaration pattern: (_) @local.definition) (#set! namespace "value"))
((for_expression pattern: (_) @local.definition value: (_) @value) (#set! namespace "value"))
((match_pattern . (_) @local.definition @value) (#set! namespace "value"))
((if_expression
  condition: [(let_condition pattern: (_) @local.definition) @value
    (let_chain (let_condition pattern: (_) @local.definition) @value)]
  consequence: (_) @body)
  (#set! namespace "value"))
((while_expression
  condition: [(let_condition pattern: (_) @local.definition) @value
    (let_chain (let_condition pattern: (_) @local.definition) @value)])
  (#set! namespace "value"))
((match_pattern
  condition: [(let_condition pattern: (_) @local.definition) @value
    (let_chain (let_condition pattern: (_) @local.definition) @value)])
  (#set! namespace "value"))
; Type parameters do not shadow other names.
(type_parameter name: (_) @local.definition @body)
(const_parameter name: (_) @local.definition @body)
(lifetime_parameter name: (_ (identifier) @local.definition @body))

(tuple_pattern (_) @binding.pattern)
(slice_pattern (_) @binding.pattern)
(or_pattern (_) @binding.pattern)
(ref_pattern (_) @binding.pattern)
(mut_pattern (_) @binding.pattern)
(reference_pattern (_) @binding.pattern)
(captured_pattern (_) @binding.pattern)
(tuple_struct_pattern "(" (_) @binding.pattern)
(struct_pattern (field_pattern) @binding.pattern)
(field_pattern [(shorthand_field_identifier) @binding.pattern pattern: (_) @binding.pattern])

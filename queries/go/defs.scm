(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [(pointer_type (_) @owner) (type_identifier) @owner (generic_type) @owner]))
  name: (_) @name) @definition.method
(method_declaration name: (_) @name) @definition.method
(method_elem name: (_) @name) @definition.method

; The span of a single spec includes the declaration keyword.
(type_declaration . (type_spec name: (_) @name type: (struct_type (_) @body)) .) @definition.struct
(type_declaration . (type_spec name: (_) @name type: (interface_type "{" @body)) .) @definition.interface
(type_declaration . (_ name: (_) @name) .) @definition.type
(type_spec name: (_) @name type: (struct_type (_) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type

(source_file (const_declaration (const_spec name: (identifier) @name) @definition.const))
(source_file (var_declaration (var_spec name: (identifier) @name) @definition.variable))
(source_file (var_declaration (var_spec_list (var_spec name: (identifier) @name) @definition.variable)))
(field_declaration name: (field_identifier) @name) @definition.field

[
  (block) (literal_value) (field_declaration_list) (interface_type) (expression_switch_statement) (type_switch_statement)
  (select_statement)
] @fold

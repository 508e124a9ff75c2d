(class_declaration name: (_) @name) @definition.class
(record_declaration "struct" name: (_) @name) @definition.struct
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(union_declaration name: (_) @name) @definition.type
(delegate_declaration name: (_) @name) @definition.type
(namespace_declaration name: (_) @name) @definition.module
(file_scoped_namespace_declaration name: (_) @name ";" @body) @definition.module
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(destructor_declaration name: (_) @name) @definition.method
(operator_declaration operator: _ @name) @definition.method
(conversion_operator_declaration type: (_) @name) @definition.method
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @definition.method
(local_function_statement name: (_) @name) @definition.function
(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @definition.field
(event_declaration name: (_) @name) @definition.field
(enum_member_declaration name: (_) @name) @definition.const
((field_declaration (modifier) @_modifier (variable_declaration (variable_declarator name: (_) @name))) @definition.const
  (#eq? @_modifier "const"))
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field

(attribute) @decorator
[
  (block) (declaration_list) (accessor_list) (enum_member_declaration_list) (initializer_expression) (switch_body)
  (switch_expression) (anonymous_object_creation_expression)
] @fold

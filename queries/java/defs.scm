(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(compact_constructor_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(module_declaration name: (_) @name) @definition.module
(enum_constant name: (_) @name) @definition.const
(constant_declaration declarator: (variable_declarator name: (_) @name)) @definition.const
(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @name)) @definition.const
(field_declaration declarator: (variable_declarator name: (_) @name)) @definition.field

[(annotation) (marker_annotation)] @decorator
[
  (block) (constructor_body) (class_body) (interface_body) (enum_body) (annotation_type_body) (array_initializer)
  (switch_block)
] @fold

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @name) @definition.impl
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type
(macro_declaration (simple_identifier) @name) @definition.macro
(enum_entry name: (_) @name) @definition.const
; The grammar also uses the `name` field for the return type.
(function_declaration "func" . name: _ @name) @definition.function.or-method
(protocol_function_declaration "func" . name: _ @name) @definition.method
(init_declaration "init" @name) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name (computed_property) @body) @definition.method

(property_declaration name: (pattern (simple_identifier) @name) value: (lambda_literal) @body)
  @definition.function.or-method
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition.field
(class_body (property_declaration name: (pattern (simple_identifier) @name)
  [(computed_property) (willset_didset_block)]? @body) @definition.field)
(enum_class_body (property_declaration name: (pattern (simple_identifier) @name) (computed_property)? @body)
  @definition.field)
(source_file (property_declaration (value_binding_pattern "let") name: (pattern (simple_identifier) @name))
  @definition.const)
(source_file (property_declaration name: (pattern (simple_identifier) @name) (computed_property)? @body)
  @definition.variable)

(attribute) @decorator

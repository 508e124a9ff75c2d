(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration "enum" (type_identifier) @name (enum_class_body)? @body) @definition.enum
(class_declaration (type_identifier) @name (class_body)? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class
(companion_object (type_identifier) @name (class_body)? @body) @definition.class
(type_alias (type_identifier) @name) @definition.type
(enum_entry (simple_identifier) @name (class_body)? @body) @definition.const
(class_body (function_declaration (simple_identifier) @name (function_body)? @body) @definition.method)
(function_declaration receiver: (_)? @owner (simple_identifier) @name (function_body)? @body)
  @definition.function.or-method
(secondary_constructor "constructor" @name "{"? @body) @definition.method

(property_declaration (variable_declaration (simple_identifier) @name) [(lambda_literal) (anonymous_function)] @body)
  @definition.function.or-method
((property_declaration (modifiers (property_modifier) @_modifier) (variable_declaration (simple_identifier) @name))
  @definition.const (#eq? @_modifier "const"))
(class_parameter (binding_pattern_kind) . (simple_identifier) @name) @definition.field
(class_body (property_declaration (variable_declaration (simple_identifier) @name) (getter)? @body) @definition.field)
(enum_class_body (property_declaration (variable_declaration (simple_identifier) @name) (getter)? @body) @definition.field)
(source_file (property_declaration (variable_declaration (simple_identifier) @name) (getter)? @body) @definition.variable)

(annotation) @decorator

(template_declaration (function_definition declarator: (_) @declarator) @value) @definition.function.or-method
(template_declaration (class_specifier name: (_) @declarator body: (_)) @value) @definition.class
(template_declaration (struct_specifier name: (_) @declarator body: (_)) @value) @definition.struct
(template_declaration (alias_declaration name: (_) @name)) @definition.type
(template_declaration (concept_definition name: (_) @name)) @definition.trait
((template_declaration (declaration declarator: (function_declarator) @declarator)) @definition.function.or-method)
(class_specifier name: (_) @declarator body: (_)) @definition.class
(alias_declaration name: (_) @name) @definition.type
(namespace_definition name: (_) @name) @definition.module
((declaration declarator: (init_declarator declarator: (_) @declarator value: (lambda_expression) @value))
  @definition.function)
((field_declaration (storage_class_specifier) (type_qualifier) @_qualifier declarator: (field_identifier) @name)
  @definition.const (#any-of? @_qualifier "const" "constexpr"))
((declaration declarator: (qualified_identifier) @declarator) @definition.variable
  (#not-match? @declarator "\\boperator\\b") (#set! outside-functions))

(reference_declarator (_) @inner) @transparent
(operator_cast type: (_) @inner) @transparent

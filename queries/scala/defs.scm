(class_definition name: (_) @name) @definition.class
(object_definition name: (_) @name) @definition.class
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(package_object name: (_) @name) @definition.module
(package_clause name: (_) @name body: (_)) @definition.module
(type_definition name: (_) @name) @definition.type
(simple_enum_case name: (_) @name) @definition.const
(full_enum_case name: (_) @name) @definition.class
(package_object body: (_ (function_definition name: (_) @name) @definition.function))
(template_body (function_definition name: (_) @name) @definition.method)
[(function_definition name: (_) @name) (function_declaration name: (_) @name)] @definition.function.or-method
(given_definition name: (_) @name body: [(template_body) (with_template_body)]) @definition.class
(given_definition name: (_) @name) @definition.variable

(val_definition pattern: (identifier) @name value: (lambda_expression) @body) @definition.function.or-method
[(val_declaration name: (_) @name) (var_declaration name: (_) @name)] @definition.field
(class_parameter ["val" "var"] name: (_) @name) @definition.field
(class_definition "case" class_parameters: (_ (class_parameter name: (_) @name) @definition.field))
(template_body [
  (val_definition pattern: [(identifier) @name (identifiers (_) @name) (tuple_pattern (identifier) @name)])
  (var_definition pattern: [(identifier) @name (identifiers (_) @name) (tuple_pattern (identifier) @name)])
] @definition.field)
(enum_body [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @definition.field)
(compilation_unit [
  (val_definition pattern: [(identifier) @name (identifiers (_) @name) (tuple_pattern (identifier) @name)])
  (var_definition pattern: [(identifier) @name (identifiers (_) @name) (tuple_pattern (identifier) @name)])
] @definition.variable)

(annotation) @decorator

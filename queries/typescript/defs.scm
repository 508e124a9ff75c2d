(function_signature name: (_) @name) @definition.function
(method_signature name: (_) @name) @definition.method
(abstract_method_signature name: (_) @name) @definition.method
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_body name: (_) @name @definition.const)
(enum_assignment name: (_) @name) @definition.const
(type_alias_declaration name: (_) @name) @definition.type
(internal_module name: (_) @name) @definition.module
(module name: (_) @name) @definition.module
(public_field_definition
  name: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.method
(public_field_definition name: (_) @name) @definition.field
(interface_body (property_signature name: (_) @name) @definition.field)
(ambient_declaration (lexical_declaration "const" (variable_declarator name: (identifier) @name) @definition.const))
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @definition.variable))
(variable_declarator name: (identifier) @name value: [
  (as_expression . (parenthesized_expression [(arrow_function) (function_expression)]))
  (satisfies_expression . (parenthesized_expression [(arrow_function) (function_expression)]))
]) @definition.variable

(variable_declarator name: (identifier) @name value: [(as_expression) (satisfies_expression)] @wrapper)
(public_field_definition name: (_) @name
  value: [(call_expression) (parenthesized_expression) (as_expression) (satisfies_expression)] @wrapper)

[(interface_body) (object_type) (enum_body) (internal_module) (module)] @fold

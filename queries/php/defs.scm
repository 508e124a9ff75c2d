(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(namespace_definition name: (_) @name) @definition.module
(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.method
(assignment_expression left: (variable_name (name) @name) right: [(anonymous_function) (arrow_function)] @value)
  @definition.function
(enum_case name: (_) @name) @definition.const
(const_declaration (const_element . (name) @name)) @definition.const
((function_call_expression function: (_) @_function
  arguments: (arguments . (argument [(string) @name (encapsed_string . (string_content) .) @name]))) @definition.const
  (#any-of? @_function "define" "\\define"))
(property_declaration (property_element name: (_ (name) @name)) (property_hook_list)? @body) @definition.field
(property_promotion_parameter name: (variable_name (name) @name)) @definition.field
(program (expression_statement (assignment_expression left: (variable_name (name) @name))) @definition.variable)

(attribute) @decorator

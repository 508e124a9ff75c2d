(field_definition
  property: (_) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.method
(field_definition property: (_) @name) @definition.field
(field_definition property: (_) @name value: [(call_expression) (parenthesized_expression)] @wrapper)

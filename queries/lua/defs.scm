(function_declaration name: (identifier) @name) @definition.function
(function_declaration
  name: (dot_index_expression table: [(identifier) @owner (dot_index_expression field: (_) @owner) (_)] field: (_) @name))
  @definition.function
(function_declaration
  name: (method_index_expression table: [(identifier) @owner (dot_index_expression field: (_) @owner) (_)] method: (_) @name))
  @definition.method

(variable_declaration
  (assignment_statement (variable_list . name: (identifier) @name) (expression_list . value: (function_definition) @value)))
  @definition.function
(assignment_statement
  (variable_list . name: [(identifier) @name (dot_index_expression table: (identifier)? @owner field: (_) @name)])
  (expression_list . value: (function_definition) @value))
  @definition.function
(assignment_statement
  (variable_list . name: (bracket_index_expression table: (identifier)? @owner field: (string content: (_) @name)))
  (expression_list . value: (function_definition) @value))
  @definition.function
(field . name: (identifier) @name value: (function_definition) @value) @definition.function
(field name: (string content: (_) @name) value: (function_definition) @value) @definition.function

(chunk (variable_declaration (assignment_statement (variable_list name: (identifier) @name . attribute: (_)))) @definition.const)
((chunk (variable_declaration (assignment_statement (variable_list name: (identifier) @name))) @definition.const)
  (#upper-case? @name)
  (#match? @name "^[^_]."))
(chunk
  (variable_declaration [(variable_list name: (identifier) @name) (assignment_statement (variable_list name: (identifier) @name))])
  @definition.variable)
(chunk (assignment_statement (variable_list name: (identifier) @name)) @definition.variable)
(chunk (assignment_statement (variable_list name: (dot_index_expression table: (identifier) @owner field: (_) @name)))
  @definition.field)

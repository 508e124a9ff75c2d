((function_call name: (identifier) @_function arguments: (arguments . (string content: (_) @module))) @import
  (#eq? @_function "require"))
((function_call name: (identifier) @_function
  arguments: (arguments . (identifier) @_first_argument . (string content: (_) @module)))
  @import
  (#eq? @_function "pcall")
  (#eq? @_first_argument "require"))
; Dynamic import: the module specifier is computed at run time.
((function_call name: (identifier) @_function arguments: (arguments . (_) @_module)) @import
  (#eq? @_function "require")
  (#not-match? @_module "^(\"[^\"]*\"|'[^']*'|\\[=*\\[.*\\])$"))

(assignment_statement
  (variable_list . name: (identifier) @alias)
  (expression_list . value: [
    (function_call name: (identifier) @_function) @import.names
    (dot_index_expression table: (function_call name: (identifier) @_function) @import.names field: (_) @member)
  ])
  (#eq? @_function "require"))
(assignment_statement
  (variable_list . name: (_) . name: (identifier) @alias)
  (expression_list . value: (function_call name: (identifier) @_function) @import.names .)
  (#eq? @_function "pcall"))

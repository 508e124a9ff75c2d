((apply_expression
  function: (_) @_function
  argument: [(path_expression) (spath_expression) (hpath_expression) (string_expression)] @module) @import
  (#match? @_function "^(import|builtins\\.import|([\\w.]+\\.)?callPackages?)$")
  (#not-match? @module "\\$\\{"))
; Dynamic import: the file path is computed at run time.
((apply_expression function: (_) @_function argument: (_) @_file) @import
  (#any-of? @_function "import" "builtins.import")
  (#match? @_file "\\$\\{|^[^/\"<]*$|^\\("))
((binding attrpath: (_) @_name expression: (list_expression element: [(path_expression) (spath_expression)] @module @import))
  (#eq? @_name "imports"))

(let_expression (binding_set (binding
  attrpath: (attrpath . attr: (identifier) @alias .)
  expression: [(apply_expression) @import.names (apply_expression function: (apply_expression) @import.names)])))

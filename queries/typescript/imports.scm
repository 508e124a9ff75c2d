(import_statement (import_require_clause source: (_) @module)) @import
(import_statement (import_require_clause (identifier) @alias)) @import.names

; Matches `import("m").T` after a repair in the language table has rewritten it as a generic type.
((generic_type name: (_) @_name type_arguments: (type_arguments (literal_type (string) @module))) @import
  (#eq? @_name "import"))
((instantiation_expression (identifier) @_name type_arguments: (type_arguments (literal_type (string) @module))) @import
  (#eq? @_name "import"))

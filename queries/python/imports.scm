((import_statement name: (dotted_name) @module @item) @import (#set! binds "first"))
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias) @item) @import
(import_from_statement
  module_name: (_) @module
  name: [(dotted_name) @member (aliased_import name: (_) @member alias: (_) @alias)]) @import
((import_from_statement module_name: (_) @module (wildcard_import)) @import (#set! binds "all"))
(future_import_statement
  "__future__" @module
  name: [(dotted_name) @member (aliased_import name: (_) @member alias: (_) @alias)]) @import

(assignment left: (identifier) @alias right: [(identifier) (attribute)] @value) @import.loader

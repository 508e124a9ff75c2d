(import module: (_) @module alias: (_) @alias) @import
((import "qualified" module: (_) @module !alias) @import (#set! binds "first"))
((import module: (_) @module "qualified" !alias) @import (#set! binds "first"))
(import module: (_) @module) @import

((import names: (import_list name: (import_name . [(variable) (name) (prefix_id)] @member))) @import.names @_import
  (#not-match? @_import "\\b(qualified|hiding)\\b"))
((import "qualified" names: (import_list name: (import_name . [(variable) (name) (prefix_id)] @member))) @import.names @_import
  (#not-match? @_import "\\bhiding\\b")
  (#set! binds "none"))
((import) @import.names @_import
  (#match? @_import "^[^(]*$|\\bhiding\\b")
  (#not-match? @_import "\\bqualified\\b")
  (#set! binds "all"))

(header module: (_) @namespace)

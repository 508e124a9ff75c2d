(import_spec name: (package_identifier) @alias path: (_) @module) @import
((import_spec name: (dot) path: (_) @module) @import (#set! binds "all"))
(import_spec name: (blank_identifier) path: (_) @module) @import
((import_spec !name path: (_) @module) @import (#set! binds "last"))

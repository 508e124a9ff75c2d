((import_header (identifier) @module (wildcard_import) @module.end) @import (#set! binds "all"))
(import_header (identifier) @module (import_alias (type_identifier) @alias)) @import
((import_header (identifier) @module .) @import (#set! binds "last"))

(package_header (identifier) @namespace)

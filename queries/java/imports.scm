((import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @module.end) @import (#set! binds "all"))
((import_declaration [(identifier) (scoped_identifier)] @module . ";") @import
  (#not-match? @import "^import\\s+module\\s")
  (#set! binds "last"))
; `import module`
((import_declaration [(identifier) (scoped_identifier)] @module . ";") @import (#set! base "search-path"))

(package_declaration [(identifier) (scoped_identifier)] @namespace)

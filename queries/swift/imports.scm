((import_declaration ["struct" "class" "enum" "protocol" "typealias" "func" "let" "var"] (identifier) @module) @import
  (#set! binds "last"))
((import_declaration (identifier) @module) @import
  (#not-match? @import "\\b(struct|class|enum|protocol|typealias|func|let|var)\\s") (#set! binds "all"))

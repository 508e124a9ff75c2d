; The grammar does not support C++20 modules, and parses their imports as other constructs.
((declaration type: (type_identifier) @_keyword declarator: (identifier) @module) @import (#eq? @_keyword "import"))
((template_function name: (_) @_keyword arguments: (_) @module) @import (#eq? @_keyword "import") (#set! angle-quotes))

; `using` declarations refer to no file, so they are not reported as imports. They only declare aliases.
((using_declaration "namespace" [(identifier) (qualified_identifier)] @module) @import
  (#set! binds "all") (#set! alias-only))
((using_declaration (qualified_identifier) @module) @import (#not-match? @import "^using\\s+namespace\\b")
  (#set! binds "last") (#set! alias-only))
((namespace_alias_definition name: (_) @alias "=" (_) @module) @import (#set! alias-only))

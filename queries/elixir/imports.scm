((call target: (identifier) @_keyword (arguments . (dot right: (tuple)) @module)) @import.tree
  (#any-of? @_keyword "alias" "import" "require" "use"))
(dot left: (_) @module right: (tuple) @import.group)
((call
  target: (identifier) @_keyword
  (arguments . [(alias) (atom) (identifier) (dot right: (alias))] @module (keywords (pair key: (_) @_key value: (alias) @alias))))
  @import
  (#any-of? @_keyword "alias" "require")
  (#match? @_key "^as:"))
((call target: (identifier) @_keyword (arguments . [(alias) (identifier) (dot right: (alias))] @module) @_node) @import
  (#eq? @_keyword "alias")
  (#not-match? @_node "\\bas:")
  (#set! binds "last"))
((call target: (identifier) @_keyword (arguments . [(alias) (atom) (dot right: (alias))] @module)) @import
  (#eq? @_keyword "import")
  (#set! binds "all"))
((call target: (identifier) @_keyword (arguments . [(alias) (atom) (dot right: (alias))] @module)) @import
  (#any-of? @_keyword "require" "use"))
; Dynamic import: the module specifier is computed at run time.
((call target: (identifier) @_keyword (arguments . [(call) (unary_operator)])) @import
  (#any-of? @_keyword "alias" "import" "require" "use"))

((call target: (identifier) @_keyword (arguments . (alias) @namespace)) (#eq? @_keyword "defmodule"))

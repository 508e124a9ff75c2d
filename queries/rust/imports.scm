(use_declaration argument: (_) @module) @import.tree
(scoped_use_list path: (_) @module list: (_) @import.group)
((extern_crate_declaration name: (_) @module alias: (_) @alias) @import (#set! base "search-path"))
((extern_crate_declaration name: (_) @module !alias) @import (#set! binds "last") (#set! base "search-path"))
((mod_item name: (_) @module !body) @import (#set! form "module"))

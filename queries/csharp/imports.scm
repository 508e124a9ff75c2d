; Two aliases of one name are valid only in different branches of an `#if`.
((using_directive name: (_) @alias "=" (_) @module) @import (#set! conditional))
((using_directive !name [(identifier) (qualified_name) (generic_name) (alias_qualified_name)] @module) @import
  (#set! binds "all"))

[(namespace_declaration name: (_) @namespace) (file_scoped_namespace_declaration name: (_) @namespace)]

[(import_declaration) (export_declaration)] @import.tree @module

((package_clause name: (_) @namespace !body) (#set! clause))
(package_clause name: (_) @namespace body: (_))

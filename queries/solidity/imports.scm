((import_directive !alias !import_name source: (_) @module) @import (#set! binds "all"))
(import_directive !import_name alias: (_) @alias source: (_) @module) @import
(import_directive source: (_) @module) @import
(import_directive source: (_) @module "as" alias: (_) @alias) @import.names
(import_directive import_name: (_) @member . "as" . alias: (_) @alias source: (_) @module) @import.names
(import_directive import_name: (_) @member . ["," "}"] source: (_) @module) @import.names

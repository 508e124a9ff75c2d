((call receiver: (_)? @_receiver method: (identifier) @_method
  arguments: (argument_list . (string . (string_content) @module .))) @import
  (#eq? @_receiver "Kernel") (#eq? @_method "require_relative") (#set! base "directory"))
((call receiver: (_)? @_receiver method: (identifier) @_method
  arguments: (argument_list . (string . (string_content) @module .))) @import
  (#eq? @_receiver "Kernel") (#any-of? @_method "require" "load"))
((call method: (identifier) @_method arguments: (argument_list . (_) . (string . (string_content) @module .))) @import
  (#eq? @_method "autoload"))
; Dynamic import: the module specifier is computed at run time.
((call !receiver method: (identifier) @_method arguments: (argument_list . (_) @_module)) @import
  (#any-of? @_method "require" "require_relative")
  (#not-match? @_module "^(\"[^\"#\\\\]*\"|'[^']*')$"))

((command name: (_) @_command . argument: [(word) (raw_string) (string) (concatenation)] @module) @import
  (#any-of? @_command "source" ".")
  (#not-match? @module "[$`]"))
; Dynamic import: the file path is computed at run time.
((command name: (_) @_command . argument: (_) @_file) @import
  (#any-of? @_command "source" ".")
  (#match? @_file "[$`]|^<\\("))

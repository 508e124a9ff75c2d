; `#items` is a length expression, not a shebang line.
(hash_bang_line) @no-pattern

(parenthesized_expression) @group

((string_expression) @string (#set! sigils "${") (#set! multiline))
((indented_string_expression) @string (#set! escapes "opaque"))
(interpolation) @interpolation

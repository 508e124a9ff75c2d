(double_quote_scalar) @string
((single_quote_scalar) @string (#set! escapes "doubled"))
((block_scalar) @string (#set! escapes "opaque"))

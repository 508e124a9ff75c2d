(block) @group
(call) @block.receiver
(keywords) @special-argument
(call (arguments)) @effect

([(string) (charlist) (quoted_atom)] @string (#set! sigils "#{") (#set! multiline))
((sigil) @string (#set! escapes "opaque"))
(interpolation) @interpolation

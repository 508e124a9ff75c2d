; The grammar accepts an unterminated heredoc that extends to the end of the file.
((heredoc_body (heredoc_end) @_end) @invalid (#eq? @_end ""))
(heredoc_beginning) @heredoc.opener
(heredoc_body) @heredoc.body

(parenthesized_statements) @group
[(block) (do_block)] @block
(call !receiver method: (_) @qualifiable)
(call) @block.receiver
[(splat_argument) (hash_splat_argument) (block_argument) (pair)] @special-argument
[(call) (yield) (assignment) (operator_assignment) (subshell) (binary operator: "<<")] @effect

((string) @string (#match? @string "^'") (#set! escapes "minimal") (#set! multiline))
((string) @string (#match? @string "^\"") (#set! sigils "#{ #$ #@") (#set! multiline))
([(string) (regex) (subshell) (delimited_symbol) (string_array) (symbol_array) (heredoc_body)] @string (#set! escapes "opaque"))
(interpolation) @interpolation

[
  (call receiver: (unary) @ambiguous)
  (element_reference object: [(binary) (unary) (range) (conditional) (assignment)] @ambiguous)
  (argument_list [(binary operator: ["and" "or"]) (unary operator: "not")] @ambiguous)
]

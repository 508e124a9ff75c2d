((command name: (_) @_name (subshell) @invalid) (#not-any-of? @_name "time" "coproc"))

; Braces group commands without a subshell.
((program) @group.delimiters (#set! open "{ ") (#set! close "; }"))
[(compound_statement) (parenthesized_expression)] @group
[(command) (declaration_command) (unset_command)] @words
(command (variable_assignment) @special-argument)
[(program (_) @sole . "&") (compound_statement (_) @sole . "&") (do_group (_) @sole . "&") (if_statement (_) @sole . "&")]
[(redirected_statement body: (_) @operand) (command_substitution . (_) @operand .)]
[(command) (command_substitution) (process_substitution) (postfix_expression)] @effect

((string) @string (#set! escapes "minimal") (#set! sigils "$ `") (#set! multiline))
((raw_string) @string (#set! escapes "none") (#set! multiline))
(ansi_c_string) @string
((heredoc_body) @string (#set! escapes "opaque"))
[(simple_expansion) (expansion) (command_substitution) (arithmetic_expansion)] @interpolation
[
  (word) (concatenation) (string) (raw_string) (ansi_c_string) (simple_expansion) (expansion) (command_substitution)
  (arithmetic_expansion)
] @expandable

; A redirection applies to the last command only, and `!` to a whole pipeline.
([(list) (pipeline)] @restricted.item (#set! class "compound") (#set! edge "end"))
((redirected_statement body: (_) @restricted) (#set! class "compound"))
[(pipeline [(list) (negated_command)] @ambiguous) (redirected_statement body: (redirected_statement) @ambiguous)]
; The grammar parses a reserved word after `!` as the name of a command. Before a brace, the `!` is masked.
((negated_command (command name: (_) @_name) @invalid) (#any-of? @_name "!" "if" "for" "while" "until" "case"))
(negated_command) @masked-before-group

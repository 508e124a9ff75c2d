; `time` is a keyword, so its first argument is the command name.
((command name: (_) @_keyword . argument: (word) @name . argument: _? @argument) @call
  (#eq? @_keyword "time") (#not-match? @name "^-"))
(command name: (_) @callee argument: _? @argument) @call

[(command_name) (variable_name)] @identifier

; A `;` is equivalent to a line break, so it is treated as trivia.
";" @comment

(parenthesized_expression) @group
(function_call) @effect
(return_statement) @exit

((string) @string (#match? @string "^\\[") (#set! escapes "opaque"))
(string) @string

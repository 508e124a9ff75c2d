([(function_call_expression function: (name) @_keyword) (expression_statement (name) @_keyword)] @no-pattern
  (#any-of? @_keyword "if" "while" "for" "foreach" "switch" "catch" "return" "echo" "unset" "exit" "break" "continue"))

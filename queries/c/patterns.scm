; `void f() { x }` is a function with a missing semicolon, not a variable with an initializer.
(init_declarator declarator: [
  (function_declarator declarator: (identifier)) (pointer_declarator declarator: (function_declarator declarator: (identifier)))
] value: (initializer_list)) @no-pattern
([(identifier) (type_identifier) (field_identifier)] @no-pattern
  (#any-of? @no-pattern "if" "else" "for" "while" "do" "switch" "case" "return" "goto" "break" "continue" "struct"
    "union" "enum" "typedef" "static" "extern" "void" "int" "char"))

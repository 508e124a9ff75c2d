((identifier) @no-pattern
  (#any-of? @no-pattern "if" "else" "for" "while" "do" "return" "emit" "try" "catch" "unchecked" "assembly" "import"
    "pragma" "using" "contract" "interface" "library" "abstract" "function" "modifier" "constructor" "event" "struct"
    "enum" "mapping"))
; These tokens are identifiers inside a function, but keywords at the start of a contract member.
((variable_declaration type: (_) @_type) @no-pattern (#eq? @_type "error"))
((struct_expression type: (_) @_type) @no-pattern (#match? @_type "^(receive|fallback)\\("))

; `a.b(c);` is a statement, not a method declaration.
((method_declaration) @no-pattern (#match? @no-pattern "^[\\w.]+\\("))
; The grammar parses a keyword as an identifier where no statement is allowed.
((identifier) @no-pattern
  (#any-of? @no-pattern "if" "else" "for" "foreach" "while" "do" "switch" "case" "lock" "using" "fixed" "try" "catch"
    "finally" "return" "throw" "await" "yield" "break" "continue" "goto" "namespace" "checked" "unchecked"))

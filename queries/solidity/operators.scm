; The grammar parses `a + b.c * d` as `((a + b).c) * d`. These rules restore the correct operator precedence.
(member_expression object: (expression
  [(binary_expression) (unary_expression) (ternary_expression)] @misbound-operator))
(array_access base: (expression [(binary_expression) (unary_expression) (ternary_expression)] @misbound-operator))
(slice_access base: (expression [(binary_expression) (unary_expression) (ternary_expression)] @misbound-operator))
(call_expression function: (expression
  [(binary_expression) (unary_expression) (ternary_expression)] @misbound-operator))
(struct_expression type: (expression [(binary_expression) (unary_expression) (ternary_expression)] @misbound-operator))
(binary_expression left: (expression (ternary_expression) @misbound-operator))
(binary_expression left: (expression (binary_expression operator: ["*" "/" "%" "+" "-" "<<" ">>" "&" "^" "|" "<" ">" "<=" ">="
  "==" "!=" "&&" "||"]) @misbound-operator) operator: ["**"])
(binary_expression left: (expression (binary_expression operator: ["+" "-" "<<" ">>" "&" "^" "|" "<" ">" "<=" ">=" "==" "!=" "&&"
  "||"]) @misbound-operator) operator: ["*" "/" "%"])
(binary_expression left: (expression (binary_expression operator: ["<<" ">>" "&" "^" "|" "<" ">" "<=" ">=" "==" "!=" "&&" "||"])
  @misbound-operator) operator: ["+" "-"])
(binary_expression left: (expression
  (binary_expression operator: ["&" "^" "|" "<" ">" "<=" ">=" "==" "!=" "&&" "||"]) @misbound-operator)
  operator: ["<<" ">>"])
(binary_expression left: (expression
  (binary_expression operator: ["^" "|" "<" ">" "<=" ">=" "==" "!=" "&&" "||"]) @misbound-operator)
  operator: ["&"])
(binary_expression left: (expression
  (binary_expression operator: ["|" "<" ">" "<=" ">=" "==" "!=" "&&" "||"]) @misbound-operator) operator:
  ["^"])
(binary_expression left: (expression
  (binary_expression operator: ["<" ">" "<=" ">=" "==" "!=" "&&" "||"]) @misbound-operator) operator:
  ["|"])
(binary_expression left: (expression (binary_expression operator: ["==" "!=" "&&" "||"]) @misbound-operator)
  operator: ["<" ">" "<=" ">="])
(binary_expression left: (expression (binary_expression operator: ["&&" "||"]) @misbound-operator)
  operator: ["==" "!="])
(binary_expression left: (expression (binary_expression operator: ["||"]) @misbound-operator) operator: ["&&"])

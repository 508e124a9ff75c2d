; The grammar binds `^` more tightly than `&`. This rule restores the correct operator precedence.
(binary_operator left: (binary_operator operator: "^") @misbound-operator operator: "&")
(binary_operator operator: "&" right: (binary_operator operator: "^") @misbound-operator)

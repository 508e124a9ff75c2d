(ambient_declaration (_) @required)

(parenthesized_type) @group
(non_null_expression) @postfix
((template_literal_type) @string (#set! sigils "${") (#set! multiline))
(template_type) @interpolation

(member_expression object: [(as_expression) (satisfies_expression)] @ambiguous)
(subscript_expression object: [(as_expression) (satisfies_expression)] @ambiguous)
(call_expression function: [(as_expression) (satisfies_expression)] @ambiguous)
(unary_expression [(as_expression) (satisfies_expression)] @ambiguous)
(await_expression [(as_expression) (satisfies_expression)] @ambiguous)
(binary_expression left: [(as_expression) (satisfies_expression)] @ambiguous
  operator: ["+" "-" "*" "/" "%" "**" "<<" ">>" ">>>" "<" "&" "|"])
(binary_expression operator: ["+" "-" "*" "/" "%" "**" "<<" ">>" ">>>" "<" ">" "<=" ">=" "in" "instanceof"]
  right: [(as_expression) (satisfies_expression)] @ambiguous)
([
  (as_expression . [
    (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
    (binary_expression operator: ["??" "||" "&&" "|" "^" "&" "==" "!=" "===" "!=="])
  ] @ambiguous)
  (satisfies_expression . [
    (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
    (binary_expression operator: ["??" "||" "&&" "|" "^" "&" "==" "!=" "===" "!=="])
  ] @ambiguous)
])
(non_null_expression [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
  (binary_expression) (unary_expression) (await_expression) (update_expression) (as_expression) (satisfies_expression)
  (new_expression !arguments)
] @ambiguous)
(extends_clause value: [
  (arrow_function) (assignment_expression) (yield_expression) (ternary_expression) (binary_expression)
  (unary_expression) (await_expression) (update_expression) (as_expression) (satisfies_expression)
] @ambiguous)
(union_type [(function_type) (constructor_type) (conditional_type)] @ambiguous)
(intersection_type [(function_type) (constructor_type) (conditional_type) (union_type)] @ambiguous)
((export_statement value: [(as_expression) (satisfies_expression) (non_null_expression)] @restricted)
  (#set! class "declaration"))
([(non_null_expression (_) @ambiguous) (extends_clause value: (_) @ambiguous)] (#match? @ambiguous "^<"))
(binary_expression operator: ["<" ">" "<=" ">=" "in" "instanceof"]
  right: (binary_expression operator: ["<" ">" "<=" ">=" "in" "instanceof"]) @ambiguous)
; The grammar parses `a || b!` as `(a || b)!`, so these nodes have a lower precedence than their kind suggests.
[
  (non_null_expression [
    (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
    (binary_expression) (unary_expression) (await_expression) (update_expression) (as_expression) (satisfies_expression)
    (new_expression !arguments)
  ])
  (as_expression . [
    (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
    (binary_expression operator: ["??" "||" "&&" "|" "^" "&" "==" "!=" "===" "!=="])
  ])
  (satisfies_expression . [
    (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
    (binary_expression operator: ["??" "||" "&&" "|" "^" "&" "==" "!=" "===" "!=="])
  ])
] @ambiguous
; The grammar parses `a || b! - c` as `(a || b!) - c`.
([
  (binary_expression right: (non_null_expression)) (ternary_expression alternative: (non_null_expression))
  (assignment_expression right: (non_null_expression)) (augmented_assignment_expression right: (non_null_expression))
  (arrow_function body: (non_null_expression)) (yield_expression (non_null_expression))
] @restricted.item (#set! class "non-null") (#set! edge "end"))
([
  (binary_expression left: (_) @restricted) (as_expression . (_) @restricted) (satisfies_expression . (_) @restricted)
  (ternary_expression condition: (_) @restricted)
] (#set! class "non-null"))
; In the initializer of a `for` statement, TypeScript admits `in` only inside parentheses.
((binary_expression operator: "in") @restricted.item (#set! class "in") (#set! edge "unparenthesized"))
; The compiler reads `a < b > (c)` and ``a << 1 > `t` `` as a call with type arguments.
((binary_expression left: (binary_expression operator: "<") operator: ">" right: (_) @_right) @invalid
  (#match? @_right "^[(`]"))
((binary_expression left: (binary_expression operator: "<<" right: (_) @_shift) operator: ">" right: (_) @_right) @invalid
  (#not-match? @_shift "^[A-Za-z_$]") (#match? @_right "^[(`]"))
; The compiler's output for `(class {} as T) ** 2` lacks the parentheses, so it starts with a declaration.
[(as_expression . (class) @ambiguous) (satisfies_expression . (class) @ambiguous)]

[(parens) (tuple)] @group
[(string) (char)] @string
((quasiquote) @string (#set! escapes "opaque"))

; Fixity is declared in code, so the grammar nests every operator to the right. `$` has the lowest precedence.
((infix left_operand: [(infix) (negation)] @ambiguous operator: (_) @_operator) (#not-eq? @_operator "$"))
((infix operator: (_) @_operator right_operand: [(infix) (negation)] @ambiguous) (#not-eq? @_operator "$"))
(negation (infix) @ambiguous)

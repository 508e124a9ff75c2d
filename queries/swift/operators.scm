; The grammar parses `a + f(x)` as `(a + f)(x)`, `!f(x)` as `(!f)(x)`, and `a == b && c` as `a == (b && c)`.
; These rules restore the correct operator precedence.
([
  (call_expression . [
    (prefix_expression) (try_expression) (await_expression) (additive_expression) (multiplicative_expression)
    (comparison_expression) (equality_expression) (conjunction_expression) (disjunction_expression) (bitwise_operation)
    (nil_coalescing_expression) (range_expression) (open_start_range_expression) (infix_expression) (ternary_expression)
  ] @misbound-operator)
  (navigation_expression . [
    (prefix_expression) (try_expression) (await_expression) (additive_expression) (multiplicative_expression)
    (comparison_expression) (equality_expression) (conjunction_expression) (disjunction_expression) (bitwise_operation)
    (nil_coalescing_expression) (range_expression) (open_start_range_expression) (infix_expression) (ternary_expression)
  ] @misbound-operator)
] (#not-match? @misbound-operator "^\\.\\w+$"))

(multiplicative_expression [(additive_expression) (range_expression) (nil_coalescing_expression) (comparison_expression)
  (equality_expression) (conjunction_expression) (disjunction_expression) (ternary_expression)] @misbound-operator)
(additive_expression [(range_expression) (nil_coalescing_expression) (comparison_expression) (equality_expression)
  (conjunction_expression) (disjunction_expression) (ternary_expression)] @misbound-operator)
(range_expression [(nil_coalescing_expression) (comparison_expression) (equality_expression) (conjunction_expression)
  (disjunction_expression) (ternary_expression)] @misbound-operator)
(nil_coalescing_expression [(comparison_expression) (equality_expression) (conjunction_expression)
  (disjunction_expression) (ternary_expression)] @misbound-operator)
(comparison_expression [(conjunction_expression) (disjunction_expression) (ternary_expression)] @misbound-operator)
(equality_expression [(conjunction_expression) (disjunction_expression) (ternary_expression)] @misbound-operator)
(conjunction_expression [(disjunction_expression) (ternary_expression)] @misbound-operator)
(disjunction_expression [(ternary_expression)] @misbound-operator)

(call_expression . (call_expression (call_suffix (value_arguments "(") .)) .
  (call_suffix . (lambda_literal)) @call-suffix)

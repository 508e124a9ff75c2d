(class_heritage [
  (arrow_function) (assignment_expression) (yield_expression) (ternary_expression) (binary_expression)
  (unary_expression) (await_expression) (update_expression)
] @ambiguous)

[(parenthesized_expression) (parenthesized_declarator)] @group
(compound_statement) @block
[(for_statement) (while_statement) (if_statement) (switch_statement)] @terminated
(for_statement condition: (_) @operand)
(call_expression) @postfix.call
[(call_expression) (field_expression) (subscript_expression)] @postfix
(preproc_arg) @macro-body
[(call_expression) (assignment_expression) (update_expression)] @effect
(return_statement) @exit

[(string_literal) (char_literal)] @string

; The grammar accepts an operand of any precedence where the parse is unambiguous.
[
  (field_expression argument: [
    (binary_expression) (unary_expression) (pointer_expression) (cast_expression) (sizeof_expression)
    (update_expression [(unary_expression) (pointer_expression) (cast_expression) (sizeof_expression)])
  ] @ambiguous)
  (subscript_expression argument: [
    (binary_expression) (unary_expression) (pointer_expression) (cast_expression) (sizeof_expression)
    (update_expression [(unary_expression) (pointer_expression) (cast_expression) (sizeof_expression)])
  ] @ambiguous)
  (call_expression function: [
    (binary_expression) (unary_expression) (pointer_expression) (cast_expression) (sizeof_expression)
    (update_expression [(unary_expression) (pointer_expression) (cast_expression) (sizeof_expression)])
  ] @ambiguous)
  (binary_expression [(assignment_expression) (conditional_expression)] @ambiguous)
  (unary_expression [(assignment_expression) (conditional_expression)] @ambiguous)
  (pointer_expression [(assignment_expression) (conditional_expression)] @ambiguous)
  (cast_expression [(assignment_expression) (conditional_expression)] @ambiguous)
  (sizeof_expression [(assignment_expression) (conditional_expression) (cast_expression)] @ambiguous)
  (conditional_expression alternative: (assignment_expression) @ambiguous)
]

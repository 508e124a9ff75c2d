; Only an assignment, an increment, a call or an object creation is a statement.
(expression_statement [
  (identifier) (this) (field_access) (array_access) (binary_expression) (unary_expression) (ternary_expression)
  (cast_expression) (instanceof_expression) (lambda_expression) (method_reference) (parenthesized_expression)
  (array_creation_expression) (class_literal) (string_literal) (character_literal) (decimal_integer_literal)
  (hex_integer_literal) (decimal_floating_point_literal) (true) (false) (null_literal)
]) @invalid
(switch_rule (expression_statement) @valid)
(for_statement update: [
  (identifier) (field_access) (array_access) (binary_expression) (unary_expression) (ternary_expression)
  (cast_expression) (parenthesized_expression)
] @invalid)
[
  (if_statement (local_variable_declaration) @invalid) (while_statement (local_variable_declaration) @invalid)
  (for_statement body: (local_variable_declaration) @invalid) (enhanced_for_statement (local_variable_declaration) @invalid)
]

(parenthesized_expression) @group
(block) @block
[
  (for_statement) (enhanced_for_statement) (while_statement) (if_statement) (try_statement)
  (try_with_resources_statement) (class_declaration)
] @terminated
(for_statement condition: (_) @operand)
(method_invocation !object name: (_) @qualifiable)
(method_invocation) @postfix.call
[(method_invocation) (field_access) (array_access)] @postfix
[(method_invocation) (object_creation_expression) (assignment_expression) (update_expression)] @effect
(return_statement) @exit

((string_literal) @string (#match? @string "^\"\"\"") (#set! escapes "opaque"))
[(string_literal) (character_literal)] @string

(array_access array: (array_creation_expression !value) @ambiguous)
[
  (binary_expression [(lambda_expression) (assignment_expression) (ternary_expression)] @ambiguous)
  (unary_expression [(lambda_expression) (assignment_expression) (ternary_expression)] @ambiguous)
  (update_expression [
    (binary_expression) (instanceof_expression) (ternary_expression) (lambda_expression) (cast_expression)
    (unary_expression) (assignment_expression)
  ] @ambiguous)
  (cast_expression value: [(assignment_expression) (ternary_expression)] @ambiguous)
  (ternary_expression alternative: (assignment_expression) @ambiguous)
  (binary_expression left: (instanceof_expression) @ambiguous operator: ["+" "-" "*" "/" "%" "<<" ">>" ">>>" "<"])
]
; `(T) -a` is a subtraction unless `T` is a primitive type.
(cast_expression type: [(type_identifier) (scoped_type_identifier) (generic_type) (array_type)]
  value: [(unary_expression operator: ["+" "-"]) (update_expression . ["++" "--"])] @ambiguous)
(object_creation_expression) @block.receiver

; `f[T]()` and `table[i]()` are ambiguous. An index that could be a type is treated as a type argument.
((call_expression
  function: (index_expression operand: (_) @callee index: (_) @_index)
  arguments: (_) @arguments) @call
  (#match? @_index "^\\*?(\\w+\\.)?[A-Z]\\w*$|^\\*?(u?int\\d*|uintptr|float\\d+|complex\\d+|string|bool|byte|rune|error|any)$"))
((call_expression
  function: (_) @callee
  type_arguments: (_ . (_ . [(type_identifier) @index (qualified_type package: (_) @index)] .) .)
  arguments: (_) @arguments) @call)
(call_expression function: (_) @callee arguments: (_) @arguments) @call
(type_conversion_expression type: (_) @callee operand: (_) @argument) @call

(selector_expression operand: (_) @object field: (_) @name) @access
(qualified_type package: (_) @object name: (_) @name) @access
(generic_type type: (_) @inner) @transparent
(type_instantiation_expression type: (_) @inner) @transparent
(parenthesized_expression (_) @inner) @transparent

[(identifier) (type_identifier) (package_identifier)] @identifier
(field_identifier) @identifier.member

; Corrects the precedence in `*f[T](x).a` after the adapter has converted `f[T](x)` to a call.
(selector_expression operand: (unary_expression) @misbound-operator)
(index_expression operand: (unary_expression) @misbound-operator)
(slice_expression operand: (unary_expression) @misbound-operator)
(type_assertion_expression operand: (unary_expression) @misbound-operator)
(call_expression function: (unary_expression) @misbound-operator)

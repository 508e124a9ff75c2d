(call_expression function: (expression [
  (new_expression name: (type_name . [(primitive_type) (type_name)]) @name) (new_expression name: (_) @callee)
  (struct_expression type: (expression (new_expression name: (_) @callee)))
])) @call.new @arguments
(call_expression function: (_) @callee) @call @arguments
(emit_statement name: (_) @callee) @call @arguments
(revert_statement error: (_) @callee (revert_arguments) @arguments) @call
(revert_statement "revert" @name [(revert_arguments) @arguments (expression (_) @arguments)]) @call
(modifier_invocation . (identifier) @name) @call @arguments
(inheritance_specifier ancestor: (_) @callee "(") @call @arguments
(yul_function_call function: (_) @name) @call @arguments

(member_expression object: (_) @object property: (_) @name) @access
(user_defined_type . (identifier) @object (identifier) @name .) @access.path
(user_defined_type . (identifier) @inner) @transparent
(expression (_) @inner) @transparent
(type_name . (user_defined_type) @inner .) @transparent
(parenthesized_expression (_) @inner) @transparent
(struct_expression type: (_) @inner) @transparent

(identifier) @identifier

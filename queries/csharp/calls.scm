(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
((object_creation_expression type: (_) @callee arguments: (_)? @arguments) @call.new (#set! namespace "type"))
(implicit_object_creation_expression (argument_list) @arguments) @call.new
(constructor_initializer ["base" "this"] @name (argument_list) @arguments) @call
; The grammar parses the pattern `Point(0, 0)` as a constant pattern.
((constant_pattern (invocation_expression function: (_) @_type) @no-call.within) (#not-eq? @_type "nameof"))

(member_access_expression expression: _ @object name: (_) @name) @access
(qualified_name qualifier: (_) @object name: (_) @name) @access
(alias_qualified_name alias: (_) @object name: (_) @name) @access
(member_binding_expression name: (_) @name) @access
(conditional_access_expression condition: (_) @object "?" . (_) @inner) @chain
(generic_name (identifier) @inner) @transparent
(parenthesized_expression (_) @inner) @transparent
(postfix_unary_expression (_) @inner "!") @transparent

(identifier) @identifier

(call_expression function: (_) @callee arguments: (_) @arguments) @call

(field_expression argument: (_) @object field: (_) @name) @access
(parenthesized_expression . (pointer_expression "*" argument: (_) @inner) .) @transparent
(parenthesized_expression . (_) @inner .) @transparent

[(identifier) (type_identifier)] @identifier
(field_identifier) @identifier.member

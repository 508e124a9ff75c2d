(call_expression function: (_) @callee arguments: (_) @arguments) @call
((macro_invocation macro: (_) @callee (token_tree) @arguments) @call.macro (#set! namespace "macro"))

((field_expression value: (_) @object field: (_) @name) @access (#set! namespace "value"))
((scoped_identifier path: (_)? @object name: (_) @name) @access.path (#set! namespace "type"))
((scoped_type_identifier path: (_)? @object name: (_) @name) @access.path (#set! namespace "type"))
(generic_function function: (_) @inner) @transparent
(generic_type type: (_) @inner) @transparent
(parenthesized_expression (_) @inner) @transparent

[(identifier) (type_identifier) (shorthand_field_identifier) (crate) (super)] @identifier
(field_identifier) @identifier.member
(self) @identifier.keyword
(string_literal) @quoted-code
[(token_tree) (token_repetition)] @token-list

; The grammar misparses `await` in `await (f)(x)` as a function name.
((call_expression function: (_) @callee arguments: (arguments) @arguments) @call
  (#not-any-of? @callee "import" "await"))
(call_expression function: (_) @callee arguments: (template_string) @argument) @call
(new_expression constructor: (_) @callee arguments: (arguments)? @arguments) @call.new

(member_expression object: (_) @object property: (_) @name) @access
; Compilers emit `(0, a.b)()` to call `a.b` without a receiver.
(parenthesized_expression (sequence_expression . (number) . (_) @inner .)) @transparent
(parenthesized_expression . (_) @inner .) @transparent

[(identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern)] @identifier
[(property_identifier) (private_property_identifier)] @identifier.member
(super) @identifier.keyword

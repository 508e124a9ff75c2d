(export_statement declaration: (_) @required)
(lexical_declaration . (variable_declarator) @required .)
(variable_declaration . (variable_declarator) @required .)
((variable_declarator value: (call_expression function: (_) @_function) @required) (#eq? @_function "require"))
(await_expression (_) @required)
(unary_expression "void" (_) @required)

(shorthand_property_identifier) @shorthand
(export_specifier name: (_) @shorthand !alias)

(if_statement consequence: [(lexical_declaration) (class_declaration)] @invalid)
(else_clause [(lexical_declaration) (class_declaration)] @invalid)
(for_statement body: [(lexical_declaration) (class_declaration)] @invalid)
(for_in_statement body: [(lexical_declaration) (class_declaration)] @invalid)
(while_statement body: [(lexical_declaration) (class_declaration)] @invalid)
(export_statement "default" [(lexical_declaration) (variable_declaration)] @invalid)
(expression_statement (object) @invalid)
(update_expression argument: [
  (object) (array) (string) (template_string) (function_expression) (new_expression) (member_expression (optional_chain))
  (number) (regex) (null) (this) (class) (call_expression arguments: (template_string)) (update_expression)
  (parenthesized_expression . [
    (binary_expression) (unary_expression) (ternary_expression) (assignment_expression) (arrow_function) (await_expression)
    (object) (array) (string) (template_string) (function_expression) (new_expression) (member_expression (optional_chain))
    (number) (regex) (null) (this) (class) (call_expression arguments: (template_string)) (update_expression)
    (sequence_expression) (yield_expression) (augmented_assignment_expression)
  ])
] @invalid)
(assignment_expression left: [(member_expression (optional_chain)) (subscript_expression (optional_chain))] @invalid)

(parenthesized_expression) @group
(statement_block) @block
(expression_statement) @semicolon.optional
[
  (for_statement) (for_in_statement) (while_statement) (if_statement) (try_statement) (switch_statement)
  (function_declaration) (generator_function_declaration) (class_declaration)
] @terminated
(spread_element) @special-argument
(for_statement condition: (_) @operand)

(call_expression arguments: (arguments)) @postfix.call
[(call_expression) (member_expression) (subscript_expression)] @postfix
([(call_expression . (_) . _ @_operator) (member_expression . (_) . _ @_operator) (subscript_expression . (_) . _ @_operator)]
  @postfix.guard (#eq? @_operator "?."))

[
  (call_expression) (new_expression) (assignment_expression) (augmented_assignment_expression) (update_expression)
  (await_expression) (yield_expression) (unary_expression operator: "delete")
] @effect
[(return_statement) (yield_expression)] @exit
(await_expression) @exit.await

(string) @string
((template_string) @string (#set! sigils "${") (#set! multiline))
((regex) @string (#set! escapes "opaque"))
(template_substitution) @interpolation

; The grammar accepts an operand of any precedence where the parse is unambiguous.
(member_expression object: [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
  (binary_expression) (unary_expression) (await_expression) (update_expression) (new_expression !arguments)
] @ambiguous)
(subscript_expression object: [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
  (binary_expression) (unary_expression) (await_expression) (update_expression) (new_expression !arguments)
] @ambiguous)
(call_expression function: [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
  (binary_expression) (unary_expression) (await_expression) (update_expression) (new_expression !arguments)
] @ambiguous)
(new_expression constructor: [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
  (binary_expression) (unary_expression) (await_expression) (update_expression) (new_expression !arguments)
] @ambiguous)
(binary_expression [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
] @ambiguous)
(unary_expression [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
  (binary_expression)
] @ambiguous)
(await_expression [
  (arrow_function) (assignment_expression) (augmented_assignment_expression) (yield_expression) (ternary_expression)
  (binary_expression)
] @ambiguous)
(ternary_expression condition: [(arrow_function) (yield_expression)] @ambiguous)
(binary_expression left: [(unary_expression) (await_expression)] @ambiguous operator: "**")
(binary_expression left: (binary_expression operator: ["||" "&&"]) @ambiguous operator: "??")
(binary_expression operator: "??" right: (binary_expression operator: ["||" "&&"]) @ambiguous)
(binary_expression left: (binary_expression operator: "??") @ambiguous operator: ["||" "&&"])
(binary_expression operator: ["||" "&&"] right: (binary_expression operator: "??") @ambiguous)

; At the start of these positions, an object is a block, and a function or a class is a declaration.
([(object) (object_pattern)] @restricted.item (#set! class "brace") (#set! edge "start"))
([(function_expression) (generator_function) (class)] @restricted.item (#set! class "declaration") (#set! edge "start"))
((expression_statement (_) @restricted) (#set! class "brace"))
((arrow_function body: (_) @restricted) (#set! class "brace"))
((expression_statement (_) @restricted) (#set! class "declaration"))
((export_statement value: [
  (call_expression) (member_expression) (subscript_expression) (binary_expression) (ternary_expression)
  (assignment_expression)
] @restricted) (#set! class "declaration"))
; `new` takes the first argument list, and no optional chain.
([(call_expression arguments: (arguments)) (member_expression (optional_chain)) (subscript_expression (optional_chain))]
  @restricted.item (#set! class "call") (#set! edge "start"))
((new_expression constructor: (_) @restricted) (#set! class "call"))
((binary_expression operator: "in") @restricted.item (#set! class "in"))
((for_statement initializer: (_) @restricted) (#set! class "in"))
; The grammar takes the `await` of ``await `a` `` for a tag, but it is a prefix operator.
((call_expression function: (identifier) @_tag arguments: (template_string)) @restricted.item
  (#eq? @_tag "await") (#set! class "prefix") (#set! edge "start"))
([
  (member_expression object: (_) @restricted) (subscript_expression object: (_) @restricted)
  (call_expression function: (_) @restricted) (new_expression constructor: (_) @restricted)
  (binary_expression left: (_) @restricted operator: "**")
] (#set! class "prefix"))
; The grammar parses the block `{ label: a }` as an object, but `a` starts a statement.
((expression_statement (object (pair value: (_) @restricted.item)))
  (#match? @restricted.item "^(class\\b|(async\\s+)?function\\b|\\{)") (#set! class "label") (#set! edge "unparenthesized"))
((expression_statement (object) @restricted) (#set! class "label"))

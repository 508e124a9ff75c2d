(try_expression (_) @required)
(await_expression (_) @required)

(shorthand_field_initializer (identifier) @shorthand)

(let_declaration (mutable_specifier) pattern: [(tuple_struct_pattern) (struct_pattern) (tuple_pattern) (slice_pattern)] @invalid)
(assignment_expression left: (call_expression function: (field_expression)) @invalid)

[(parenthesized_expression) (tuple_expression) (tuple_type) (tuple_pattern)] @group
(call_expression function: [(identifier) (scoped_identifier)] @qualifiable)
(call_expression) @postfix.call
[(call_expression) (field_expression) (index_expression) (try_expression)] @postfix
(range_expression (_) @operand)
[(call_expression) (macro_invocation) (assignment_expression) (compound_assignment_expr) (await_expression)] @effect
[(return_expression) (try_expression)] @exit
(await_expression) @exit.await

((raw_string_literal) @string (#set! escapes "none") (#set! multiline))
((string_literal) @string (#match? @string "^b") (#set! escapes "bytes"))
[(string_literal) (char_literal)] @string

; `s.f()` calls a method, and `(s.f)()` calls the value of a field.
(call_expression function: (field_expression) @ambiguous)
[
  (call_expression function: [
    (binary_expression) (unary_expression) (reference_expression) (type_cast_expression) (range_expression)
    (closure_expression) (assignment_expression) (compound_assignment_expr) (return_expression) (break_expression)
  ] @ambiguous)
  (field_expression value: [
    (binary_expression) (unary_expression) (reference_expression) (type_cast_expression) (range_expression)
    (closure_expression) (assignment_expression) (compound_assignment_expr) (return_expression) (break_expression)
  ] @ambiguous)
  (index_expression . [
    (binary_expression) (unary_expression) (reference_expression) (type_cast_expression) (range_expression)
    (closure_expression) (assignment_expression) (compound_assignment_expr) (return_expression) (break_expression)
  ] @ambiguous)
  (try_expression [
    (binary_expression) (unary_expression) (reference_expression) (type_cast_expression) (range_expression)
    (closure_expression) (assignment_expression) (compound_assignment_expr) (return_expression) (break_expression)
  ] @ambiguous)
  (await_expression [
    (binary_expression) (unary_expression) (reference_expression) (type_cast_expression) (range_expression)
    (closure_expression) (assignment_expression) (compound_assignment_expr) (return_expression) (break_expression)
  ] @ambiguous)
]
(binary_expression left: (binary_expression operator: ["==" "!=" "<" ">" "<=" ">="]) @ambiguous
  operator: ["==" "!=" "<" ">" "<=" ">="])
(binary_expression operator: ["==" "!=" "<" ">" "<=" ">="]
  right: (binary_expression operator: ["==" "!=" "<" ">" "<=" ">="]) @ambiguous)
[
  (binary_expression [(range_expression) (closure_expression) (return_expression) (break_expression)] @ambiguous)
  (unary_expression (range_expression) @ambiguous) (reference_expression (range_expression) @ambiguous)
  (type_cast_expression [(range_expression) (closure_expression) (return_expression) (break_expression)] @ambiguous)
  (binary_expression [(assignment_expression) (compound_assignment_expr)] @ambiguous)
  (range_expression . [(closure_expression) (return_expression) (break_expression)] @ambiguous)
  (range_expression (range_expression) @ambiguous)
  (let_condition value: [
    (binary_expression operator: ["&&" "||"]) (range_expression) (assignment_expression) (compound_assignment_expr)
  ] @ambiguous)
  (let_declaration value: (binary_expression operator: ["&&" "||"]) @ambiguous alternative: (_))
]

; In the header of a block expression, the brace of a struct literal starts the block. The operand of `return` or
; `break` has no such restriction, so it would take the block.
([(struct_expression) (return_expression) (break_expression)] @restricted.item (#set! class "literal"))
([
  (if_expression condition: (_) @restricted) (while_expression condition: (_) @restricted)
  (match_expression value: (_) @restricted) (for_expression value: (_) @restricted)
] (#set! class "literal"))
([
  (if_expression condition: (_) @invalid) (while_expression condition: (_) @invalid)
  (match_expression value: (_) @invalid) (for_expression value: (_) @invalid)
] (#match? @invalid "^[^({\"/]*\\b(return|break)\\b(?s:.*)\\b[A-Za-z_]\\w*$") (#not-match? @invalid "[.]\\s*\\w+$"))
; A block at the start of a statement ends that statement, unless `.` or `?` follows.
([
  (binary_expression . [
    (block) (unsafe_block) (const_block) (if_expression) (match_expression) (loop_expression) (while_expression)
    (for_expression)
  ] @restricted.item)
  (call_expression . [(block) (unsafe_block) (const_block) (if_expression) (match_expression) (loop_expression)] @restricted.item)
  (index_expression . [(block) (unsafe_block) (const_block) (if_expression) (match_expression) (loop_expression)] @restricted.item)
  (type_cast_expression . [(block) (unsafe_block) (const_block) (if_expression) (match_expression) (loop_expression)] @restricted.item)
  (range_expression . [(block) (unsafe_block) (const_block) (if_expression) (match_expression) (loop_expression)] @restricted.item)
  (assignment_expression . [(block) (unsafe_block) (if_expression) (match_expression)] @restricted.item)
] (#set! class "block") (#set! edge "after-prefix"))
([(expression_statement (_) @restricted) (block (_) @restricted .) (match_arm value: (_) @restricted)] (#set! class "block"))
; `<` after a type starts its generic arguments.
((type_cast_expression) @restricted.item (#set! class "cast") (#set! edge "end"))
((binary_expression left: (_) @restricted operator: ["<" "<<"]) (#set! class "cast"))
; The value of `let ... else` cannot end with a brace.
([(block) (field_initializer_list) (match_block)] @restricted.item (#set! class "brace") (#set! edge "end"))
((let_declaration value: (_) @restricted alternative: (_)) (#set! class "brace"))
([(range_expression (_) @restricted) (unary_expression (_) @restricted) (reference_expression (_) @restricted)]
  (#set! class "block"))
; The grammar parses `a..[b]` as an index expression, `w += ..(b)` as a call and `a..-b` as a subtraction, but each
; ends in a range, and the operator before `b` is a prefix.
([
  (index_expression . (range_expression) @restricted.item)
  (binary_expression . (range_expression) @restricted.item)
] (#set! class "range"))
([(call_expression . (_) @_left) (index_expression . (_) @_left) (binary_expression . (_) @_left)] @restricted.item
  (#match? @_left "[.][.]$") (#set! class "range"))
((binary_expression left: (_) @_left right: (_) @restricted) (#match? @_left "[.][.]$") (#set! class "prefix"))
([(binary_expression) (type_cast_expression)] @restricted.item (#set! class "prefix") (#set! edge "start"))
([
  (binary_expression (_) @restricted) (unary_expression (_) @restricted) (reference_expression (_) @restricted)
  (type_cast_expression (_) @restricted) (field_expression value: (_) @restricted) (try_expression (_) @restricted)
  (await_expression (_) @restricted) (call_expression function: (_) @restricted) (index_expression . (_) @restricted)
  (range_expression (_) @restricted)
] (#set! class "range"))
; A range without an end would take what follows as its end.
((range_expression) @restricted.item (#match? @restricted.item "[.][.]$") (#set! class "open") (#set! edge "end"))
([
  (binary_expression left: (_) @restricted) (type_cast_expression value: (_) @restricted)
  (field_expression value: (_) @restricted) (try_expression (_) @restricted) (await_expression (_) @restricted)
  (call_expression function: (_) @restricted) (index_expression . (_) @restricted)
  (range_expression (_) @restricted . "..") (assignment_expression left: (_) @restricted)
] (#set! class "open"))
; `return` and `break` take everything that follows, also as the operand of a prefix operator.
([(return_expression) (break_expression)] @restricted.item (#set! class "open") (#set! edge "end"))

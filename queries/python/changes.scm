(decorated_definition definition: (_) @required)
(await (_) @required)

((argument_list [(keyword_argument) (dictionary_splat)] . (_) @invalid)
  (#not-match? @invalid "^(\\*|[\\w\\x80-\\xff]+\\s*=([^=]|$))"))
(argument_list (dictionary_splat) . (list_splat) @invalid)
(argument_list [(as_pattern) @invalid (parenthesized_expression (as_pattern) @invalid)])
(delete_statement [(call) @invalid (expression_list (call) @invalid) (parenthesized_expression (call) @invalid)])
((parameters [(default_parameter) (typed_default_parameter)] . [(identifier) (typed_parameter)] @invalid) @_node
  (#not-match? @_node "\\*"))
(interpolation expression: (list_splat) @invalid)

[(parenthesized_expression) (tuple) (tuple_pattern) (generator_expression)] @group
[(keyword_argument) (list_splat) (dictionary_splat)] @special-argument
(slice (_) @operand)
(call arguments: (_)) @postfix.call
[(call) (attribute) (subscript)] @postfix
[(call) (await) (yield) (named_expression) (augmented_assignment) (delete_statement)] @effect
[(return_statement) (yield)] @exit
(await) @exit.await

((string (string_start) @_start) @string (#match? @_start "(?i)^(r[ft]|[ft]r)(\"\"\"|''')")
  (#set! escapes "none") (#set! doubled "{}") (#set! multiline))
((string (string_start) @_start) @string (#match? @_start "(?i)^(r[ft]|[ft]r)")
  (#set! escapes "none") (#set! doubled "{}") (#set! exclusive-quotes))
((string (string_start) @_start) @string (#match? @_start "(?i)^[ft](\"\"\"|''')") (#set! doubled "{}") (#set! multiline))
((string (string_start) @_start) @string (#match? @_start "(?i)^[ft]") (#set! doubled "{}") (#set! exclusive-quotes))
((string (string_start) @_start) @string (#match? @_start "(?i)r") (#set! escapes "none"))
((string (string_start) @_start) @string (#match? @_start "(?i)b") (#set! escapes "bytes"))
(string) @string
(interpolation) @interpolation

; Before Python 3.12, an interpolation cannot contain its string's quote, a backslash or a comment, nor a line break
; unless the string has triple quotes.
((string (interpolation expression: (_) @unportable) (string_end) @_end) (#eq? @_end "\"") (#match? @unportable "[\"\n]"))
((string (interpolation expression: (_) @unportable) (string_end) @_end) (#eq? @_end "'") (#match? @unportable "['\n]"))
((interpolation expression: (_) @unportable) (#match? @unportable "\\\\|\"\"\"|'''"))

; The grammar accepts an operand of any precedence where the parse is unambiguous.
[(parenthesized_expression (named_expression) @valid) (argument_list (named_expression) @valid)]
[(list (named_expression) @valid) (tuple (named_expression) @valid) (set (named_expression) @valid)]
[(subscript subscript: (named_expression) @valid) (if_statement condition: (named_expression) @valid)]
[(elif_clause condition: (named_expression) @valid) (while_statement condition: (named_expression) @valid)]
[(parenthesized_expression (yield) @valid) (expression_statement (yield) @valid)]
[(assignment (yield) @valid) (augmented_assignment (yield) @valid)]
[(named_expression) (yield)] @ambiguous
(interpolation expression: (lambda) @ambiguous)
[
  (boolean_operator [(lambda) (conditional_expression)] @ambiguous)
  (not_operator [(lambda) (conditional_expression)] @ambiguous)
  (for_in_clause [(lambda) (conditional_expression)] @ambiguous)
  (if_clause [(lambda) (conditional_expression)] @ambiguous)
  (conditional_expression [(lambda) (conditional_expression)] @ambiguous "else")
]
[
  (list_splat [(lambda) (conditional_expression) (boolean_operator) (not_operator) (comparison_operator)] @ambiguous)
  (dictionary_splat [(lambda) (conditional_expression) (boolean_operator) (not_operator) (comparison_operator)] @ambiguous)
]
(await [(binary_operator) (unary_operator) (await)] @ambiguous)
[
  (attribute object: [(binary_operator) (unary_operator) (await)] @ambiguous)
  (subscript value: [(binary_operator) (unary_operator) (await)] @ambiguous)
  (call function: [(binary_operator) (unary_operator) (await)] @ambiguous)
]
; A colon ends the expression of an interpolation.
([(lambda) (named_expression)] @restricted.item (#set! class "colon"))
((interpolation expression: (_) @restricted) (#set! class "colon"))

[(jsx_element) (jsx_self_closing_element)] @markup.element
(jsx_attribute) @markup.attribute
(jsx_expression) @markup.expression
[(jsx_text) (html_character_reference)] @markup.text
((jsx_attribute (string) @string) (#set! escapes "entities"))
(jsx_expression (sequence_expression) @ambiguous)

; TypeScript parses an element as a unary expression, and `<` after an element as a second element.
[
  (member_expression object: [(jsx_element) (jsx_self_closing_element)] @ambiguous)
  (subscript_expression object: [(jsx_element) (jsx_self_closing_element)] @ambiguous)
  (call_expression function: [(jsx_element) (jsx_self_closing_element)] @ambiguous)
]
([(jsx_element) (jsx_self_closing_element)] @restricted.item (#set! class "element") (#set! edge "end"))
((binary_expression left: (_) @restricted operator: "<") (#set! class "element"))

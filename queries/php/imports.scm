(namespace_use_declaration) @import.tree @module
(namespace_use_declaration (namespace_name) @module body: (_) @import.group)
[
  (require_expression [(string) @module (encapsed_string . (string_content) .) @module])
  (require_once_expression [(string) @module (encapsed_string . (string_content) .) @module])
  (include_expression [(string) @module (encapsed_string . (string_content) .) @module])
  (include_once_expression [(string) @module (encapsed_string . (string_content) .) @module])
] @import
[
  (require_expression (parenthesized_expression [(string) @module (encapsed_string . (string_content) .) @module]))
  (require_once_expression (parenthesized_expression [(string) @module (encapsed_string . (string_content) .) @module]))
  (include_expression (parenthesized_expression [(string) @module (encapsed_string . (string_content) .) @module]))
  (include_once_expression (parenthesized_expression [(string) @module (encapsed_string . (string_content) .) @module]))
] @import
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import

(namespace_definition name: (_) @namespace)

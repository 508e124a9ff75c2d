((apply_expression function: (_) @callee argument: (_) @argument) @call (#set! curried))

(select_expression expression: (_) @object attrpath: (attrpath attr: (_) @object.end . attr: (_) @name .) !default) @access
(select_expression expression: (_) @object attrpath: (attrpath attr: (_) @name .) !default) @access
(attrpath attr: (identifier) @inner .) @transparent
(variable_expression name: (_) @inner) @transparent
(parenthesized_expression expression: (_) @inner) @transparent

(identifier) @identifier

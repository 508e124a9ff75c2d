(binding attrpath: (attrpath attr: [(identifier) (string_expression)] @name .) expression: (function_expression) @value)
  @definition.function
(let_expression (binding_set (binding attrpath: (attrpath attr: [(identifier) (string_expression)] @name .)) @definition.variable))
(binding attrpath: (attrpath attr: [(identifier) (string_expression)] @name .)) @definition.field

((init_declarator declarator: (_) @_declarator value: (initializer_list)) @no-pattern (#match? @_declarator "\\)[\\w\\s]*$"))
((field_declaration declarator: (_) @_declarator default_value: (initializer_list)) @no-pattern
  (#match? @_declarator "\\)[\\w\\s]*$"))
([(identifier) (type_identifier) (field_identifier)] @no-pattern
  (#any-of? @no-pattern "namespace" "class" "template" "using" "try" "catch" "throw" "new" "delete" "virtual"))

(function_definition declarator: (_) @declarator) @definition.function.or-method
; A prototype's parentheses do not start with a pointer operator, unlike those in `(*hook)(int)`.
([(declaration declarator: (_) @declarator) (field_declaration declarator: (_) @declarator)]
  @definition.function.or-method
  (#match? @declarator "^[^(=\\[{]*(\\(|\\boperator\\b)") (#not-match? @declarator "^[^(]*\\(\\s*[\\w:\\s]*[*&^][\\w\\s*]*(\\[.*\\])?\\)\\s*[(\\[]")
  (#set! outside-functions))
(struct_specifier name: (_) @declarator body: (_)) @definition.struct
(union_specifier name: (_) @declarator body: (_)) @definition.struct
(enum_specifier name: (_) @declarator body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.const
(type_definition type: (_ body: (_) @body)? declarator: (_) @declarator) @definition.type
(field_declaration declarator: (_) @declarator) @definition.field
((declaration (type_qualifier) @_qualifier declarator: (init_declarator declarator: (identifier) @name)) @definition.const
  (#any-of? @_qualifier "const" "constexpr") (#set! outside-functions))
((declaration declarator: [(identifier) (init_declarator) (pointer_declarator) (array_declarator) (function_declarator)] @declarator)
  @definition.variable (#not-match? @definition.variable "^import\\s") (#set! outside-functions))
(preproc_def name: (_) @name) @definition.macro
(preproc_function_def name: (_) @name value: (_)? @body) @definition.macro

(init_declarator declarator: (_) @inner) @transparent
(pointer_declarator declarator: (_) @inner) @transparent
(array_declarator declarator: (_) @inner) @transparent
(function_declarator declarator: (_) @inner) @transparent
(parenthesized_declarator (_) @inner .) @transparent
(attributed_declarator . (_) @inner) @transparent

[(attribute) (attribute_specifier) (ms_declspec_modifier)] @decorator
[(compound_statement) (field_declaration_list) (enumerator_list) (initializer_list) (declaration_list)] @fold

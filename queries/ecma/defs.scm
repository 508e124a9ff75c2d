(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(function_expression name: (_) @name) @definition.function
(generator_function name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(class name: (_) @name) @definition.class
(method_definition name: (_) @name) @definition.method

; The span of a single declarator includes the declaration keyword.
(lexical_declaration
  . (variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)] @value)
  .) @definition.function
(variable_declaration
  . (variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)] @value)
  .) @definition.function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.function
(variable_declarator name: (identifier) @name value: (class !name) @value) @definition.class
(pair key: (_) @name value: [(arrow_function) (function_expression) (generator_function)] @value) @definition.method
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function) (function_expression !name) (generator_function !name)] @value) @definition.function
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: (class !name) @value) @definition.class

(export_statement (lexical_declaration "const" . (variable_declarator name: (identifier) @name) .) @definition.const)
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @name) @definition.const))
(export_statement (_ (variable_declarator name: (identifier) @name) @definition.variable))
(program (lexical_declaration "const" . (variable_declarator name: (identifier) @name) .) @definition.const)
(program (lexical_declaration "const" (variable_declarator name: (identifier) @name) @definition.const))
(program (_ (variable_declarator name: (identifier) @name) @definition.variable))

; Inside a function, a variable is a definition only if its value is known to be a function.
((variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
    arguments: (arguments . [(arrow_function) (function_expression) (call_expression)])))
  @definition.variable
  (#any-of? @_wrapper "useCallback" "useEffectEvent" "memo" "forwardRef" "observer" "debounce" "throttle" "memoize"))
(variable_declarator name: (identifier) @name value: (parenthesized_expression [(arrow_function) (function_expression)]))
  @definition.variable

; The methods of arrays, strings and promises call a function and do not wrap it.
((variable_declarator name: (identifier) @name value: [
  (call_expression function: [(identifier) (call_expression) (member_expression property: (_) @_method)])
  (parenthesized_expression)
] @wrapper)
  (#not-any-of? @_method "map" "flatMap" "filter" "find" "findIndex" "findLast" "some" "every" "reduce" "reduceRight"
    "sort" "toSorted" "from" "replace" "replaceAll" "then" "catch" "finally"))

(decorator) @decorator

; Only function bodies are folded, because a `var` can be hoisted out of any other block.
[
  (function_declaration) (generator_function_declaration) (function_expression) (generator_function) (arrow_function)
  (method_definition) (class_body) (object)
] @fold

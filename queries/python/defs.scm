; A function defined directly in a class is a method.
(function_definition name: (_) @name) @definition.function.or-method
(class_definition name: (_) @name) @definition.class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type

((module (expression_statement (assignment) @definition.variable @targets)) (#set! upper-case-const))
(class_definition body: (block (expression_statement (assignment) @definition.field @targets)))

(decorator) @decorator
[(function_definition) (class_definition) (string)] @fold

(program (method name: (_) @name [(body_statement) "end"]? @body) @definition.function)
(method name: (_) @name [(body_statement) "end"]? @body) @definition.method
(singleton_method object: (constant)? @owner name: (_) @name [(body_statement) "end"]? @body) @definition.method
(alias name: (_) @name) @definition.method
((call method: (identifier) @_method arguments: (argument_list . [(simple_symbol) @name (string . (string_content) @name .)])
  block: (_)? @body) @definition.method
  (#any-of? @_method "define_method" "define_singleton_method" "alias_method"))
((call !receiver method: (identifier) @_method arguments: (argument_list [(simple_symbol) @name (string . (string_content) @name .)] @definition.field))
  (#any-of? @_method "attr" "attr_reader" "attr_writer" "attr_accessor"))

(class name: [(constant) @name (scope_resolution scope: (constant)? @owner name: (_) @name)]
  [(body_statement) "end"]? @body) @definition.class
(module name: [(constant) @name (scope_resolution scope: (constant)? @owner name: (_) @name)]
  [(body_statement) "end"]? @body) @definition.module
((assignment left: (constant) @name right: (call receiver: (constant) @_class method: (_) @_method block: (_)? @body))
  @definition.struct
  (#any-of? @_class "Struct" "Data")
  (#any-of? @_method "new" "define"))
((assignment left: (constant) @name right: (call receiver: (constant) @_class method: (_) @_method block: (_)? @body))
  @definition.class
  (#eq? @_class "Class")
  (#eq? @_method "new"))

(assignment left: [(constant) (identifier)] @name right: (lambda) @value) @definition.function
(assignment left: [(constant) @name (scope_resolution name: (_) @name) (left_assignment_list (constant) @name)])
  @definition.const
(operator_assignment left: (constant) @name) @definition.const
(program (assignment left: [(identifier) (global_variable)] @name) @definition.variable)
(class body: (body_statement (assignment left: [(class_variable) (instance_variable)] @name) @definition.field))

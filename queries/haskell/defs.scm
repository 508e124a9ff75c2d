; A type signature and the equations that follow it form one definition.
((function [(variable) @name (prefix_id (_) @name) (infix operator: [(operator) @name (infix_id (_) @name)])] match: (_) @body)
  @definition.function.or-method
  (#set! clause))
((signature name: [(variable) @name (prefix_id (_) @name)] type: (_) @_type) @definition.function.or-method
  (#match? @_type "->|=>|\\bIO\\b|\\xE2\\x86\\x92")
  (#set! clause))
(signature names: (binding_list name: (variable) @name)) @definition.function.or-method
((class_declarations [(signature name: (variable) @name) (bind name: (variable) @name)] @definition.method) (#set! clause))
((instance_declarations (bind name: [(variable) @name (prefix_id (_) @name)] match: (_) @body) @definition.method) (#set! clause))
((bind name: (variable) @name match: (match expression: [(lambda) (lambda_case) (do)]) @body) @definition.function
  (#set! clause))
((declarations (signature name: [(variable) @name (prefix_id (_) @name)]) @definition.variable) (#set! clause))
((declarations (bind name: [(variable) @name (prefix_id (_) @name)] match: (_) @body) @definition.variable) (#set! clause))
((local_binds (bind name: (variable) @name match: (_) @body) @definition.variable) (#set! clause))

(data_type name: (name) @name constructors: (data_constructors constructor: (_) constructor: (_)) @body) @definition.enum
(data_type name: (name) @name constructors: (data_constructors constructor: (data_constructor constructor: (record))) @body)
  @definition.struct
(data_type name: (name) @name constructors: (_)? @body) @definition.type
(newtype name: (name) @name) @definition.type
(type_synonym name: (name) @name) @definition.type
(type_family name: (name) @name) @definition.type
(data_family name: (name) @name) @definition.type
(class name: (name) @name declarations: (_)? @body) @definition.trait
(instance name: (_) @name declarations: (_)? @body) @definition.impl
(header module: (_) @name exports: (_)? @body) @definition.module

(data_constructor constructor: [(prefix name: (_) @name) (record name: (_) @name)]) @definition.const
(gadt_constructor name: (_) @name) @definition.const
(newtype_constructor name: (_) @name) @definition.const
(field name: (field_name (_) @name)) @definition.field

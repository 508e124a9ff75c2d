((apply function: (_) @callee argument: (_) @argument) @call (#set! curried))
((infix left_operand: [(variable) (constructor) (qualified) (apply)] @callee operator: (operator) @_operator right_operand: (_) @argument)
  @call
  (#any-of? @_operator "$" "$!")
  (#set! curried))
(infix operator: (infix_id (_) @callee)) @call @arguments

; Patterns and types also use application syntax, but are not calls.
(patterns) @no-call.within
(alternative pattern: (_) @no-call.within)
(bind pattern: (_) @no-call.within)
(generator pattern: (_) @no-call.within)
(pattern_guard pattern: (_) @no-call.within)
(function (infix) @no-call.within)
(signature type: (_) @no-call.within)
[(data_type) (newtype) (type_synonym) (type_family) (type_instance) (type_patterns) (context)] @no-call.within

(qualified module: (_) @object id: (_) @name) @access.path
(projection expression: (_) @object field: (field_name (_) @name)) @access
(module . (module_id) @inner) @transparent
(parens expression: (_) @inner) @transparent

[(variable) (constructor) (name) (module_id)] @identifier
[(haddock) (pragma) (cpp)] @comment

[(function) (bind) (lambda) (alternative) (let_in) (do) (list_comprehension)] @scope

(patterns [(variable) (parens) (tuple) (list) (as) (strict) (record)] @local.definition.hoisted)
(alternative pattern: [(variable) (parens) (tuple) (list) (as) (apply) (infix) (record)] @local.definition.hoisted)
(generator pattern: [(variable) (parens) (tuple) (apply)] @local.definition.hoisted)
(pattern_guard pattern: [(variable) (parens) (tuple) (apply)] @local.definition)
(do (bind pattern: (variable) @local.definition.outer))
(local_binds [(function name: (variable) @local.definition.outer) (bind name: (variable) @local.definition.outer)])

(parens pattern: [(variable) (tuple) (as) (apply) (infix) (strict) (record)] @binding.pattern)
(tuple element: [(variable) (parens) (tuple) (apply) (infix)] @binding.pattern)
(list element: [(variable) (parens) (tuple) (apply)] @binding.pattern)
(apply [(variable) (parens) (tuple) (list) (apply)] @binding.pattern)
(infix [(variable) (parens) (tuple) (apply) (infix)] @binding.pattern)
(as [(variable) (parens) (tuple) (record)] @binding.pattern)
(strict (variable) @binding.pattern)
(record field: (field_pattern) @binding.pattern)
(field_pattern pattern: (variable) @binding.pattern)

[(method) (singleton_method)] @scope.function
[(class) (module) (singleton_class)] @scope.class
[(block) (do_block) (lambda)] @scope

; A local variable is in scope from its first occurrence, including in its own initializer.
(method_parameters (_) @local.definition.hoisted)
(block_parameters (_) @local.definition.hoisted)
(lambda_parameters (_) @local.definition.hoisted)
(assignment left: [(identifier) (left_assignment_list)] @local.definition @value)
(operator_assignment left: (identifier) @local.definition @value)
(for pattern: (_) @local.definition @value)
(exception_variable (identifier) @local.definition @value)
(in_clause pattern: [(identifier) (array_pattern) (find_pattern) (hash_pattern) (as_pattern)] @local.definition @value)
(match_pattern pattern: (_) @local.definition @value)
(test_pattern pattern: (_) @local.definition @value)
(keyword_pattern key: (hash_key_symbol) @local.definition @value !value)
((binary left: (regex . (string_content) @local.definition .) operator: "=~") (#set! named-groups))

(optional_parameter name: (_) @binding.pattern)
(keyword_parameter name: (_) @binding.pattern)
(splat_parameter name: (_) @binding.pattern)
(hash_splat_parameter name: (_) @binding.pattern)
(block_parameter name: (_) @binding.pattern)
(destructured_parameter (_) @binding.pattern)
(left_assignment_list [(identifier) (rest_assignment) (destructured_left_assignment)] @binding.pattern)
(destructured_left_assignment (_) @binding.pattern)
(rest_assignment (_) @binding.pattern)
(array_pattern [(identifier) (splat_parameter) (array_pattern) (hash_pattern) (as_pattern)] @binding.pattern)
(find_pattern [(identifier) (splat_parameter) (array_pattern) (hash_pattern) (as_pattern)] @binding.pattern)
(hash_pattern [(keyword_pattern) (hash_splat_parameter)] @binding.pattern)
(keyword_pattern value: [(identifier) (array_pattern) (hash_pattern) (as_pattern)] @binding.pattern)
(as_pattern [(identifier) (array_pattern) (hash_pattern)] @binding.pattern)

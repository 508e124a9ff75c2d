[(function_definition) (lambda)] @scope.function
(class_definition) @scope.class
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
[(if_statement) (try_statement)] @branch

(function_definition name: (_) @local.outer)
(class_definition name: (_) @local.outer)
(parameters (_) @local.function)
(lambda_parameters (_) @local.function)
(assignment left: (_) @local.function)
(for_statement left: (_) @local.function right: (_) @value)
(named_expression name: (_) @local.function)
(as_pattern alias: (_) @local.function)
(case_pattern (dotted_name . (identifier) @local.function .))
(for_in_clause left: (_) @local.hoisted)

(default_parameter name: (_) @part)
(typed_default_parameter name: (_) @part)
(typed_parameter . (_) @part)
(list_splat_pattern (_) @part)
(dictionary_splat_pattern (_) @part)
(pattern_list (_) @part)
(tuple_pattern (_) @part)
(list_pattern (_) @part)
(as_pattern_target (_) @part)
(tuple (_) @part)

[
  (method_declaration) (constructor_declaration) (operator_declaration) (local_function_statement) (lambda_expression)
  (anonymous_method_expression) (indexer_declaration)
] @scope.function
[
  (block) (class_declaration) (struct_declaration) (record_declaration) (interface_declaration) (delegate_declaration)
  (namespace_declaration) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_body)
  (switch_expression_arm) (query_expression) (anonymous_object_creation_expression)
] @scope

(class_declaration name: (_) @local.definition.outer)
(struct_declaration name: (_) @local.definition.outer)
(record_declaration name: (_) @local.definition.outer)
(interface_declaration name: (_) @local.definition.outer)
(enum_declaration name: (_) @local.definition.outer)
((method_declaration name: (_) @local.definition.outer) (#set! namespace "value"))
((local_function_statement name: (_) @local.definition.outer) (#set! namespace "value"))
((property_declaration name: (_) @local.definition.hoisted) (#set! namespace "value"))
((variable_declarator name: (_) @local.definition.hoisted) (#set! namespace "value"))
((parameter name: (_) @local.definition.hoisted) (#set! namespace "value"))
((lambda_expression parameters: (implicit_parameter) @local.definition.hoisted) (#set! namespace "value"))
((foreach_statement left: (identifier) @local.definition right: (_) @value) (#set! namespace "value"))
((catch_declaration name: (_) @local.definition) (#set! namespace "value"))
((declaration_expression name: (_) @local.definition) (#set! namespace "value"))
((declaration_pattern name: (_) @local.definition) (#set! namespace "value"))
((recursive_pattern name: (_) @local.definition) (#set! namespace "value"))
((list_pattern name: (_) @local.definition) (#set! namespace "value"))
((parenthesized_variable_designation name: (_) @local.definition) (#set! namespace "value"))
((parameter_list name: (_) @local.definition.hoisted) (#set! namespace "value"))
((bracketed_parameter_list name: (_) @local.definition.hoisted) (#set! namespace "value"))
((from_clause name: (_) @local.definition) (#set! namespace "value"))
((let_clause name: (_) @local.definition) (#set! namespace "value"))
((join_clause name: (_) @local.definition @value) (#set! namespace "value"))
((join_into_clause name: (_) @local.definition) (#set! namespace "value"))
((query_expression name: (_) @local.definition @value) (#set! namespace "value"))
; Type parameters do not shadow other names.
(type_parameter name: (_) @local.definition @body)
(implicit_parameter) @identifier

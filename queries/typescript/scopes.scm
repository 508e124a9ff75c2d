[(internal_module) (module)] @scope.function
; The parameters of a signature without a body are visible only in that signature.
[
  (function_signature) (method_signature) (abstract_method_signature) (call_signature) (construct_signature)
  (function_type) (constructor_type)
] @scope

(abstract_class_declaration name: (_) @local.definition.outer)
(enum_declaration name: (_) @local.definition.outer)
(assignment_expression "using" left: (_) @local.definition.hoisted)
; Type parameters do not shadow values: `<E>(a: E) => E.left(a)` still calls an imported `E`.
(type_parameter name: (_) @local.definition @body)
(mapped_type_clause name: (_) @local.definition @body)
(infer_type . (type_identifier) @local.definition @body)
(index_signature name: (_) @local.definition @body)
(required_parameter pattern: (_) @binding.pattern)
(optional_parameter pattern: (_) @binding.pattern)

(function_item name: (_) @name) @definition.function.or-method
(function_signature_item name: (_) @name) @definition.function.or-method
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.trait
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @definition.type
(mod_item name: (_) @name) @definition.module
(const_item name: (_) @name) @definition.const
(static_item name: (_) @name) @definition.variable
(enum_variant name: (_) @name) @definition.const
(field_declaration name: (_) @name) @definition.field
(macro_definition name: (_) @name ["{" "(" "["] @body) @definition.macro
(impl_item type: (generic_type type: (_) @name)) @definition.impl
(impl_item
  type: [
    (type_identifier) (scoped_type_identifier) (primitive_type) (reference_type) (pointer_type) (array_type) (tuple_type)
    (unit_type) (never_type) (dynamic_type) (bounded_type) (function_type) (metavariable) (macro_invocation)
  ] @name) @definition.impl

(attribute_item) @decorator
[
  (block) (declaration_list) (field_declaration_list) (enum_variant_list) (field_initializer_list) (match_block)
  (token_tree) (macro_definition)
] @fold

(contract_declaration name: (_) @name) @definition.class
(library_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(struct_declaration name: (_) @name) @definition.struct
(enum_declaration name: (_) @name) @definition.enum
(user_defined_type_definition name: (_) @name) @definition.type
(event_definition name: (_) @name) @definition.type
(error_declaration name: (_) @name) @definition.type
((function_definition name: (_) @name) @definition.function.or-method (#set! decorators-follow))
(modifier_definition name: (_) @name) @definition.method
(constructor_definition "constructor" @name) @definition.method
((fallback_receive_definition ["fallback" "receive" "function"] @name) @definition.method (#set! decorators-follow))
(yul_function_definition "function" . (yul_identifier) @name (yul_block) @body) @definition.function
(enum_value) @definition.const @name
(constant_variable_declaration name: (_) @name) @definition.const
(state_variable_declaration "constant" name: (_) @name) @definition.const
(state_variable_declaration name: (_) @name) @definition.field
(struct_member name: (_) @name) @definition.field

(modifier_invocation) @decorator
[(contract_body) (function_body) (block_statement) (struct_body) (enum_body) (assembly_statement) (yul_block)] @fold

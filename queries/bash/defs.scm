(function_definition name: (_) @name) @definition.function

((declaration_command "readonly" (variable_assignment name: (variable_name) @name)) @definition.const)
((declaration_command (word) @_flags (variable_assignment name: (variable_name) @name)) @definition.const
  (#match? @_flags "^-[a-zA-Z]*r"))
(program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable)
(program (variable_assignment name: (variable_name) @name "=") @definition.variable)
(program (variable_assignments (variable_assignment name: (variable_name) @name "=") @definition.variable))

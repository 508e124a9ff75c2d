(function_call_expression function: (variable_name) @name arguments: (_) @arguments) @call
(function_call_expression function: (_) @callee arguments: (_) @arguments) @call
(member_call_expression object: (_) @object name: (_) @name arguments: (_) @arguments) @call
(nullsafe_member_call_expression object: (_) @object name: (_) @name arguments: (_) @arguments) @call
(scoped_call_expression scope: (_) @object name: (_) @name arguments: (_) @arguments) @call
(object_creation_expression (anonymous_class (arguments)? @arguments)) @call.new
(object_creation_expression . (variable_name) @name (arguments)? @arguments) @call.new
(object_creation_expression . (_) @callee (arguments)? @arguments) @call.new
; The grammar parses these constructs as statements, but they are reported as calls.
(unset_statement "unset" @name) @call @arguments
(exit_statement "exit" @name) @call @arguments

(member_access_expression object: (_) @object name: (name) @name) @access
(nullsafe_member_access_expression object: (_) @object name: (name) @name) @access
(member_call_expression object: (_) @object name: (name) @name) @access
(nullsafe_member_call_expression object: (_) @object name: (name) @name) @access
(scoped_call_expression scope: (_) @object name: (name) @name) @access
(class_constant_access_expression . (_) @object (name) @name) @access.path
((qualified_name (namespace_name) @object (name) @name) @access.path @_node
  (#match? @_node "^\\\\") (#set! namespace "global"))
(qualified_name (namespace_name) @object (name) @name) @access.path
((qualified_name (name) @name) @access.path (#set! namespace "global"))
(relative_name (name) @name) @access
(namespace_name . (name) @inner) @transparent
; Variable names are separate from function and class names, so they never resolve to an import.
(variable_name (name) @name) @access
(parenthesized_expression (_) @inner) @transparent

(name) @identifier

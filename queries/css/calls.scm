(call_expression (function_name) @callee (arguments) @arguments) @call

[(function_name) (class_name) (id_name) (tag_name) (property_name) (plain_value)] @identifier

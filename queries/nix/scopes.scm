[(function_expression) (let_expression) (rec_attrset_expression)] @scope

(function_expression universal: (_) @local.definition.hoisted)
(formal name: (_) @local.definition.hoisted)
(let_expression (binding_set (binding attrpath: (attrpath . attr: (identifier) @local.definition.hoisted))))
(rec_attrset_expression (binding_set (binding attrpath: (attrpath . attr: (identifier) @local.definition.hoisted))))

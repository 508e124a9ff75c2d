(using_declaration (variable_declarator name: (_) @local.definition.hoisted))

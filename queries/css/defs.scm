(rule_set (selectors) @name (block) @body) @definition.type
(keyframes_statement (keyframes_name) @name (keyframe_block_list) @body) @definition.const
((declaration (property_name) @name) @definition.variable (#match? @name "^--"))

; These at-rules define no name and only contain other rules.
(media_statement . (_) @name (block) @body) @definition.impl
(supports_statement . (_) @name (block) @body) @definition.impl
(at_rule (at_keyword) @name (block) @body) @definition.impl

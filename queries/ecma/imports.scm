(import_statement source: (_) @module) @import
(export_statement source: (_) @module) @import
((call_expression function: [(identifier) (import)] @_function arguments: (arguments . (string) @module)) @import
  (#any-of? @_function "require" "import"))
((call_expression function: [(identifier) (import)] @_function arguments: (arguments . (template_string) @module)) @import
  (#any-of? @_function "require" "import")
  (#not-match? @module "\\$\\{"))
; Dynamic import: the module specifier is computed at run time.
((call_expression function: [(identifier) (import)] @_function arguments: (arguments . (_))) @import
  (#any-of? @_function "require" "import"))

(import_statement (import_clause [(identifier) @alias (namespace_import (identifier) @alias)])) @import.names
((import_statement (import_clause (named_imports (import_specifier name: _ @member alias: (_)? @alias)))) @import.names
  (#set! default-export "default"))
((export_statement (export_clause (export_specifier name: _ @member alias: _? @alias)) source: (_)) @import.names
  (#set! binds "none"))
((export_statement ["*" @member (namespace_export (_) @member)] source: (_)) @import.names
  (#set! binds "none"))

((variable_declarator
  name: [
    (identifier) @alias
    (object_pattern [
      (shorthand_property_identifier_pattern) @member
      (object_assignment_pattern left: (shorthand_property_identifier_pattern) @member)
      (pair_pattern key: (_) @member value: [(identifier) @alias (assignment_pattern left: (identifier) @alias)])
      (pair_pattern
        key: (_) @object
        value: (object_pattern [
          (shorthand_property_identifier_pattern) @member
          (pair_pattern key: (_) @member value: (identifier) @alias)
        ]))
    ])
  ]
  value: [
    (call_expression) @import.names
    (await_expression (call_expression) @import.names)
    (_ . [(call_expression) @import.names (_ . (await_expression (call_expression) @import.names))] "as")
  ])
  (#set! default-export "default"))
((variable_declarator
  name: (identifier) @alias
  value: (member_expression object: (call_expression) @import.names property: (_) @member))
  (#set! default-export "default"))
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @member
    (pair_pattern key: (_) @member value: (identifier) @alias)
  ])
  value: (member_expression object: (call_expression) @import.names property: (_) @object))
((assignment_expression left: (identifier) @alias right: (call_expression) @import.names)
  (#set! hoisted))

(variable_declarator name: (identifier) @alias value: (call_expression function: [(identifier) (member_expression)] @value))
  @import.loader
(assignment_expression left: (identifier) @alias right: (call_expression function: [(identifier) (member_expression)] @value))
  @import.loader

; A lowercase tag name is an HTML element, not a component.
([(jsx_opening_element name: (_) @callee) (jsx_self_closing_element name: (_) @callee)] @call.tag
  (#match? @callee "[A-Z]"))

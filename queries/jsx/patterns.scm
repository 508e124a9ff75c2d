; `import a from b` is a statement, not a sequence of JSX attributes.
((jsx_attribute . (property_identifier) @no-pattern .)
  (#any-of? @no-pattern "import" "export" "const" "let" "var" "function" "return" "throw" "new" "await" "yield" "case"))

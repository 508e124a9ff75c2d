((call_expression . (simple_identifier) @_keyword (call_suffix (lambda_literal))) @no-pattern
  (#any-of? @_keyword "init" "deinit" "subscript" "if" "while" "switch" "catch"))

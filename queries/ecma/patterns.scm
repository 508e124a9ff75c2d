; `for (a) {}` is an incomplete loop, not a method definition.
((method_definition name: (_) @no-pattern) (#any-of? @no-pattern "for" "if" "while" "switch"))

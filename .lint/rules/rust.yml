# yaml-language-server: $schema=../../docs/rule.schema.json
id: library-output
language: rust
severity: error
message: A library must not use `$CALLEE`; return a value or a `Diagnostic`.
note: Standard output carries records and MCP messages, and the MCP server outlives each request.
files: [crates/*/src/**]
ignores: [crates/ast-find/**, crates/web-get/**]
query: and(or(call(callee=/^e?print(ln)?!?$/), call(target="std::process::exit")), not(test()))
---
id: unfinished-code
language: rust
severity: error
message: Remove `$NAME!`.
rule:
  pattern: $NAME!($$$)
constraints:
  NAME: {regex: ^(dbg|todo|unimplemented)$}
---
id: filter-as-condition
language: rust
severity: warning
message: This closure ignores its value; write an `if`.
rule:
  pattern: $OPTION.filter(|_| $CONDITION)
---
id: language-name-in-engine
language: rust
severity: error
message: The engine and the CLI must not branch on a language's name; add a field to the language table.
files: [crates/engine/src/**, crates/ast-find/src/**]
rule:
  kind: string_literal
  regex: ^"(python|javascript|typescript|tsx|java|rust|go|csharp)"$
  inside:
    any: [{kind: binary_expression}, {kind: match_pattern}]

; The grammar uses the `call` node kind for calls, definitions, directives and control flow.
((call target: (identifier) @_keyword) @no-call
  (#any-of? @_keyword
    "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp"
    "defmodule" "defprotocol" "defimpl" "defstruct" "defexception" "defoverridable" "alias" "import" "require" "use"
    "case" "cond" "for" "if" "unless" "with" "try" "receive" "quote" "unquote" "unquote_splicing"))
((call target: (identifier) @_keyword
  (arguments . [(call) @no-call (binary_operator left: (call) @no-call operator: "when")]))
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp"))
(unary_operator operator: "@" operand: (call) @no-call)
((unary_operator operator: "@" operand: (call target: (identifier) @_keyword) @no-call.within)
  (#any-of? @_keyword "spec" "type" "typep" "opaque" "callback" "macrocallback"))
; `&Mod.fun/1` is a function reference, not a call.
(unary_operator operator: "&" operand: (binary_operator left: (call . target: (_) .) @no-call operator: "/"))

(call target: (dot left: (_) @callee !right) (arguments) @arguments) @call
(call target: (_) @callee (arguments) @arguments) @call
(call target: (_) @callee (do_block)) @call
; Without arguments, `map.key` is a field access.
(call target: (dot left: [(alias) (atom)]) @callee) @call
(binary_operator operator: "|>" right: (identifier) @callee @call)

(dot left: [(alias) (atom)] @object right: (_) @name) @access.path
(dot left: (_) @object right: (_) @name) @access
(call . target: (dot) @inner .) @transparent

[(identifier) (alias) (atom)] @identifier

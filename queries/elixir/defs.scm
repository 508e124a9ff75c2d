((call
  target: (identifier) @_keyword
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name) (binary_operator operator: _ @name)] operator: "when")
      (binary_operator operator: _ @name)
    ]
    (keywords)? @body)
  (do_block)? @body) @definition.function.or-method
  (#any-of? @_keyword "def" "defp" "defdelegate" "defn" "defnp")
  (#not-any-of? @name "when" "unquote"))
((call
  target: (identifier) @_keyword
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name) (binary_operator operator: _ @name)] operator: "when")
      (binary_operator operator: _ @name)
    ]
    (keywords)? @body)
  (do_block)? @body) @definition.macro
  (#any-of? @_keyword "defmacro" "defmacrop" "defguard" "defguardp")
  (#not-any-of? @name "when" "unquote"))

((call target: (identifier) @_keyword (arguments . [(alias) (atom) (dot)] @name) (do_block)? @body) @definition.module
  (#eq? @_keyword "defmodule"))
((call target: (identifier) @_keyword (arguments . (alias) @name) (do_block)? @body) @definition.interface
  (#eq? @_keyword "defprotocol"))
((call target: (identifier) @_keyword (arguments . (alias) @name) (do_block)? @body) @definition.impl
  (#eq? @_keyword "defimpl"))
((call target: (identifier) @_keyword (arguments . (string) @name) (do_block) @body) @definition.impl
  (#any-of? @_keyword "describe" "test"))

((unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_keyword
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::" right: (_) @body))))
  @definition.type
  (#any-of? @_keyword "type" "typep" "opaque"))
((unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_keyword
    (arguments (binary_operator left: [(call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name))]))))
  @definition.method
  (#any-of? @_keyword "callback" "macrocallback"))
; A module attribute that is not reserved by the compiler or ExUnit is a constant.
((unary_operator operator: "@" operand: (call target: (identifier) @name (arguments) @body)) @definition.const
  (#not-any-of? @name
    "after_compile" "after_verify" "before_compile" "behaviour" "callback" "compile" "deprecated" "derive" "describetag"
    "dialyzer" "doc" "enforce_keys" "external_resource" "file" "impl" "macrocallback" "moduledoc" "moduletag" "nifs"
    "on_definition" "on_load" "opaque" "optional_callbacks" "shortdoc" "spec" "tag" "type" "typedoc" "typep" "vsn"))
((call target: (identifier) @_keyword (arguments [
  (list [(atom) @name @definition.field (keywords (pair key: (keyword) @name) @definition.field)])
  (keywords (pair key: (keyword) @name) @definition.field)
]))
  (#any-of? @_keyword "defstruct" "defexception"))
((call target: (_) @_keyword (arguments . (atom) @name)) @definition.struct
  (#match? @_keyword "^(Record\\.)?defrecordp?$"))

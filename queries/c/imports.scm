((preproc_include path: [(string_literal) (system_lib_string)] @module) @import (#set! angle-quotes))
(preproc_include path: [(identifier) (call_expression)]) @import

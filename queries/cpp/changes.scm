[(for_range_loop) (try_statement)] @terminated
[(new_expression) (delete_expression) (co_await_expression)] @effect
((raw_string_literal) @string (#set! escapes "opaque"))
; `>` ends a template argument list.
((binary_expression operator: [">" ">>"]) @restricted.item (#set! class "angle"))
((template_argument_list (_) @restricted) (#set! class "angle"))

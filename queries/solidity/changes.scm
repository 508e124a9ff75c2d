[(parenthesized_expression) (tuple_expression)] @group
[(for_statement) (while_statement) (if_statement) (try_statement)] @terminated
[(call_expression) (assignment_expression) (augmented_assignment_expression) (update_expression)] @effect

[(string) (unicode_string_literal)] @string

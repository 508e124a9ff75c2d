(jsx_expression) @fold

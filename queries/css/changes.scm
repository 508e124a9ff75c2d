(parenthesized_value) @group
(string_value) @string

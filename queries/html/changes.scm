((quoted_attribute_value) @string (#set! escapes "entities"))

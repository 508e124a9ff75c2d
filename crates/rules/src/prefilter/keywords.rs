//! The keywords that node kinds imply.

/// Each keyword, and the kinds that always contain it in each language with exact keywords that has the kind. A keyword
/// that can end its node is not listed, because error recovery can insert it without any text.
const KINDS_BY_KEYWORD: [(&str, &[&str]); 30] = [
    ("as", &["as_expression", "type_cast_expression"]),
    ("assert", &["assert_statement"]),
    ("async", &["async_block"]),
    ("catch", &["catch_clause"]),
    ("class", &["class_declaration", "class_definition", "abstract_class_declaration"]),
    ("debugger", &["debugger_statement"]),
    ("defer", &["defer_statement"]),
    ("del", &["delete_statement"]),
    ("else", &["else_clause"]),
    ("enum", &["enum_declaration", "enum_item"]),
    ("except", &["except_clause"]),
    ("export", &["export_statement"]),
    ("extern", &["extern_crate_declaration", "foreign_mod_item"]),
    ("finally", &["finally_clause"]),
    ("for", &["for_statement", "for_in_statement", "for_expression", "enhanced_for_statement"]),
    ("global", &["global_statement"]),
    ("impl", &["impl_item"]),
    ("import", &["import_statement", "import_from_statement", "import_declaration"]),
    ("interface", &["interface_declaration"]),
    ("lambda", &["lambda"]),
    ("match", &["match_expression", "match_statement"]),
    ("new", &["new_expression"]),
    ("satisfies", &["satisfies_expression"]),
    ("static", &["static_item"]),
    ("switch", &["switch_statement"]),
    ("throw", &["throw_statement"]),
    ("try", &["try_statement"]),
    ("unsafe", &["unsafe_block"]),
    ("var", &["variable_declaration"]),
    ("while", &["while_statement", "while_expression"]),
];

pub(super) fn find_implied_keyword(kind: &str) -> Option<&'static str> {
    KINDS_BY_KEYWORD.iter().find(|(_, kinds)| kinds.contains(&kind)).map(|(keyword, _)| *keyword)
}

//! The names of Rust.

use ast_find_source::{Span, is_identifier_byte};
use ast_find_syntax::Node;
use bstr::ByteSlice;

use super::tokens::{NameToken, Occurrence, TokenRole};
use super::{NamingRules, contains_word};
use crate::builder::{find_child, get_field, iter_children};

pub(super) const RULES: NamingRules = NamingRules {
    keywords: "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final \
        fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
        trait true try type typeof unsafe unsized use virtual where while yield",
    sigil: "r#",
    is_reserved: |name, is_member| name == "main" && !is_member,
    classify,
    ..NamingRules::DEFAULT
};

/// The derive macros whose output exposes the name of a field or a variant at most in debugging output.
const STANDARD_DERIVES: &str = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";
/// The items that can be members of a type.
const MEMBER_KINDS: [&str; 4] = ["function_item", "function_signature_item", "const_item", "type_item"];
/// The keys of attributes whose string values are paths.
const PATH_KEYS: &str = "as bound default deserialize_as deserialize_with from getter into remote schema_with \
    serialize_as serialize_with skip_serializing_if try_from with";

fn classify(occurrence: &Occurrence<'_>, token: &mut NameToken) {
    if occurrence.is_comment {
        return;
    }
    let attribute = occurrence.find_ancestor(&["attribute"]);
    let is_raw_token = matches!(occurrence.get_ancestor_kind(1), "token_tree" | "token_repetition");
    if token.role == TokenRole::Text {
        token.role = classify_string(occurrence, attribute.is_some());
    } else if occurrence.node.span() != occurrence.span || occurrence.get_text_before().ends_with(b"'") {
        if occurrence.get_ancestor_kind(1) != "string_content" {
            token.role = TokenRole::Unrelated;
        }
    } else if let Some(attribute) = attribute {
        token.role = classify_in_attribute(occurrence, attribute);
    } else if occurrence.find_ancestor(&["token_tree_pattern"]).is_some() {
        token.role = TokenRole::Unrelated;
    } else if is_raw_token {
        token.role = classify_macro_token(occurrence);
    } else if token.role == TokenRole::Code {
        match occurrence.get_ancestor_kind(1) {
            "type_binding" if occurrence.node.field() == Some("name") => token.role = TokenRole::Member,
            "field_pattern" => {
                let pattern = occurrence.node.parent().filter(|pattern| get_field(*pattern, "pattern").is_none());
                token.pattern_start = pattern.map_or(token.offset, |pattern| pattern.span().start);
            }
            _ if occurrence.node.kind() == "field_identifier" => token.role = TokenRole::Key,
            _ if occurrence.node.kind() == "type_identifier" && !occurrence.get_text_before().ends_with(b"::") => {
                token.role = TokenRole::Path(Vec::new());
            }
            _ => {}
        }
        token.pair = occurrence.find_pair(&["field_initializer", "field_pattern"], split_pair);
        if let Some(declaration) = occurrence.find_named_node() {
            describe_declaration(occurrence, declaration, token);
        }
    }
}

fn classify_string(occurrence: &Occurrence<'_>, is_in_attribute: bool) -> TokenRole {
    let (before, after) = (occurrence.get_text_before(), &occurrence.code[occurrence.span.end as usize..]);
    let is_placeholder =
        before.ends_with(b"{") && !before.ends_with(b"{{") && (after.starts_with(b"}") || after.starts_with(b":"));
    if is_placeholder && occurrence.find_ancestor(&["token_tree"]).is_some() {
        return TokenRole::Placeholder;
    }
    let literal_start = occurrence.node.parent().map_or(0, |literal| literal.span().start as usize);
    let key = occurrence.code[..literal_start].trim_ascii_end().strip_suffix(b"=").map(find_last_word);
    match key {
        Some(key) if is_in_attribute && contains_word(PATH_KEYS, &key.to_str_lossy()) => occurrence.read_path("::"),
        _ => TokenRole::Text,
    }
}

fn find_last_word(text: &[u8]) -> &[u8] {
    text.trim_ascii_end().rsplit(|&byte| !is_identifier_byte(byte)).next().unwrap_or_default()
}

fn classify_in_attribute(occurrence: &Occurrence<'_>, attribute: Node<'_>) -> TokenRole {
    let name = attribute.first_child().map(|path| path.text(occurrence.code).to_str_lossy()).unwrap_or_default();
    let (before, after) = (occurrence.get_text_before(), occurrence.get_text_after());
    let list_name = occurrence.node.parent().map(|list| find_last_word(&occurrence.code[..list.span().start as usize]));
    let is_builtin = contains_word("allow cfg deny doc expect forbid inline repr warn", &name);
    // The name of the attribute, of a derive macro or of an option is not in the namespace of an item.
    let is_option = (before.ends_with(b"(") || before.ends_with(b","))
        && !after.starts_with(b"::")
        && (after.starts_with(b"=") || contains_word("arg cfg_attr clap command default error serde", &name));
    if is_builtin || is_option || list_name == Some(b"derive") || occurrence.get_ancestor_kind(1) != "token_tree" {
        TokenRole::Unrelated
    } else {
        classify_macro_token(occurrence)
    }
}

/// Classifies a name among the tokens of a macro by its neighbors.
fn classify_macro_token(occurrence: &Occurrence<'_>) -> TokenRole {
    let (before, after) = (occurrence.get_text_before(), occurrence.get_text_after());
    let is_labelled = after.starts_with(b":") && !after.starts_with(b"::");
    let is_declared = contains_word("const enum fn static struct trait type", &find_last_word(before).to_str_lossy());
    if is_declared && !before.ends_with(b"*const") && !before.ends_with(b"'static") {
        TokenRole::Unknown
    } else if (before.ends_with(b".") && !before.ends_with(b"..")) || is_labelled {
        TokenRole::Member
    } else {
        occurrence.read_path("::")
    }
}

fn split_pair(pair: Node<'_>) -> Option<(Span, Span)> {
    let key = get_field(pair, "field").or(get_field(pair, "name"))?;
    let mut value = get_field(pair, "value").or(get_field(pair, "pattern"))?;
    while matches!(value.kind(), "ref_pattern" | "mut_pattern") {
        value = iter_children(value).last()?;
    }
    (value.kind() == "identifier").then(|| (key.span(), value.span()))
}

/// Returns the text of the attributes that precede `item`.
fn get_attribute_text<'a>(item: Node<'_>, code: &'a [u8]) -> &'a [u8] {
    let mut start = None;
    for sibling in item.parent().into_iter().flat_map(iter_children).take_while(|sibling| *sibling != item) {
        start = if sibling.kind() == "attribute_item" { start.or(Some(sibling.span().start)) } else { None };
    }
    start.map_or(&[], |start| Span::new(start, item.span().start).slice(code))
}

fn describe_declaration(occurrence: &Occurrence<'_>, declaration: Node<'_>, token: &mut NameToken) {
    let code = occurrence.code;
    // A macro can expand its items inside an `impl`, or have a header for them that does not parse.
    if occurrence.get_ancestor_kind(2) == "token_tree" && MEMBER_KINDS.contains(&declaration.kind()) {
        token.role = TokenRole::Member;
        let has_receiver =
            get_field(declaration, "parameters").is_some_and(|it| find_child(it, "self_parameter").is_some());
        if has_receiver || occurrence.get_ancestor_kind(3).starts_with("token_") {
            token.constrain("is declared by a macro, for a type that does not resolve", false);
        }
    }
    match declaration.kind() {
        "field_declaration" | "enum_variant" => {
            let Some(item) = occurrence.find_ancestor(&["struct_item", "enum_item", "union_item"]) else { return };
            let lists = get_attribute_text(item, code).split_str("derive(").skip(1);
            let paths = lists.flat_map(|list| list.split_str(")").take(1).flat_map(|paths| paths.split_str(",")));
            let is_variant = declaration.kind() == "enum_variant";
            let mut macros = paths.map(|path| find_last_word(path).to_str_lossy());
            let may_use_name = |name: &str| !contains_word(STANDARD_DERIVES, name) && (name != "Error" || !is_variant);
            if let Some(name) = macros.find(|name| !name.is_empty() && may_use_name(name)) {
                token.constrain(format!("is an input of `derive({name})`, which may use its name"), false);
            }
        }
        "function_item" | "function_signature_item" | "static_item" => {
            let attributes = get_attribute_text(declaration, code);
            let exporting_attributes = ["no_mangle", "proc_macro", "wasm_bindgen", "pyfunction", "fixture", "napi"];
            let is_foreign =
                occurrence.get_ancestor_kind(3) == "foreign_mod_item" && !attributes.contains_str("link_name");
            if is_foreign || exporting_attributes.iter().any(|name| attributes.contains_str(name)) {
                token.constrain("is linked by its name to other code", false);
            }
        }
        "mod_item" => {
            let is_file_module = |item: Node<'_>| item.kind() == "mod_item" && find_child(item, ";").is_some();
            if declaration.descendants().any(is_file_module) {
                token.constrain("is a module, so its name must match the path of a file", true);
            }
        }
        _ => {}
    }
}

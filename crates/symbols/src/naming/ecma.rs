//! The names of JavaScript and TypeScript.

use ast_find_source::Span;
use ast_find_syntax::Node;
use bstr::ByteSlice;

use super::tokens::{NameToken, Occurrence, Overriding, TokenRole};
use super::{NamingRules, contains_word};
use crate::builder::{find_child, get_field};

pub(super) const RULES: NamingRules = NamingRules {
    keywords: "any arguments await bigint boolean break case catch class const continue debugger default delete do else \
        enum eval export extends false finally for function if implements import in instanceof interface let never new \
        null number object package private protected public return static string super switch symbol this throw true \
        try typeof undefined unknown var void while with yield",
    extra_characters: "$",
    sigil: "#",
    closed_types: "Object",
    overridable_names: "_construct _destroy _final _flush _read _transform _write _writev add addEventListener clear \
        close delete destroy dispatchEvent dispose emit end get has message name next off on once pipe push read \
        removeEventListener removeListener render set setState state toJSON update write",
    protocol_names: "handleEvent",
    is_reserved: |name, is_member| match is_member {
        true => contains_word("constructor prototype __proto__ then toJSON toString valueOf", name),
        false => contains_word("exports module require", name),
    },
    classify,
    ..NamingRules::DEFAULT
};

/// The functions that take an object and the name of its member.
const REFLECTIVE_FUNCTIONS: &str = "defineProperty getOwnPropertyDescriptor hasOwn hasOwnProperty spy spyOn stub";

fn classify(occurrence: &Occurrence<'_>, token: &mut NameToken) {
    let Occurrence { node, code, .. } = *occurrence;
    let is_typescript = node.tree().grammar().language.queries.contains(&"typescript");
    if occurrence.is_comment {
        if !is_typescript && is_in_documented_type(occurrence) {
            token.role = TokenRole::Path(Vec::new());
        }
    } else if let Some(string) = occurrence.find_exact_string() {
        if is_property_key(string, code) {
            token.role = TokenRole::Key;
        }
    } else if token.role == TokenRole::Code {
        token.role = classify_name(occurrence);
        // A file without the declarations of ES2015 may have to run where the shorthand form is a syntax error.
        let is_modern = || is_typescript || ["const ", "let ", "=>", "export "].iter().any(|it| code.contains_str(it));
        if let Some(pair) = occurrence.find_pair(&["pair", "pair_pattern"], split_pair)
            && is_modern()
        {
            token.pair = Some(pair);
        }
        describe_declaration(occurrence, token);
    }
}

fn classify_name(occurrence: &Occurrence<'_>) -> TokenRole {
    let is_intrinsic = |tag: Node<'_>| {
        tag.kind() == "identifier" && tag.text(occurrence.code).first().is_some_and(u8::is_ascii_lowercase)
    };
    let (node, parent_kind) = (occurrence.node, occurrence.get_ancestor_kind(1));
    match (node.kind(), parent_kind) {
        ("statement_identifier", _) | (_, "jsx_namespace_name" | "meta_property" | "index_signature") => {
            TokenRole::Unrelated
        }
        (_, "jsx_opening_element" | "jsx_closing_element" | "jsx_self_closing_element") if is_intrinsic(node) => {
            TokenRole::Unrelated
        }
        (_, "jsx_attribute") => match node.ancestors().nth(2).and_then(|element| get_field(element, "name")) {
            Some(tag) if is_intrinsic(tag) => TokenRole::Unrelated,
            _ => TokenRole::Argument(None),
        },
        // The label of a tuple element.
        ("identifier", "required_parameter" | "optional_parameter")
            if occurrence.get_ancestor_kind(2) == "tuple_type" =>
        {
            TokenRole::Unrelated
        }
        // An initializer sees the other members of its enum.
        ("identifier", _) if occurrence.find_ancestor(&["enum_body"]).is_some() => TokenRole::Key,
        ("identifier", _) if occurrence.find_ancestor(&["decorator"]).is_some() => TokenRole::Path(Vec::new()),
        (_, "pair" | "object" | "method_definition")
            if node.kind().contains("property") && is_in_module_mock(occurrence) =>
        {
            TokenRole::Unknown
        }
        ("property_identifier", _) => TokenRole::Key,
        _ => TokenRole::Code,
    }
}

/// Returns whether the occurrence is a key of the object that replaces a module in `jest.mock` or `vi.mock`.
fn is_in_module_mock(occurrence: &Occurrence<'_>) -> bool {
    let mut containers = occurrence.node.ancestors().filter(|it| matches!(it.kind(), "object" | "call_expression"));
    let callee = containers.nth(1).and_then(|call| get_field(call, "function"));
    let is_shorthand = occurrence.node.kind().starts_with("shorthand");
    !is_shorthand
        && callee
            .is_some_and(|callee| [".mock", ".doMock"].iter().any(|it| callee.text(occurrence.code).ends_with_str(it)))
}

fn describe_declaration(occurrence: &Occurrence<'_>, token: &mut NameToken) {
    let Some(declaration) = occurrence.node.parent() else { return };
    let modifier = find_child(declaration, "accessibility_modifier");
    token.is_private = occurrence.get_name().starts_with(b"#")
        || modifier.is_some_and(|modifier| modifier.text(occurrence.code) == b"private");
    let heritage = declaration.ancestors().nth(2).and_then(|class| find_child(class, "class_heritage"));
    if find_child(declaration, "override_modifier").is_some() {
        token.overriding = Overriding::Declared;
    } else if token.is_private {
        token.overriding = Overriding::Impossible;
    } else if heritage.is_some_and(|heritage| find_child(heritage, "implements_clause").is_some()) {
        token.overriding = Overriding::Unmarked;
    }
    if let Some(ambient) = occurrence.find_ancestor(&["ambient_declaration"]) {
        let is_augmentation = find_child(ambient, "global").is_some()
            || find_child(ambient, "module").is_some_and(|module| find_child(module, "string").is_some());
        let is_exported = ambient.parent().is_some_and(|parent| parent.kind() == "export_statement");
        let is_value = matches!(declaration.kind(), "function_signature" | "variable_declarator");
        if is_augmentation || (is_value && !is_exported) {
            token.constrain("is an ambient declaration, which describes other code", false);
        }
    }
}

/// Returns whether `string` is at a position where it names a property.
fn is_property_key(string: Node<'_>, code: &[u8]) -> bool {
    let Some(parent) = string.parent() else { return false };
    match parent.kind() {
        "subscript_expression" => string.field() == Some("index"),
        "binary_expression" => string.field() == Some("left") && find_child(parent, "in").is_some(),
        "literal_type" => {
            let container = parent.ancestors().skip(1).find(|ancestor| ancestor.kind() != "union_type");
            container.is_some_and(|container| matches!(container.kind(), "type_arguments" | "lookup_type"))
        }
        "arguments" => parent.parent().and_then(|call| get_field(call, "function")).is_some_and(|callee| {
            let name = get_field(callee, "property").unwrap_or(callee);
            contains_word(REFLECTIVE_FUNCTIONS, &name.text(code).to_str_lossy())
        }),
        _ => matches!(string.field(), Some("key" | "name" | "property" | "alias")),
    }
}

/// Returns whether the occurrence starts a path within the braces of a JSDoc tag.
fn is_in_documented_type(occurrence: &Occurrence<'_>) -> bool {
    let before = Span::new(occurrence.node.span().start, occurrence.span.start).slice(occurrence.code);
    let Some(tag) =
        before.rfind("/**").and_then(|start| before[start..].rfind_byte(b'@').map(|at| &before[start + at..]))
    else {
        return false;
    };
    let count_byte = |byte: u8| tag.iter().filter(|&&other| other == byte).count();
    let starts_with_type = tag.trim_start_with(|c| c == '@' || c.is_alphabetic()).trim_ascii_start().starts_with(b"{");
    let is_label = [":", "?:"].iter().any(|it| occurrence.code[occurrence.span.end as usize..].starts_with_str(it));
    let is_qualified = before.ends_with(b".") && !before.ends_with(b"...");
    let is_quoted = count_byte(b'"') % 2 == 1 || count_byte(b'\'') % 2 == 1;
    let is_in_type = starts_with_type && count_byte(b'{') > count_byte(b'}') && !tag.contains_str("}\n");
    is_in_type && count_byte(b'@') == 1 && !tag.contains_str("{@") && !is_label && !is_qualified && !is_quoted
}

fn split_pair(pair: Node<'_>) -> Option<(Span, Span)> {
    let (key, value) = (get_field(pair, "key")?, get_field(pair, "value")?);
    let name = if value.kind() == "assignment_pattern" { get_field(value, "left")? } else { value };
    (key.kind() == "property_identifier" && name.kind() == "identifier").then(|| (key.span(), name.span()))
}

//! The names of Java.

use ast_find_syntax::Node;
use bstr::ByteSlice;

use super::tokens::{NameToken, Occurrence, Overriding, TokenRole};
use super::{NamingRules, contains_word};
use crate::builder::{find_child, get_field, iter_children};

pub(super) const RULES: NamingRules = NamingRules {
    keywords: "_ abstract assert boolean break byte case catch char class const continue default do double else enum \
        extends false final finally float for goto if implements import instanceof int interface long native new null \
        package private protected public return short static strictfp super switch synchronized this throw throws \
        transient true try var void volatile while yield",
    extra_characters: "$",
    test_prefixes: "test",
    closed_types: "Annotation AutoCloseable Callable Cloneable Closeable Comparable Enum Iterable Object RandomAccess \
        Record Runnable Serializable Throwable",
    overridable_names: "accept add apply call clear close compare contains flush get hasNext next put read remove run \
        set size test write",
    client_languages: &["kotlin", "scala"],
    is_reserved: |name, _| {
        let names = "main readObject readObjectNoData readResolve serialPersistentFields serialVersionUID writeObject \
            writeReplace";
        contains_word(names, name)
    },
    classify,
    ..NamingRules::DEFAULT
};

fn classify(occurrence: &Occurrence<'_>, token: &mut NameToken) {
    if token.role != TokenRole::Code {
        return;
    }
    let is_label =
        matches!(occurrence.get_ancestor_kind(1), "labeled_statement" | "break_statement" | "continue_statement");
    if is_label || occurrence.get_ancestor_kind(1) == "package_declaration" {
        token.role = TokenRole::Unrelated;
    } else if let Some(declaration) = occurrence.find_named_node().filter(|node| node.kind().contains("_declara")) {
        describe_declaration(occurrence, declaration, token);
    } else if is_canonical_parameter(occurrence) {
        token.role = TokenRole::Member;
    } else if occurrence.node.field() == Some("key") {
        token.role = TokenRole::Key;
    } else if occurrence.node.kind() == "type_identifier"
        || occurrence.find_ancestor(&["annotation", "marker_annotation", "module_declaration"]).is_some()
    {
        token.role = occurrence.read_path(".");
    } else if occurrence.find_ancestor(&["package_declaration"]).is_some() {
        token.role = TokenRole::Unrelated;
    }
}

/// Returns whether the occurrence declares a parameter that must have the name of a record's component.
fn is_canonical_parameter(occurrence: &Occurrence<'_>) -> bool {
    let count_parameters = |distance: usize, kind: &str| {
        let owner = occurrence.node.ancestors().nth(distance).filter(|owner| owner.kind() == kind)?;
        Some(iter_children(get_field(owner, "parameters")?).count())
    };
    let count = count_parameters(3, "constructor_declaration");
    occurrence.get_ancestor_kind(1) == "formal_parameter"
        && count.is_some()
        && count == count_parameters(5, "record_declaration")
}

fn describe_declaration(occurrence: &Occurrence<'_>, declaration: Node<'_>, token: &mut NameToken) {
    let is_variable = declaration.kind() == "variable_declarator";
    let modified = if is_variable { declaration.parent().unwrap_or(declaration) } else { declaration };
    let has_modifier = |modifier: &str| {
        let mut modifiers = find_child(modified, "modifiers").into_iter().flat_map(Node::children);
        modifiers.any(|node| node.text(occurrence.code) == modifier.as_bytes())
    };
    let is_inheritable =
        has_modifier("public") || has_modifier("protected") || occurrence.get_ancestor_kind(2) == "interface_body";
    token.is_private = has_modifier("private");
    token.overriding = if has_modifier("@Override") {
        Overriding::Declared
    } else if declaration.kind() != "method_declaration" || has_modifier("static") || !is_inheritable {
        Overriding::Impossible
    } else if occurrence.code.contains_str("@Override") {
        Overriding::Possible
    } else {
        Overriding::Unmarked
    };
    if has_modifier("native") {
        token.constrain("is linked by its name to native code", true);
    } else if declaration.kind() == "annotation_type_element_declaration" && occurrence.get_name() == b"value" {
        token.constrain("is the element that an annotation can set without naming it", false);
    } else if has_modifier("public") && occurrence.get_ancestor_kind(2) == "program" {
        token.constrain("is a public top-level type, so its name must match the name of its file", true);
    }
}

//! The names of Python.

use ast_find_syntax::Node;
use bstr::ByteSlice;

use super::tokens::{NameToken, Occurrence, Overriding, TokenRole};
use super::{NamingRules, contains_word};
use crate::builder::{get_field, iter_children};

pub(super) const RULES: NamingRules = NamingRules {
    keywords: "False None True and as assert async await break class continue def del elif else except finally for from \
        global if import in is lambda nonlocal not or pass raise return try while with yield",
    test_prefixes: "test Test",
    entry_point_manifests: &["pyproject.toml", "setup.cfg", "setup.py"],
    closed_types: "ABC Enum Flag Generic IntEnum IntFlag NamedTuple Protocol StrEnum TypedDict Warning object",
    overridable_names: "_missing_ add append clean clear close connect convert copy decode default delete discard \
        dispatch emit encode error extend fileno filter flush format forward get get_context_data get_queryset handle \
        insert invoke isatty items keys open pop post prepare process put read readable readinto readline remove render \
        request reset run save seek seekable send setUp setUpClass setdefault start stop tearDown tearDownClass tell \
        update validate values visit writable write writelines",
    protocol_names: "fileno isatty readable readinto readline seekable writable writelines",
    is_reserved: |name, _| name.len() > 4 && name.starts_with("__") && name.ends_with("__"),
    classify,
    ..NamingRules::DEFAULT
};

/// The standard types whose subscript is a type.
const GENERIC_TYPES: &str = "AsyncIterator Awaitable Callable ClassVar ContextVar Coroutine Dict FrozenSet Generator Iterable \
    Iterator List Mapping MutableMapping Optional Sequence Set Tuple Type Union dict frozenset list set tuple type";
/// The functions that take an object and the name of its attribute. `object` is `patch.object`.
const REFLECTIVE_FUNCTIONS: &str = "attrgetter delattr getattr hasattr methodcaller object setattr __setattr__";

fn classify(occurrence: &Occurrence<'_>, token: &mut NameToken) {
    if token.role == TokenRole::Text && is_in_quoted_type(occurrence) {
        token.role = occurrence.read_path(".");
        return;
    }
    if let Some(string) = occurrence.find_exact_string() {
        token.role = classify_string(string, occurrence.code);
        return;
    }
    if token.role != TokenRole::Code {
        return;
    }
    let is_first = occurrence.node.parent().and_then(Node::first_child) == Some(occurrence.node);
    match occurrence.get_ancestor_kind(1) {
        "keyword_argument" if is_first => {
            let callee = occurrence.node.ancestors().nth(3).and_then(|call| get_field(call, "function"));
            token.role = TokenRole::Argument(callee.map(|callee| get_last_name(callee).span().start));
        }
        "keyword_pattern" if is_first => token.role = TokenRole::Member,
        _ => describe_declaration(occurrence, token),
    }
}

/// Returns whether the occurrence is in a type comment, or in a string that is the argument of a generic type.
fn is_in_quoted_type(occurrence: &Occurrence<'_>) -> bool {
    if occurrence.is_comment {
        let line = occurrence.code[..occurrence.span.start as usize].rsplit_str("\n").next().unwrap_or_default();
        let comment = line.rsplit_str("#").next().unwrap_or_default();
        return comment.starts_with(b" type:") && !comment.contains_str("ignore");
    }
    let container =
        occurrence.node.ancestors().skip(2).find(|it| !matches!(it.kind(), "list" | "tuple" | "binary_operator"));
    let generic = container.filter(|it| it.kind() == "subscript").and_then(|it| get_field(it, "value"));
    occurrence.node.kind() == "string_content"
        && generic
            .is_some_and(|it| contains_word(GENERIC_TYPES, &get_last_name(it).text(occurrence.code).to_str_lossy()))
}

fn get_last_name(callee: Node<'_>) -> Node<'_> {
    get_field(callee, "attribute").unwrap_or(callee)
}

fn classify_string(string: Node<'_>, code: &[u8]) -> TokenRole {
    let statement = string.ancestors().find(|node| node.kind().ends_with("statement") || node.kind() == "assignment");
    let starts_with = |prefix: &str| statement.is_some_and(|statement| statement.text(code).starts_with_str(prefix));
    let call = string.parent().filter(|parent| parent.kind() == "argument_list").and_then(Node::parent);
    let callee = call.and_then(|call| get_field(call, "function")).map(|callee| get_last_name(callee).text(code));
    if starts_with("__all__") {
        TokenRole::Path(Vec::new())
    } else if starts_with("__slots__")
        || starts_with("__match_args__")
        || callee.is_some_and(|callee| contains_word(REFLECTIVE_FUNCTIONS, &callee.to_str_lossy()))
    {
        TokenRole::Key
    } else {
        TokenRole::Text
    }
}

fn describe_declaration(occurrence: &Occurrence<'_>, token: &mut NameToken) {
    let Occurrence { node, code, .. } = *occurrence;
    let Some(declaration) =
        node.parent().filter(|parent| [get_field(*parent, "name"), get_field(*parent, "left")].contains(&Some(node)))
    else {
        return;
    };
    let decorated = declaration.parent().filter(|parent| parent.kind() == "decorated_definition");
    let has_decorator = |name: &str| {
        let mut decorators = decorated.into_iter().flat_map(iter_children).filter(|it| it.kind() == "decorator");
        decorators.any(|it| it.text(code).split_str("(").next().is_some_and(|path| path.ends_with_str(name)))
    };
    let bases = occurrence.find_ancestor(&["class_definition"]).and_then(|class| get_field(class, "superclasses"));
    let has_base = |name: &str| bases.is_some_and(|bases| bases.text(code).contains_str(name));
    let call = get_field(declaration, "right").and_then(|value| get_field(value, "arguments"));
    let first_argument = call.and_then(|list| iter_children(list).next()).map(|argument| argument.text(code));
    let repeats_name = first_argument
        .is_some_and(|it| it.trim_with(|c| c == '"' || c == '\'') == occurrence.get_name())
        && get_field(declaration, "right").and_then(|value| get_field(value, "function")).is_some_and(|callee| {
            let factories = "Enum IntEnum NamedTuple NewType ParamSpec TypeVar TypeVarTuple TypedDict namedtuple";
            contains_word(factories, &get_last_name(callee).text(code).to_str_lossy())
        });
    token.is_structural = has_base("Protocol");
    if has_decorator("override") {
        token.overriding = Overriding::Declared;
    } else if occurrence.get_name().starts_with(b"__") {
        token.overriding = Overriding::Impossible;
    }
    if has_decorator("fixture") {
        token.constrain("is a fixture, which tests request by the name of a parameter", false);
    } else if has_decorator("hookimpl") || (declaration.kind() == "function_definition" && is_pytest_hook(occurrence)) {
        token.constrain("is a hook, which a plugin manager finds by its name", false);
    } else if declaration.kind() == "assignment" && has_base("TypedDict") {
        token.constrain("is a key of a `TypedDict`, which code spells as a string", false);
    } else if declaration.kind() == "function_definition" && has_computed_prefix(occurrence) {
        token.constrain("starts with a string from which this file computes names for `getattr`", false);
    } else if repeats_name {
        token.constrain("must match the string in its initializer", false);
    }
}

/// Returns whether the name starts like `visit_`, and the file has a string such as `"visit_"` or `f"visit_{kind}"`.
fn has_computed_prefix(occurrence: &Occurrence<'_>) -> bool {
    let (name, code) = (occurrence.get_name(), occurrence.code);
    let is_computed = |prefix: &[u8]| {
        code.find_iter(prefix).any(|offset| {
            code[..offset].last().is_some_and(|byte| b"\"'".contains(byte))
                && code.get(offset + prefix.len()).is_some_and(|byte| b"\"'{%".contains(byte))
        })
    };
    code.contains_str("getattr(") && name.find_iter("_").any(|index| index > 1 && is_computed(&name[..=index]))
}

fn is_pytest_hook(occurrence: &Occurrence<'_>) -> bool {
    occurrence.get_name().starts_with(b"pytest_")
}

//! Language-specific logic for imports, names and calls that query files cannot express. Only [`get_adapter`]
//! and `ambiguities` branch on the language.

pub(crate) mod ambiguities;
mod bash_commands;
mod ecma_comments;
mod ecma_loaders;
mod ecma_type_imports;
mod elixir_alias;
pub(crate) mod go_packages;
mod kotlin_annotations;
mod php_aliases;
mod php_use;
mod python_annotations;
mod python_loaders;
mod python_type_checking;
mod rust_attributes;
mod rust_use;
mod scala_import;

use std::borrow::Cow;

use ast_find_grammars::{Adapter, Language};
use ast_find_source::Span;
use ast_find_syntax::{ImportForm, Node, Tree};
use bstr::ByteSlice;

use crate::facts::{Facts, Import, ImportedName};

/// The first segments of the names of lints and tool attributes, which are not crates.
const RUST_TOOLS: [&str; 6] = ["clippy", "diagnostic", "miri", "rust_analyzer", "rustdoc", "rustfmt"];
const RUST_PRIMITIVES: &str = "bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

/// The language-specific steps of extracting imports and resolving paths.
pub(crate) struct ImportAdapter {
    /// Expands `root`, the `@import.tree` capture of `statement`, into individual imports.
    pub expand_import_tree: fn(statement: Node<'_>, root: Node<'_>, file: &[u8]) -> Vec<Import>,
    /// Returns the local name of `module` when its import specifies no alias.
    pub derive_default_alias: for<'m> fn(module: &'m str, separator: &str, file: &[u8]) -> Cow<'m, str>,
    /// Returns whether `path`, which has at least two segments, is fully qualified and therefore needs no import.
    is_fully_qualified: fn(path: &str) -> bool,
    /// Whether the path of an import may start with the alias of another import.
    pub has_alias_chains: bool,
    pub loader_syntax: Option<&'static LoaderSyntax>,
    /// Returns whether only a type checker evaluates `import`.
    pub is_type_only: fn(import: Node<'_>, file: &[u8]) -> bool,
    /// Returns the content of `string` if it is code.
    pub find_quoted_code: fn(string: Node<'_>, file: &[u8], imports: &[Import]) -> Option<QuotedCode>,
    /// Adds or corrects facts after name resolution.
    pub complete_facts: fn(facts: &mut Facts, tree: &Tree, file: &[u8]),
}

/// The imports of a language that have a form.
pub(crate) struct LoaderSyntax {
    /// Returns `None` if `call` loads no module.
    pub classify_call: fn(call: &LoaderCall<'_>) -> Option<LoadedModule>,
    /// Returns the path of the loader that a variable holds if its `@value` ends in `name`.
    pub find_variable_target: fn(name: &str) -> Option<&'static str>,
    /// Returns the path of the loader that the function `name` returns.
    pub find_result_target: fn(name: &str) -> Option<&'static str>,
    pub extract_comment_imports: fn(comment: Node<'_>, text: &[u8]) -> Vec<Import>,
}

/// The form of an import and, unless it is computed, its module.
type LoadedModule = (ImportForm, Option<String>);

/// A call with at least one argument.
pub(crate) struct LoaderCall<'a> {
    /// The callee, with its import alias expanded.
    pub path: &'a str,
    /// Whether `path` starts with a parameter, a variable or a definition of the file.
    pub is_local: bool,
    pub arguments: &'a [Span],
    pub source: &'a [u8],
}

pub(crate) struct QuotedCode {
    pub span: Span,
    /// Whether the code is the path of a module.
    pub is_module: bool,
}

const DEFAULT: ImportAdapter = ImportAdapter {
    expand_import_tree: |_, _, _| Vec::new(),
    derive_default_alias: |module, separator, _| module.rsplit(separator).next().unwrap_or(module).into(),
    is_fully_qualified: |_| false,
    has_alias_chains: false,
    loader_syntax: None,
    is_type_only: |_, _| false,
    find_quoted_code: |_, _, _| None,
    complete_facts: |_, _, _| {},
};

pub(crate) fn get_adapter(language: &Language) -> ImportAdapter {
    match language.adapter {
        Adapter::Bash => ImportAdapter {
            complete_facts: |facts, _, file| bash_commands::add_nested_commands(facts, file),
            ..DEFAULT
        },
        Adapter::Ecma => ImportAdapter {
            loader_syntax: Some(&ecma_loaders::SYNTAX),
            is_type_only: ecma_type_imports::is_type_only,
            ..DEFAULT
        },
        Adapter::Kotlin => ImportAdapter {
            is_fully_qualified: is_qualified_jvm_path,
            complete_facts: kotlin_annotations::restore_annotations,
            ..DEFAULT
        },
        Adapter::Python => ImportAdapter {
            loader_syntax: Some(&python_loaders::SYNTAX),
            is_type_only: python_type_checking::is_type_only,
            find_quoted_code: python_annotations::find_forward_reference,
            ..DEFAULT
        },
        Adapter::Elixir => ImportAdapter {
            expand_import_tree: elixir_alias::extract_imports,
            is_fully_qualified: is_qualified_elixir_path,
            ..DEFAULT
        },
        Adapter::Go => ImportAdapter {
            derive_default_alias: |module, _, file| go_packages::derive_go_package_name(module, file),
            ..DEFAULT
        },
        Adapter::Java => ImportAdapter { is_fully_qualified: is_qualified_jvm_path, ..DEFAULT },
        Adapter::Php => ImportAdapter {
            expand_import_tree: |statement, _, file| php_use::extract_imports(statement, file),
            is_fully_qualified: |path| !path.starts_with("namespace\\"),
            complete_facts: php_aliases::resolve_ignoring_case,
            ..DEFAULT
        },
        Adapter::Rust => ImportAdapter {
            expand_import_tree: rust_use::extract_imports,
            is_fully_qualified: is_qualified_rust_path,
            has_alias_chains: true,
            find_quoted_code: |string, file, _| rust_attributes::find_quoted_path(string, file),
            ..DEFAULT
        },
        Adapter::Scala => ImportAdapter {
            expand_import_tree: |statement, _, file| scala_import::extract_imports(statement, file),
            is_fully_qualified: is_qualified_jvm_path,
            ..DEFAULT
        },
        _ => DEFAULT,
    }
}

/// Returns the module of `path` if `path` is fully qualified and therefore needs no import.
pub(crate) fn infer_module_from_path<'p>(language: &Language, path: &'p str) -> Option<&'p str> {
    let (module, _) = path.rsplit_once(language.names.separator)?;
    (get_adapter(language).is_fully_qualified)(path).then_some(module)
}

/// Builds one import per entry. If `entries` has a single element, its import spans the entire `statement`.
fn build_imports(statement: Node<'_>, entries: Vec<(Node<'_>, String, ImportedName)>) -> Vec<Import> {
    let is_single = entries.len() == 1;
    let build_import =
        |(item, module, name)| Import::new(if is_single { statement } else { item }, Some(module), vec![name]);
    entries.into_iter().map(build_import).collect()
}

/// Returns the content of `literal` if it is one quoted string that contains no quote, backslash or line break.
fn parse_plain_string(literal: &[u8]) -> Option<String> {
    let quote = *literal.first().filter(|quote| b"\"'`".contains(quote))?;
    let content = literal.trim_with(|c| c == char::from(quote));
    let is_plain = literal.ends_with(&[quote]) && content.find_byteset([quote, b'\\', b'\n']).is_none();
    is_plain.then(|| content.to_str_lossy().into_owned())
}

fn starts_with_lowercase(segment: &str) -> bool {
    segment.starts_with(char::is_lowercase)
}

fn is_qualified_elixir_path(path: &str) -> bool {
    !path.split('.').any(|segment| segment.starts_with("__"))
        && path.rsplit('.').nth(1).is_some_and(|qualifier| !starts_with_lowercase(qualifier))
}

fn is_qualified_jvm_path(path: &str) -> bool {
    path.split('.').position(|segment| !starts_with_lowercase(segment)).is_some_and(|package_count| package_count >= 2)
}

fn is_qualified_rust_path(path: &str) -> bool {
    let is_crate = |root: &str| {
        starts_with_lowercase(root)
            && !RUST_TOOLS.contains(&root)
            && !RUST_PRIMITIVES.split(' ').any(|name| name == root)
    };
    path.split("::").next().is_some_and(is_crate)
}

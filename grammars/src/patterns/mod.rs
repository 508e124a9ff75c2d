//! The `patterns` part of each language table entry.

#[cfg(feature = "all-languages")]
pub(crate) mod bash;
#[cfg(feature = "all-languages")]
pub(crate) mod c;
#[cfg(feature = "all-languages")]
pub(crate) mod cpp;
pub(crate) mod csharp;
#[cfg(feature = "all-languages")]
pub(crate) mod css;
pub(crate) mod ecma;
#[cfg(feature = "all-languages")]
pub(crate) mod elixir;
pub(crate) mod go;
#[cfg(feature = "all-languages")]
pub(crate) mod haskell;
#[cfg(feature = "all-languages")]
pub(crate) mod html;
pub(crate) mod java;
#[cfg(feature = "all-languages")]
pub(crate) mod json;
#[cfg(feature = "all-languages")]
pub(crate) mod kotlin;
#[cfg(feature = "all-languages")]
pub(crate) mod lua;
#[cfg(feature = "all-languages")]
pub(crate) mod nix;
#[cfg(feature = "all-languages")]
pub(crate) mod php;
pub(crate) mod python;
mod roles;
#[cfg(feature = "all-languages")]
pub(crate) mod ruby;
pub(crate) mod rust;
#[cfg(feature = "all-languages")]
pub(crate) mod scala;
#[cfg(feature = "all-languages")]
pub(crate) mod solidity;
#[cfg(feature = "all-languages")]
pub(crate) mod swift;
#[cfg(feature = "all-languages")]
pub(crate) mod yaml;

pub use roles::{COMMON_ROLES, NodeRole};

/// The whitespace that is significant between tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Free,
    /// A line break can end a statement.
    Lines,
    /// Like `Lines`, and indentation determines nesting.
    Indentation,
    /// Like `Lines`, and a space separates words.
    Words,
}

/// How code patterns and replacement templates are parsed and matched.
pub struct PatternSyntax {
    /// The (prefix, suffix) pairs that wrap a pattern into a complete file, in priority order.
    pub contexts: &'static [(&'static str, &'static str)],
    /// Prefixes that turn a metavariable name into an identifier, in priority order. A leading `"` produces a string.
    pub placeholders: &'static [&'static str],
    /// Node kinds, and field names followed by a colon, that matched code may contain although the pattern omits them.
    /// `TOKEN _` denotes a token and the next node; `TOKEN ...` denotes a token and all following nodes.
    pub optional: &'static [&'static str],
    /// Selectors for the nodes that have each role, in addition to [`COMMON_ROLES`].
    pub roles: &'static [(NodeRole, &'static str)],
    pub layout: Layout,
    /// Additional contexts, as (prefix, suffix, node kinds). A pattern that parses as one of the kinds in a context
    /// also matches as that kind. `KIND>FIELD:` requires the parse to have that field.
    pub alternative_parses: &'static [(&'static str, &'static str, &'static [&'static str])],
    /// Kinds of `alternative_parses`, each with tokens of which every node of that kind that differs from its children in
    /// extent contains one. A pattern that has none of them is not parsed as that kind.
    pub required_tokens: &'static [(&'static str, &'static str)],
    /// The kinds of `alternative_parses` that the text of a call can parse as. `None` admits all of them.
    pub call_like_kinds: Option<&'static [&'static str]>,
    /// The suffix that turns a metavariable into a statement or a member where an identifier alone is invalid.
    pub placeholder_suffix: &'static str,
    /// Node kinds that code in other languages also parses as. A pattern with only these kinds requires `--lang`.
    pub ambiguous_kinds: &'static [&'static str],
    /// Pairs of node kinds with the same syntax. A pattern node of the first kind also matches code of the second kind.
    pub equivalent_kinds: &'static [(&'static str, &'static str)],
    /// Node kinds in which a trailing comma after a single item creates a tuple.
    pub tuple_kinds: &'static [&'static str],
    /// Characters that are interpreted differently in double-quoted and single-quoted strings.
    pub quote_sensitive_chars: &'static [char],
    /// Built-in variables that have the syntax of a metavariable, without the leading `$`.
    pub builtin_variables: &'static [&'static str],
}

impl PatternSyntax {
    pub(crate) const DEFAULT: PatternSyntax = PatternSyntax {
        contexts: &[("", "\n")],
        placeholders: &["µ"],
        optional: &[],
        roles: &[],
        layout: Layout::Free,
        alternative_parses: &[],
        required_tokens: &[],
        call_like_kinds: None,
        placeholder_suffix: "",
        ambiguous_kinds: &[],
        equivalent_kinds: &[],
        tuple_kinds: &[],
        quote_sensitive_chars: &[],
        builtin_variables: &[],
    };
}

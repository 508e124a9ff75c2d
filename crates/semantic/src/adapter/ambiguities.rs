//! Finds the code whose facts may be missing or wrong, because its meaning does not follow from its syntax.
//!
//! A missing fact is found in the text alone, so that the result does not depend on which bodies were folded.

use std::sync::LazyLock;

use ast_find_grammars::{Adapter, Language};
use ast_find_source::{Span, is_identifier_byte};
use ast_find_syntax::{CallForm, compile_byte_regex};
use bstr::ByteSlice;
use regex::bytes::Regex;

use super::go_packages::is_qualifier;
use crate::facts::{Call, Facts};

/// The kind of fact that an [`Ambiguity`] affects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AmbiguousFact {
    Call,
    Def,
    /// The uses of an imported module.
    Module,
}

pub struct Ambiguity {
    pub fact: AmbiguousFact,
    /// The name of the call, definition or module.
    pub name: Span,
    /// Whether a match may be missing. Otherwise, the fact with `name` may be wrong.
    pub hides_matches: bool,
    /// A sentence whose subject is `name`, without that subject.
    pub description: &'static str,
}

/// Returns whether a search selects facts of the given kind by the given name.
pub type NameFilter<'a> = &'a dyn Fn(AmbiguousFact, Span) -> bool;

static MEMBER_ACCESS: LazyLock<Regex> = LazyLock::new(|| compile_byte_regex(r"\.([A-Za-z_]\w*)"));
/// Matches the header of a type (group 1 is its name) or a method (group 2) that ends its branch of an `#if`.
static CONDITIONAL_HEADER: LazyLock<Regex> = LazyLock::new(|| {
    compile_byte_regex(
        r"(?:\b(?:class|struct|interface|record|enum)\s+(\w+)|(\w+)\s*(?:<[^<>;{}]*>)?\()[^;{}#]*\{?\s*#[ \t]*el",
    )
});
const GO_BUILTIN_TYPES: &str = "any bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune \
    string uint uint8 uint16 uint32 uint64 uintptr";

/// Returns the ambiguities in `file` whose names `is_selected` accepts.
pub fn find_ambiguities(
    language: &Language,
    facts: &Facts,
    file: &[u8],
    is_selected: NameFilter<'_>,
) -> Vec<Ambiguity> {
    use AmbiguousFact::{Call, Def, Module};
    let mut ambiguities = Vec::new();
    let mut add_all = |fact, hides_matches, description, names: &mut dyn Iterator<Item = Span>| {
        let names = names.filter(|name| is_selected(fact, *name));
        ambiguities.extend(names.map(|name| Ambiguity { fact, name, hides_matches, description }));
    };
    match language.adapter {
        Adapter::Go => {
            let calls = facts.calls.iter().filter(|call| has_ambiguous_index(call, file));
            let description = "is matched as a generic function, but may be a table of functions";
            add_all(Call, false, description, &mut calls.map(|call| call.name));
            let description = "declares a package name that its path does not show, so its uses have no `target`";
            add_all(Module, true, description, &mut iter_unnamed_packages(facts, file, is_selected));
        }
        Adapter::Kotlin => {
            let defs = facts.defs.iter().filter(|def| {
                def.decorators.first().is_some_and(|first| first.start < def.span.start)
                    || follows_modifier(&file[..def.span.start as usize])
            });
            let description = "has modifiers that the grammar misparses, so they are outside the match";
            add_all(Def, false, description, &mut defs.map(|def| def.name));
        }
        Adapter::Rust => {
            let description = "is matched as a call, but is in a pattern or in quoted code of a macro";
            add_all(Call, false, description, &mut iter_unevaluated_calls(facts, file));
        }
        Adapter::Scala => {
            let description = "has no argument list, so it is matched as a `ref` although it may be a call";
            add_all(Call, true, description, &mut iter_bare_members(file));
        }
        Adapter::CSharp if file.contains_str("#el") => {
            let names = CONDITIONAL_HEADER.captures_iter(file).filter_map(|found| found.get(1).or(found.get(2)));
            let description = "is one of the alternative headers of an `#if`, and only the last has the body";
            add_all(Def, true, description, &mut names.map(|name| Span::from(name.range())));
        }
        _ => {}
    }
    ambiguities
}

/// Returns whether `call` has the form `name[index](...)`, and `index` could be a variable of the package.
fn has_ambiguous_index(call: &Call, file: &[u8]) -> bool {
    let Some(rest) = file[call.name.end as usize..].strip_prefix(b"[") else { return false };
    let (index, after) = rest.split_at(rest.iter().take_while(|&&byte| is_identifier_byte(byte)).count());
    let is_declared = |parts: [&[u8]; 3]| file.contains_str(parts.concat());
    !call.name.is_empty()
        && after.starts_with(b"](")
        && !GO_BUILTIN_TYPES.split(' ').any(|name| name.as_bytes() == index)
        && !is_declared([b"func ", call.name.slice(file), b"["])
        && !is_declared([b"type ", index, b" "])
}

/// Iterates over the paths of the imports without a name whose inferred name the file never uses.
fn iter_unnamed_packages(facts: &Facts, file: &[u8], is_selected: NameFilter<'_>) -> impl Iterator<Item = Span> {
    facts.imports.iter().filter_map(move |import| {
        let [b'"', _, _, .., b'"'] = import.span.slice(file) else { return None };
        let path = Span::new(import.span.start + 1, import.span.end - 1);
        (is_selected(AmbiguousFact::Module, path) && !is_qualifier(&import.names.first()?.local, file)).then_some(path)
    })
}

/// Returns whether `before`, the text before a Kotlin definition, ends in a modifier.
fn follows_modifier(before: &[u8]) -> bool {
    let modifiers = "public private internal protected abstract open final sealed data annotation value inline suspend";
    before.strip_suffix(b" ").is_some_and(|before| {
        let word = before.rsplit(|&byte| !is_identifier_byte(byte)).next();
        modifiers.split(' ').any(|modifier| Some(modifier.as_bytes()) == word)
    })
}

/// Iterates over the names of the calls in the pattern of a macro such as `matches!`, or in one such as `quote!`.
fn iter_unevaluated_calls(facts: &Facts, file: &[u8]) -> impl Iterator<Item = Span> {
    let (mut pattern, mut quoted_end) = (Span::default(), 0);
    let calls = facts.calls.iter().filter(move |call| {
        let name = call.name.slice(file);
        let is_in_pattern = pattern.contains(call.span) && name.first().is_some_and(u8::is_ascii_uppercase);
        let is_unevaluated = is_in_pattern || call.span.end <= quoted_end;
        match name {
            _ if call.form != CallForm::Macro => {}
            b"stringify" | b"quote" | b"quote_spanned" | b"parse_quote" => quoted_end = quoted_end.max(call.span.end),
            _ if name.ends_with(b"matches") => pattern = facts.get_arguments(call).get(1).copied().unwrap_or(pattern),
            _ => {}
        }
        is_unevaluated
    });
    calls.map(|call| call.name)
}

/// Iterates over each `name` in `.name` that no argument list follows, outside imports and comments.
fn iter_bare_members(file: &[u8]) -> impl Iterator<Item = Span> {
    let is_code = |line: &&[u8]| {
        !["import ", "package ", "//", "/*", "*"].iter().any(|it| line.trim_ascii_start().starts_with(it.as_bytes()))
    };
    file.lines().filter(is_code).flat_map(move |line| {
        let line_start = line.as_ptr().addr() - file.as_ptr().addr();
        let names = MEMBER_ACCESS.captures_iter(line).filter_map(|found| found.get(1));
        let bare = names.filter(move |it| !matches!(line[it.end()..].trim_ascii_start(), [b'(' | b'{', ..]));
        bare.map(move |name| Span::from(line_start + name.start()..line_start + name.end()))
    })
}

//! The imports in JavaScript and TypeScript comments: triple-slash directives, JSDoc and the JSX pragma.

use std::ops::Range;
use std::sync::LazyLock;

use ast_find_source::{Span, is_word_byte};
use ast_find_syntax::{ImportBase, ImportForm, Node, compile_byte_regex};
use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use crate::facts::{Import, ImportedName};

// In each regex, group 1 is the import and the last group is its module.
/// Matches at each line, because folding merges consecutive line comments.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    compile_byte_regex(
        r#"(?m)^[ \t]*(///[ \t]*<reference\b[^>\n]*?[ \t](types|path)[ \t]*=[ \t]*["']([^"'\n]+)["'][^>\n]*>)"#,
    )
});
static IMPORT_TAG: LazyLock<Regex> =
    LazyLock::new(|| compile_byte_regex(r#"(?:^/|\n)[ \t*]*(@import\b([^"'@]*?)\bfrom[\s*]*["']([^"'\n]+)["'])"#));
static IMPORT_TYPE: LazyLock<Regex> =
    LazyLock::new(|| compile_byte_regex(r#"\b(import\(\s*["']([^"'\n]+)["'][^()]*\))"#));
static PRAGMA: LazyLock<Regex> =
    LazyLock::new(|| compile_byte_regex(r"(?m)^[ \t/*]*(@jsxImportSource[ \t]+([^\s*]+))"));

pub(super) fn extract_imports(comment: Node<'_>, text: &[u8]) -> Vec<Import> {
    let build_import = |captures: &Captures<'_>, offset: usize| {
        let range = captures.get(1).map_or(0..0, |group| group.range());
        let start = comment.span().start as usize + offset;
        let module = captures[captures.len() - 1].to_str_lossy().into_owned();
        Import {
            span: Span::from(start + range.start..start + range.end),
            form: Some(ImportForm::Comment),
            is_type_only: true,
            ..Import::new(comment, Some(module), Vec::new())
        }
    };
    let mut imports = Vec::new();
    if text.contains_str("@jsxImportSource") {
        let pragmas = PRAGMA.captures_iter(text);
        imports.extend(pragmas.map(|captures| Import { is_type_only: false, ..build_import(&captures, 0) }));
    }
    if text.starts_with(b"//") && text.contains_str("<reference") {
        imports.extend(DIRECTIVE.captures_iter(text).map(|captures| Import {
            base: if &captures[2] == b"path" { ImportBase::Directory } else { ImportBase::SearchPath },
            ..build_import(&captures, 0)
        }));
    }
    if !text.starts_with(b"/**") {
        return imports;
    }
    if text.contains_str("@import") {
        let tags = IMPORT_TAG.captures_iter(text);
        imports.extend(tags.map(|captures| Import { names: parse_names(&captures[2]), ..build_import(&captures, 0) }));
    }
    for range in iter_type_expressions(text).filter(|range| text[range.clone()].contains_str("import(")) {
        imports.extend(
            IMPORT_TYPE.captures_iter(&text[range.clone()]).map(|captures| build_import(&captures, range.start)),
        );
    }
    imports
}

/// Returns the names in the import clause of an `@import` tag. They are not bound, because code cannot use them.
fn parse_names(clause: &[u8]) -> Vec<ImportedName> {
    let clause = clause.to_str_lossy();
    let names = clause.split(',').filter_map(|item| {
        let mut words = item.split(|c: char| c.is_whitespace() || matches!(c, '{' | '}' | '*'));
        words.find(|word| !matches!(*word, "" | "as"))
    });
    names.map(|name| ImportedName { name: name.to_owned(), local: String::new(), target: String::new() }).collect()
}

/// Returns the range of each type in the JSDoc comment `text`: the braces after a tag, or the line after `@type`.
fn iter_type_expressions(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            offset += text[offset..].find_byte(b'@')? + 1;
            let tag = &text[offset..offset + text[offset..].iter().take_while(|&&byte| is_word_byte(byte)).count()];
            let rest = text[offset + tag.len()..].trim_ascii_start();
            let mut depth = 0;
            let len = match (tag, rest.first()) {
                (b"example", _) => continue,
                (_, Some(b'{')) => rest.iter().position(|&byte| {
                    depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                    depth == 0
                }),
                (b"type", _) => rest.find_byte(b'\n'),
                _ => continue,
            };
            let start = text.len() - rest.len();
            offset = start + len.unwrap_or(rest.len());
            return Some(start..offset);
        }
    })
}

//! Extracts evidence from the text of JavaScript files and of the components that embed it. No I/O.

use ast_find_semantic::Import;
use bstr::ByteSlice;
use memchr::memmem;

use crate::audit::usage::{FileUsage, ImportKind, ImportUse};
use crate::audit::words::{WordSource, split_token};

/// The distance before an import within which its `try` is found.
const MAX_TRY_BYTES: usize = 1000;
/// Bounds the search for the end of a table of aliases.
const MAX_ALIAS_TABLE_BYTES: usize = 8 << 10;
const MAX_ALIAS_TABLES: usize = 64;
const ALIAS_KEYWORDS: [&str; 6] = ["alias", "Alias", "moduleNameMapper", "\"imports\"", "externals", "paths"];

/// Returns, for each of `imports`, whether it is in a `try` block or followed by `.catch`.
pub fn find_optional_imports(text: &[u8], imports: &[Import]) -> Vec<bool> {
    let is_optional = |import: &Import| {
        let (start, mut depth) = (import.span.start as usize, 0);
        if import.span.slice(text).starts_with(b"import ") {
            return false;
        }
        let is_try_start = |offset: usize| {
            depth += i32::from(text[offset] == b'}') - i32::from(text[offset] == b'{');
            depth < 0 && {
                depth = 0;
                text[..offset].trim_ascii_end().ends_with(b"try")
            }
        };
        (start.saturating_sub(MAX_TRY_BYTES)..start).rev().any(is_try_start)
            || text[import.span.end as usize..].trim_ascii_start().starts_with(b".catch")
    };
    imports.iter().map(is_optional).collect()
}

fn is_config_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with('.')
        || [".config.", "-config.", ".conf.", "gruntfile", "gulpfile", "webpack.", "rollup.", "vite."]
            .iter()
            .any(|infix| name.contains(infix))
}

/// Adds the words, the aliases and the ambient modules of the file `name`.
pub fn add_evidence(usage: &mut FileUsage, name: &str, text: &[u8]) {
    usage.words.add_string_literals(text);
    usage.words.add_tokens_after(text, "-environment ");
    if is_config_name(name) {
        usage.words.source = WordSource::Config;
        // The other identifiers are variables and values, but a key can name a plugin, as in PostCSS.
        for offset in memchr::memchr_iter(b':', text) {
            let key = text[..offset].rsplit(|&byte| !ast_find_source::is_word_byte(byte)).next();
            usage.words.add_word(key.unwrap_or_default());
        }
    }
    // A page resolves its imports through an import map or a server.
    usage.is_standalone = name.ends_with(".html") || name.ends_with(".htm") || name.ends_with(".min.js");
    if usage.words.source == WordSource::Config || name.contains("alias") || name.contains("config") {
        usage.aliases = extract_aliases(text);
    }
    if usage.words.source == WordSource::Config {
        let lists =
            memmem::find_iter(text, "external: [").filter_map(|offset| text[offset..].split(|&it| it == b']').next());
        let names =
            lists.take(MAX_ALIAS_TABLES).flat_map(|list| list.split(|byte| b"\"'".contains(byte)).skip(1).step_by(2));
        usage.ambient_modules.extend(names.map(|name| name.to_str_lossy().into_owned()));
    }
    if name.ends_with("ts") {
        let names = memmem::find_iter(text, "declare module ").filter_map(|offset| parse_string(&text[offset + 15..]));
        usage.ambient_modules.extend(names.map(|(name, _)| name.to_owned()));
    }
}

/// Returns the content of the string literal that starts `text`, and the text after it.
fn parse_string(text: &[u8]) -> Option<(&str, &[u8])> {
    let (quote, content) = text.split_first().filter(|(quote, _)| b"\"'".contains(quote))?;
    let len = content.find_byteset([*quote, b'\n'])?;
    Some((content[..len].to_str().ok()?, &content[len + 1..]))
}

/// Returns the keys of the tables in `text` that map module names to other modules.
pub fn extract_aliases(text: &[u8]) -> Vec<String> {
    let offsets = ALIAS_KEYWORDS.iter().flat_map(|it| memmem::find_iter(text, it).map(|offset| offset + it.len()));
    let mut aliases = Vec::new();
    for offset in offsets.take(MAX_ALIAS_TABLES) {
        let table = &text[offset..text.len().min(offset + MAX_ALIAS_TABLE_BYTES)];
        if let Some(start) = table.iter().take(40).take_while(|&&byte| byte != b'\n').position(|it| b"{[(".contains(it))
        {
            collect_keys(&table[start..], &mut aliases);
        }
    }
    aliases
}

/// Appends the keys of the bracketed table that starts `text`, and the values of its `find` keys.
fn collect_keys(mut text: &[u8], keys: &mut Vec<String>) {
    let (mut depth, mut previous) = (0, "");
    while let Some(&byte) = text.first() {
        let parse_identifier = || Some(split_token(text)).and_then(|(word, rest)| Some((word.to_str().ok()?, rest)));
        let Some((token, rest)) = parse_string(text).or_else(parse_identifier).filter(|(it, _)| !it.is_empty()) else {
            depth += i32::from(b"{[(".contains(&byte)) - i32::from(b"}])".contains(&byte));
            text = if depth > 0 { &text[1..] } else { b"" };
            continue;
        };
        let key = token.trim_start_matches('^').split(['(', '$', '*']).next().unwrap_or_default().trim_end_matches('/');
        let value = rest.trim_ascii_start().strip_prefix(b":").map(<[u8]>::trim_ascii_start);
        // An alias such as `vue: "vue/dist/vue.js"` still needs its package.
        let is_same_package =
            value.and_then(parse_string).is_some_and(|(value, _)| value.split('/').next() == Some(key));
        if (value.is_some() || previous == "find") && !is_same_package {
            keys.push(key.to_owned());
        }
        (previous, text) = (token, rest);
    }
}

/// Adds the imports of an Astro, MDX or Markdown component, whose syntax has no grammar here. Skips fenced code.
pub fn add_component_imports(usage: &mut FileUsage, extension: &str, text: &[u8]) {
    if !(matches!(extension, "astro" | "mdx") || (extension == "md" && text.contains_str("<script"))) {
        return;
    }
    let (mut is_fenced, mut statement) = (false, None);
    for (line, number) in text.lines().map(<[u8]>::trim_ascii).zip(1..) {
        is_fenced ^= line.starts_with(b"```") || line.starts_with(b"~~~");
        if is_fenced || line.is_empty() {
            statement = None;
        } else if line.starts_with(b"import ") {
            statement = Some((number, line.starts_with(b"import type ")));
        }
        let Some((first_line, is_type_only)) = statement else { continue };
        let specifier = line.rsplit_once_str("from ").map(|(_, rest)| rest).or(line.strip_prefix(b"import "));
        if let Some((module, _)) = specifier.and_then(parse_string) {
            statement = None;
            usage.imports.push(ImportUse {
                module: module.to_owned(),
                names: Vec::new(),
                enclosing_modules: Vec::new(),
                line: first_line,
                kind: ImportKind::Static,
                is_type_only,
                is_optional: false,
            });
        }
    }
    if !usage.imports.is_empty() {
        usage.language_index = ast_find_grammars::detect_by_file_name(b"a.ts").map(|it| it.find_index() as u8);
        usage.is_standalone = extension != "astro";
    }
}

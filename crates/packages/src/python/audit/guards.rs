//! Extracts evidence from the text of a Python file. No I/O.

use ast_find_semantic::{Import, ImportForm};
use bstr::ByteSlice;
use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::audit::usage::FileUsage;
use crate::audit::words::{WordSource, hash_word};
use crate::names::{NameSet, take_segments};

/// Scripts that a tool runs in an environment of its own.
static TOOL_SCRIPTS: NameSet = NameSet::new(
    "setup.py noxfile.py toxfile.py hatch_build.py pdm_build.py conanfile.py conf.py fabfile.py dodo.py versioneer.py
     ez_setup.py SConstruct",
);
const IMPORT_ERRORS: [&str; 3] = ["ImportError", "ModuleNotFoundError", " Exception"];

/// A `try` or `with` statement whose end has not been reached.
struct OpenStatement {
    indent: usize,
    start: usize,
    handles_import_error: bool,
}

/// Returns the byte range of each statement that handles `ImportError`, with all its clauses. Reads the indentation,
/// because the parse for imports ends at the last import, before the handlers.
fn find_guarded_ranges(text: &[u8]) -> Vec<(usize, usize)> {
    let (mut ranges, mut open_statements) = (Vec::new(), Vec::<OpenStatement>::new());
    let (mut offset, mut is_in_string) = (0, false);
    let names_import_error = |code: &[u8]| IMPORT_ERRORS.iter().any(|name| code.contains_str(name));
    for line in text.lines_with_terminator().chain([&b"end"[..]]) {
        let (code, start) = (line.trim_ascii_start(), offset);
        offset += line.len();
        let is_continuation = is_in_string || code.first().is_none_or(|first| b"#)]}".contains(first));
        if !open_statements.is_empty() && code.contains(&b'"') {
            is_in_string ^= code.find_iter("\"\"\"").count() % 2 == 1;
        }
        if is_continuation && start < text.len() {
            continue;
        }
        let indent = line.len() - code.len();
        let is_clause = [&b"except"[..], b"else", b"finally"].iter().any(|keyword| code.starts_with(keyword));
        while let Some(statement) =
            open_statements.pop_if(|it| indent < it.indent || (indent == it.indent && !is_clause))
        {
            ranges.extend(statement.handles_import_error.then_some((statement.start, start)));
        }
        if code.starts_with(b"try:") || code.starts_with(b"with ") {
            let handles_import_error = code.starts_with(b"with ") && names_import_error(code);
            open_statements.push(OpenStatement { indent, start, handles_import_error });
        } else if let Some(statement) = open_statements.last_mut().filter(|_| code.starts_with(b"except")) {
            let clause = text[start..].split(|&byte| byte == b':').next().unwrap_or_default();
            statement.handles_import_error |= clause.trim_ascii() == b"except" || names_import_error(clause);
        }
    }
    ranges
}

/// Returns, for each of `imports`, whether the file handles the absence of its top-level module.
pub fn find_optional_imports(text: &[u8], imports: &[Import]) -> Vec<bool> {
    let is_nested = |import: &&Import| {
        let preceding = &text[..import.span.start as usize];
        !preceding.is_empty() && !preceding.ends_with(b"\n")
    };
    let may_be_guarded = imports.iter().any(|import| is_nested(&import))
        && (text.contains_str("try:") || text.contains_str("suppress("));
    let mut ranges = if may_be_guarded { find_guarded_ranges(text) } else { Vec::new() };
    ranges.sort_unstable();
    ranges.dedup_by(|inner, outer| inner.1 <= outer.1);
    let is_guarded = |import: &&Import| {
        let start = import.span.start as usize;
        ranges.get(ranges.partition_point(|range| range.1 <= start)).is_some_and(|range| range.0 <= start)
            || import.form == Some(ImportForm::Resolve)
            || (import.form.is_some() && import.span.slice(text).contains_str("importorskip"))
    };
    let optional: FxHashSet<_> = imports.iter().filter(is_guarded).map(get_top_level_module).collect();
    imports.iter().map(|import| optional.contains(&get_top_level_module(import))).collect()
}

fn get_top_level_module(import: &Import) -> Option<&str> {
    import.module.as_deref().map(|module| take_segments(module, '.', 1))
}

/// Adds the words of the file `name`, and whether it has dependencies of its own.
pub fn add_evidence(usage: &mut FileUsage, name: &str, text: &[u8]) {
    usage.words.add_string_literals(text);
    if memmem::find(text, b">>> ").is_some() {
        usage.words.add_tokens_after(text, ">>> import ");
        usage.words.add_tokens_after(text, ">>> from ");
    }
    if TOOL_SCRIPTS.contains(name) {
        usage.words.source = WordSource::Config;
    }
    // A test may write a module to a temporary directory, whose name it spells in a string, and then import it.
    if name.starts_with("test") && ["tmp_path", "tmpdir", "tempfile"].iter().any(|it| text.contains_str(it)) {
        usage.words.remove_duplicates();
        let first_function_line = text.find("\ndef ").map_or(u32::MAX, |offset| text[..offset].lines().count() as u32);
        for import in usage.imports.iter_mut().filter(|import| import.line > first_function_line) {
            import.is_optional |=
                usage.words.hashes.binary_search(&hash_word(take_segments(&import.module, '.', 1))).is_ok();
        }
    }
    let installs_packages = name.ends_with(".ipynb") && text.contains_str("pip install");
    usage.is_standalone =
        TOOL_SCRIPTS.contains(name) || installs_packages || memmem::find(text, b"# /// script").is_some();
}

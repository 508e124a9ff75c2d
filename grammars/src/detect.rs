//! Language detection by user-supplied name, file name or shebang line.

use crate::{LANGUAGES, Language};

fn contains_ignoring_case(candidates: &[&str], name: &[u8]) -> bool {
    candidates.iter().any(|candidate| candidate.as_bytes().eq_ignore_ascii_case(name))
}

/// Returns every dialect whose name, alias or extension equals `name`, ignoring ASCII case.
pub fn find_languages_by_name(name: &str) -> Vec<&'static Language> {
    let name = name.trim().trim_start_matches('.').as_bytes();
    let matches_name = |language: &&Language| {
        contains_ignoring_case(&[language.name, language.dialect], name)
            || contains_ignoring_case(language.detection.aliases, name)
            || contains_ignoring_case(language.detection.extensions, name)
    };
    LANGUAGES.iter().copied().filter(matches_name).collect()
}

pub fn detect_by_file_name(name: &[u8]) -> Option<&'static Language> {
    let extension = name.iter().rposition(|&byte| byte == b'.').map_or(&[][..], |dot| &name[dot + 1..]);
    let find = |predicate: &dyn Fn(&Language) -> bool| LANGUAGES.iter().copied().find(|language| predicate(language));
    find(&|language| contains_ignoring_case(language.detection.extensions, extension))
        .or_else(|| find(&|language| contains_ignoring_case(language.detection.file_names, name)))
}

pub fn detect_by_shebang(text: &[u8]) -> Option<&'static Language> {
    let line = text.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    // Any word may be the interpreter: `env -S node --flag`, `uv run python`.
    line.split(u8::is_ascii_whitespace).find_map(|word| {
        let program = word.rsplit(|&byte| byte == b'/').next()?;
        let unversioned = &program[..=program.iter().rposition(u8::is_ascii_alphabetic)?];
        LANGUAGES.iter().copied().find(|language| contains_ignoring_case(language.detection.interpreters, unversioned))
    })
}

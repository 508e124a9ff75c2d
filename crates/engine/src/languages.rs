//! Parses a user's language selection.

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_query::find_closest_match;
use ast_find_source::{Code, Diagnostic};

/// Parses language names, aliases and extensions. Each of `arguments` may be a comma-separated list.
pub fn parse_languages(arguments: &[impl AsRef<str>]) -> Result<Vec<&'static Language>, Diagnostic> {
    let mut languages = Vec::new();
    for language_name in arguments.iter().flat_map(|arguments| arguments.as_ref().split(',')) {
        let matching_languages = ast_find_grammars::find_languages_by_name(language_name);
        if matching_languages.is_empty() {
            let names = || LANGUAGES.iter().map(|language| language.dialect);
            let help = match find_closest_match(language_name, names()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("supported languages: {}", names().collect::<Vec<_>>().join(", ")),
            };
            return Err(
                Diagnostic::error(Code::BadUsage, format!("unknown language `{language_name}`")).with_help(help)
            );
        }
        languages.extend(matching_languages);
    }
    languages.sort_by_key(|language| language.find_index());
    languages.dedup();
    Ok(languages)
}

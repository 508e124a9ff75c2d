//! Suggests the ast-find equivalents of ripgrep and ast-grep flags and subcommands.

use std::path::Path;

use ast_find_engine::{Diagnostic, parse_languages};
use clap::error::{ContextKind, ContextValue, ErrorKind};

const FLAG_SUGGESTIONS: &[(&[&str], &str)] = &[
    (&["-A", "-B", "--after-context", "--before-context"], "-C N prints N lines before and after each match"),
    (&["-m", "--max-count"], "--max-results N stops after N matches"),
    (&["-n", "-H", "--line-number", "--column", "--with-filename"], "paths and positions are always printed"),
    (&["--vimgrep", "--no-heading"], "--format vimgrep prints one line per match"),
    (&["--hidden"], "hidden files are always searched"),
    (&["-u"], "--no-ignore also searches ignored files"),
    (&["--count-matches"], "--count counts all matches, and --count-by path counts them per file"),
    (&["-i", "--ignore-case"], "use the regex flag i, as in call(callee=/^get$/i)"),
    (&["-e", "--regexp"], "use a regex inside a query, as in ref(name=/REGEX/); -p takes a code pattern"),
    (&["-r", "--to", "--rewrite", "--replace"], "to change code: ast-find rewrite -p CODE --to TEMPLATE"),
    (
        &["-U", "--update-all", "--write", "--dry-run"],
        "rewrite only previews unless --write; edit writes unless --dry-run",
    ),
];

pub fn add_flag_suggestion(mut error: clap::Error) -> clap::Error {
    let invalid_flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let entry = FLAG_SUGGESTIONS.iter().find(|(flags, _)| flags.contains(&&invalid_flag[..]));
    if let Some((_, suggestion)) = entry.filter(|_| error.kind() == ErrorKind::UnknownArgument) {
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![(*suggestion).into()]));
    }
    error
}

/// Fails with a suggestion if `path` does not exist and looks like `-`, an ast-grep subcommand or a language name.
pub fn check_path_argument(path: &Path) -> Result<(), Diagnostic> {
    let argument = path.to_str().unwrap_or_default();
    let suggestion = match argument {
        "-" => "--stdin reads code from standard input, and --files-from - reads file names",
        "run" => "a search needs no command: ast-find -p CODE [PATH...]",
        _ if argument.len() < 12 && !argument.starts_with('.') && parse_languages(&[argument]).is_ok() => {
            "--lang selects a language; -l lists the files that match"
        }
        _ => return Ok(()),
    };
    path.symlink_metadata().map(drop).map_err(|error| Diagnostic::from_read_error(&error, path).with_help(suggestion))
}

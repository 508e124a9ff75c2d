//! The options that several subcommands share.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use ast_find_engine::project::{INPUT_PATH, unquote_git_path};
use ast_find_engine::source::parse_encoding;
use ast_find_engine::{Cache, Code, Diagnostic, Files, Plan, find_closest_match, parse_languages};
use bstr::ByteSlice;
use clap::Args;

use super::{Cli, flag_suggestions};

const ONE_LANGUAGE_MESSAGE: &str = "--stdin requires exactly one language in --lang";

/// The query and the paths to search.
#[derive(Args)]
pub struct QueryArgs {
    /// The query, unless set by --query or -p; then the files and directories [default: .]
    #[arg(value_name = "QUERY|PATH", value_hint = clap::ValueHint::AnyPath)]
    words: Vec<OsString>,
    /// The query
    #[arg(long, short, conflicts_with = "pattern")]
    query: Vec<String>,
    /// Shorthand for pattern("CODE"): $A matches one node, $$$ any number of nodes; repeatable
    #[arg(long, short, value_name = "CODE", allow_hyphen_values = true)]
    pattern: Vec<String>,
}

impl QueryArgs {
    pub fn get_positional_query(&self) -> Option<&OsString> {
        self.words.first().filter(|_| self.query.is_empty() && self.pattern.is_empty())
    }

    pub fn build_plan(&self) -> Result<Plan, Diagnostic> {
        Ok(match (&self.pattern[..], &self.query[..], self.get_positional_query()) {
            (patterns @ [_, ..], ..) => Plan::from_patterns(patterns),
            (_, [query], _) => Plan::parse(query)?,
            (_, [_, _, ..], _) => {
                return Err(Diagnostic::error(Code::BadUsage, "multiple --query values")
                    .with_help("combine them with or(A, B)"));
            }
            (.., Some(query)) => {
                let query = query.to_string_lossy();
                Plan::parse(&query).map_err(|error| add_subcommand_suggestion(error, &query))?
            }
            _ => {
                return Err(Diagnostic::error(Code::BadUsage, "missing query")
                    .with_help("try ast-find 'call(callee=\"get\")' or ast-find -p 'get($A)'"));
            }
        })
    }

    pub fn collect_paths(&self) -> Vec<PathBuf> {
        self.words.iter().skip(self.get_positional_query().iter().len()).map(PathBuf::from).collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub struct FileArgs {
    /// A file or directory to search; repeatable
    #[arg(long, value_name = "PATH")]
    within: Vec<PathBuf>,
    /// Search only these languages: names, aliases or extensions, e.g. ts,js
    #[arg(long, value_name = "LANGS", short_alias = 't', alias = "type")]
    lang: Vec<String>,
    /// Narrow the search to files that match GLOB, or exclude them with a ! prefix; repeatable
    #[arg(long, short, alias = "globs")]
    glob: Vec<String>,
    /// Search the paths listed in FILE, separated by newlines or NULs; - is standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Also search files excluded by .gitignore, .ignore and .rgignore
    #[arg(long)]
    no_ignore: bool,
    /// Follow symbolic links
    #[arg(long, short = 'L')]
    follow: bool,
    /// Report an error for files larger than SIZE
    #[arg(long, value_name = "SIZE", default_value = "64M", value_parser = parse_size)]
    max_filesize: u64,
    /// Report an error for files whose parse needs more memory than SIZE
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = parse_size)]
    max_parse_memory: u64,
    /// The encoding of files without a BOM, e.g. shift_jis or latin1 [default: utf-8]
    #[arg(long, short_alias = 'E', value_name = "LABEL")]
    encoding: Option<String>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// The number of threads; 0 uses one per core
    #[arg(long, short = 'j', value_name = "N", default_value_t = 0)]
    threads: usize,
}

/// The file options of a command that can also read code from standard input.
#[derive(Args)]
#[command(next_help_heading = "Files")]
pub struct InputArgs {
    /// Read code from standard input, in the one language of --lang
    #[arg(long, conflicts_with_all = ["within", "files_from"])]
    pub stdin: bool,
    #[command(flatten)]
    files: FileArgs,
}

/// Adds a subcommand suggestion to `error` if the invalid query looks like a misspelled subcommand name.
fn add_subcommand_suggestion(mut error: Diagnostic, query: &str) -> Diagnostic {
    let command = Cli::build_command();
    if query.bytes().all(|byte| byte.is_ascii_lowercase())
        && let Some(name) = find_closest_match(query, command.get_subcommands().map(clap::Command::get_name))
        && let Some(help) = error.help.first_mut()
    {
        help.text = format!("did you mean `ast-find {name}`? To search, {}", help.text);
    }
    error
}

pub fn parse_size(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text)
}

impl FileArgs {
    pub fn build_files(&self, mut paths: Vec<PathBuf>) -> Result<Files, Diagnostic> {
        paths.extend_from_slice(&self.within);
        paths.iter().try_for_each(|path| flag_suggestions::check_path_argument(path))?;
        if paths.is_empty() && self.files_from.is_none() {
            paths.push(".".into());
        }
        Ok(Files {
            paths,
            files_from: self.files_from.as_deref().map(read_path_list).transpose()?.unwrap_or_default(),
            languages: parse_languages(&self.lang)?,
            globs: self.glob.clone(),
            use_ignore_files: !self.no_ignore,
            follow_links: self.follow,
            max_file_bytes: self.max_filesize,
            max_parse_memory: self.max_parse_memory,
            encoding: self.encoding.as_deref().map(parse_encoding).transpose()?,
            threads: self.threads,
            cache: if self.no_cache { None } else { Cache::from_environment() },
            ..Files::default()
        })
    }
}

impl InputArgs {
    /// With `--stdin`, reads standard input.
    pub fn build_files(&self, paths: Vec<PathBuf>) -> Result<Files, Diagnostic> {
        if self.stdin && paths.is_empty() && self.files.lang.is_empty() {
            return Err(Diagnostic::error(Code::BadUsage, ONE_LANGUAGE_MESSAGE));
        }
        self.build_files_in_any_language(paths)
    }

    /// Like [`InputArgs::build_files`], for a command that can select the language of standard input itself.
    pub fn build_files_in_any_language(&self, paths: Vec<PathBuf>) -> Result<Files, Diagnostic> {
        if !self.stdin {
            return self.files.build_files(paths);
        }
        if let Some(path) = paths.first() {
            return Err(Diagnostic::error(Code::BadUsage, format!("--stdin cannot be used with the path {path:?}")));
        }
        let files = self.files.build_files(Vec::new())?;
        let mut names = files.languages.iter().map(|language| language.name);
        if !names.next().is_none_or(|first| names.all(|name| name == first)) {
            return Err(Diagnostic::error(Code::BadUsage, ONE_LANGUAGE_MESSAGE));
        }
        // One byte past the limit suffices for the loader to report the size.
        let (mut stdin, mut input) = (std::io::stdin().take(files.max_file_bytes.saturating_add(1)), Vec::new());
        stdin.read_to_end(&mut input).map_err(|error| Diagnostic::from_read_error(&error, Path::new(INPUT_PATH)))?;
        Ok(Files { paths: Vec::new(), input: Some(input.into()), cache: None, ..files })
    }
}

/// Reads the entire file at `path`, or standard input if `path` is `-`.
pub fn read_input(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read_result = if path == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read_result.map(|_| bytes).map_err(|error| Diagnostic::from_read_error(&error, path))
}

fn read_path_list(list: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let list = ast_find_engine::Source::decode(read_input(list)?);
    let separator = if list.text().contains(&0) { 0 } else { b'\n' };
    let names = list.text().split(|&byte| byte == separator).filter(|name| !name.trim_ascii().is_empty());
    let to_path = |name: &[u8]| name.to_path().map_or_else(|_| name.to_path_lossy().into_owned(), Path::to_owned);
    let parse_name = |name: &[u8]| match unquote_git_path(name) {
        Some(unquoted) if separator == b'\n' && !to_path(name).exists() => to_path(&unquoted),
        _ => to_path(name),
    };
    Ok(names.map(parse_name).collect())
}

//! The options that select and load files.

use std::path::PathBuf;
use std::sync::Arc;

use ast_find_grammars::Language;
use ast_find_source::{CancellationToken, Encoding};
use ast_find_syntax::DEFAULT_MAX_PARSE_MEMORY;

use crate::cache::Cache;
use crate::resident::ResidentTree;

/// The default of [`Files::max_file_bytes`].
pub const DEFAULT_MAX_FILE_BYTES: u64 = 64 << 20;
/// The path of [`Files::input`] in results and diagnostics.
pub const INPUT_PATH: &str = "<stdin>";
const MAX_THREADS: usize = 256;

/// The files of a request, and how to load them.
#[derive(Clone, Debug)]
pub struct Files {
    /// Files and directories to search. A file listed here bypasses ignore rules and, if exactly one language is
    /// selected, is parsed as that language regardless of its name.
    pub paths: Vec<PathBuf>,
    /// Additional paths from a generated list. Files in an unselected or unrecognized language are skipped.
    pub files_from: Vec<PathBuf>,
    /// The bytes of an additional file that is not on disk. Requires exactly one language in `languages`.
    pub input: Option<Arc<[u8]>>,
    /// The encoding of files without a BOM. If `None`, they are read as UTF-8 and checked for ambiguous bytes.
    pub encoding: Option<&'static Encoding>,
    /// The languages to search. Empty selects all languages.
    pub languages: Vec<&'static Language>,
    /// Glob filters in ripgrep syntax: a `!` prefix excludes. A glob never selects an ignored file.
    pub globs: Vec<String>,
    /// Whether `.gitignore`, `.ignore` and `.rgignore` files apply.
    pub use_ignore_files: bool,
    /// Which ignore files apply, and which names the traversal visits.
    pub traversal_rules: TraversalRules,
    /// Whether the traversal follows symbolic links.
    pub follow_links: bool,
    /// Whether the traversal skips, with a warning, directories such as `node_modules` that are not in `paths`.
    pub skip_installed_dependencies: bool,
    /// Whether a traversed source file with binary data causes a warning if it may contain a match.
    pub report_binary_files: bool,
    /// A larger file is an error.
    pub max_file_bytes: u64,
    /// A parse that needs more bytes of memory is an error.
    pub max_parse_memory: u64,
    /// Number of worker threads. 0 selects one thread per core.
    pub threads: usize,
    /// `None` disables caching.
    pub cache: Option<Cache>,
    /// State that the requests of one process share, to skip unchanged directories and files. A file is skipped only if
    /// it has been in `cache`. Not used with `follow_links`, or without `use_ignore_files`.
    pub resident_tree: Option<Arc<ResidentTree>>,
    /// Ends the run early. Also triggered when the event receiver returns `ControlFlow::Break`.
    pub cancellation: CancellationToken,
}

/// The conventions of a traversal, in which a search and a scan of ast-grep's rules differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TraversalRules {
    /// Whether `.rgignore` applies.
    pub uses_rgignore: bool,
    /// Whether `.ignore` applies.
    pub uses_ignore: bool,
    /// Whether `.gitignore` applies.
    pub uses_gitignore: bool,
    /// Whether `.git/info/exclude` applies.
    pub uses_git_exclude: bool,
    /// Whether Git's global ignore file applies.
    pub uses_git_global: bool,
    /// Whether the ignore files above a search path apply.
    pub uses_parent_files: bool,
    /// Whether `.gitignore` applies only inside a repository.
    pub requires_repository: bool,
    /// Whether a directory whose name starts with a dot is skipped, unless a `!` pattern selects it.
    pub skips_hidden_directories: bool,
    /// Whether files are visited whatever their name and language.
    pub visits_all_names: bool,
    /// Whether a symbolic link to a file inside the search path is visited, in addition to its target.
    pub visits_file_links: bool,
}

impl TraversalRules {
    /// The conventions of a search.
    pub const SEARCH: TraversalRules = TraversalRules {
        uses_rgignore: true,
        uses_ignore: true,
        uses_gitignore: true,
        uses_git_exclude: true,
        uses_git_global: true,
        uses_parent_files: true,
        requires_repository: false,
        skips_hidden_directories: false,
        visits_all_names: false,
        visits_file_links: false,
    };
}

impl Default for Files {
    /// Selects the working directory, with caching disabled.
    fn default() -> Files {
        Files {
            paths: vec![PathBuf::from(".")],
            files_from: Vec::new(),
            input: None,
            encoding: None,
            languages: Vec::new(),
            globs: Vec::new(),
            use_ignore_files: true,
            traversal_rules: TraversalRules::SEARCH,
            follow_links: false,
            skip_installed_dependencies: false,
            report_binary_files: false,
            max_file_bytes: DEFAULT_MAX_FILE_BYTES,
            max_parse_memory: DEFAULT_MAX_PARSE_MEMORY,
            threads: 0,
            cache: None,
            resident_tree: None,
            cancellation: CancellationToken::default(),
        }
    }
}

impl Files {
    /// Returns the number of worker threads.
    pub fn resolve_thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            requested => requested.min(MAX_THREADS),
        }
    }

    /// Returns whether code in `language` is searched.
    pub fn is_language_selected(&self, language: &Language) -> bool {
        self.languages.is_empty()
            || self.languages.contains(&language)
            || language
                .detection
                .ambiguous_with
                .is_some_and(|(ambiguous_language, _)| self.languages.contains(&ambiguous_language))
    }

    /// Returns whether files in `language` must be read. Includes host languages whose embedded scripts are selected.
    pub(crate) fn should_open_language(&self, language: &Language) -> bool {
        self.is_language_selected(language)
            || language
                .parsing
                .embedding
                .is_some_and(|embedding| self.languages.iter().any(|requested| embedding.can_contain(requested)))
    }
}

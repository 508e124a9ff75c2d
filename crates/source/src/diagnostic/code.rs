//! The stable codes of all warnings and errors.

macro_rules! define_codes {
    ($($(#[$documentation:meta])* $variant:ident = $name:literal,)*) => {
        /// The cause of a [`Diagnostic`](crate::Diagnostic). [`Code::name`] is part of the documented output format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$documentation])* $variant,)*
        }

        impl Code {
            /// Returns the name used in output records, such as `not_found`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

define_codes! {
    // Requests
    /// An option or argument is invalid.
    BadUsage = "bad_usage",
    /// The query text is invalid.
    BadQuery = "bad_query",
    /// A pattern parses in none of the searched languages.
    BadPattern = "bad_pattern",
    /// A template uses a variable that the query does not bind.
    BadTemplate = "bad_template",
    /// A rule, a rule test or a snapshot is invalid.
    BadRule = "bad_rule",
    /// The configuration of a rule project is missing or invalid.
    BadConfig = "bad_config",
    /// A baseline file is invalid, or has an unknown version.
    BadBaseline = "bad_baseline",
    /// A regex in the query was escaped twice.
    DoubledBackslashes = "doubled_backslashes",
    /// A likely cause of an empty result.
    Hint = "hint",
    /// The request was cancelled.
    Interrupted = "interrupted",
    /// A panic occurred.
    InternalError = "internal_error",

    // File selection and reading
    /// The path does not exist.
    NotFound = "not_found",
    /// The path exists but cannot be read.
    Unreadable = "unreadable",
    /// The path is not a regular file.
    NotAFile = "not_a_file",
    /// The file exceeds the size limit.
    FileTooLarge = "file_too_large",
    /// The file contains binary data.
    BinaryFile = "binary_file",
    /// The file cannot be decoded as text.
    NotText = "not_text",
    /// The file's matches depend on its encoding, which is unknown or wrong.
    AmbiguousEncoding = "ambiguous_encoding",
    /// The meaning of some code does not follow from its syntax, so a match may be missing or wrong.
    AmbiguousSyntax = "ambiguous_syntax",
    /// The directory holds installed dependencies, which are not changed.
    InstalledDependency = "installed_dependency",
    /// The file's language cannot be detected.
    UnknownLanguage = "unknown_language",
    /// The file's language is not selected.
    OtherLanguage = "other_language",
    /// A symbolic link leads outside the searched directory.
    LinkNotFollowed = "link_not_followed",
    /// A symbolic link leads to an ancestor directory.
    LinkLoop = "link_loop",
    /// An ignore file has an invalid line.
    BadIgnoreFile = "bad_ignore_file",
    /// A package manifest cannot be read.
    BadManifest = "bad_manifest",
    /// The cache directory cannot be used.
    CacheUnusable = "cache_unusable",

    // Parsing
    /// Code has a syntax error, or would have one after a change.
    SyntaxError = "syntax_error",
    /// Parsing exceeded its time limit.
    ParseTimeLimit = "parse_time_limit",
    /// Parsing exceeded its memory limit.
    ParseMemoryLimit = "parse_memory_limit",
    /// Matching a pattern exceeded its step limit.
    MatchLimit = "match_limit",
    /// Nesting exceeds the grammar's maximum depth.
    TooDeeplyNested = "too_deeply_nested",

    // Resolution
    /// Uses of a name may refer to the requested symbol, but could not be resolved.
    UnresolvedUses = "unresolved_uses",
    /// A predicate needs resolution, which the language of the searched code lacks.
    NoResolution = "no_resolution",

    // Dependency audits
    /// A manifest is of an unsupported kind, or its requirements are computed.
    NotAudited = "not_audited",
    /// The module of an import is computed at run time.
    ComputedImport = "computed_import",

    // Output
    /// The output was truncated to a number of matches.
    MaxResults = "max_results",
    /// The output was truncated to a number of characters.
    MaxChars = "max_chars",
    /// The output cannot be written.
    WriteFailed = "write_failed",

    // Rewrites
    /// The template would drop code that the query does not capture.
    DropsCode = "drops_code",
    /// The template would drop a comment.
    DropsComment = "drops_comment",
    /// The template uses a capture that the match lacks.
    MissingCapture = "missing_capture",
    /// The replacement would change the structure or meaning of code.
    ChangesStructure = "changes_structure",
    /// The template would evaluate a capture with a side effect more than once.
    DuplicatesSideEffect = "duplicates_side_effect",
    /// The rewritten file would exceed the growth limit.
    ResultTooLarge = "result_too_large",
    /// A match partially overlaps an earlier match.
    OverlappingMatch = "overlapping_match",
    /// The imports of the file cannot be edited, or the statement to add is in another language.
    UnsupportedImport = "unsupported_import",
    /// A new name would be captured by another declaration, or would capture the uses of one.
    NameConflict = "name_conflict",

    // Renames

    /// The symbol matches more than one declaration.
    AmbiguousSymbol = "ambiguous_symbol",
    /// Code outside the project may depend on the name.
    ExternalName = "external_name",
    /// A file that must change is not selected.
    UnselectedFile = "unselected_file",
    /// The name also occurs in strings or comments.
    TextOccurrences = "text_occurrences",

    // Patches
    /// The patch is not in the expected format.
    MalformedPatch = "malformed_patch",
    /// The patch ends inside a block.
    TruncatedPatch = "truncated_patch",
    /// The patch has more than one interpretation.
    AmbiguousPatch = "ambiguous_patch",
    /// A block has no file path.
    MissingPath = "missing_path",
    /// The file that a block modifies does not exist.
    FileNotFound = "file_not_found",
    /// The file that a block creates already exists.
    FileExists = "file_exists",
    /// A block's SEARCH text is not in the file.
    NoMatch = "no_match",
    /// A block's SEARCH text matches only part of a token.
    SplitsToken = "splits_token",
    /// A block's SEARCH text occurs more than once.
    AmbiguousMatch = "ambiguous_match",
    /// Two edits overlap.
    Overlap = "overlap",
    /// The patch would not change the file.
    NoChange = "no_change",
    /// A block replaces code with a placeholder such as `// ...`.
    ElidedCode = "elided_code",
    /// The new text cannot be represented in the file's encoding.
    Encoding = "encoding",

    // Writing
    /// The file changed after it was read.
    Stale = "stale",
    /// The file is read-only.
    ReadOnly = "read_only",
    /// The path resolves outside the root directory.
    OutsideRoot = "outside_root",
    /// Two paths with different changes resolve to one file.
    SameFile = "same_file",
    /// Another process holds the file's lock.
    Locked = "locked",
    /// The operating system denied access.
    PermissionDenied = "permission_denied",
    /// The device is full, or a quota is exceeded.
    DiskFull = "disk_full",
    /// Another I/O error occurred.
    Io = "io",
    /// A write failed, and some files could not be restored.
    PartlyWritten = "partly_written",
}

impl Code {
    /// Returns whether the code means that the request itself is invalid, regardless of any file.
    pub fn is_bad_request(self) -> bool {
        matches!(
            self,
            Code::BadUsage
                | Code::BadQuery
                | Code::BadPattern
                | Code::BadTemplate
                | Code::BadRule
                | Code::BadConfig
                | Code::BadBaseline
        )
    }
}

//! The schema of an entry in the language table.

use tree_sitter_language::LanguageFn;

use crate::{LexicalRules, PatternSyntax, Repair};

/// An entry in the language table.
pub struct Language {
    /// The language name in output records. Dialects with separate grammars share one name.
    pub name: &'static str,
    /// The dialect name, unique in the table.
    pub dialect: &'static str,
    /// The tree-sitter grammar, or `None` for a format in which only `<script>` blocks are searched.
    pub grammar: Option<LanguageFn>,
    /// Directories under `queries/`. If two rules match the same node, the earlier rule takes precedence.
    pub queries: &'static [&'static str],
    pub adapter: Adapter,
    pub detection: Detection,
    pub parsing: Parsing,
    pub modules: ModuleSystem,
    pub names: NameSyntax,
    pub prefilter: PrefilterTokens,
    pub tests: TestConventions,
    pub patterns: PatternSyntax,
}

/// How a file or a user-supplied name is recognized as this language.
pub struct Detection {
    /// Alternative names for `--lang`, which also accepts extensions.
    pub aliases: &'static [&'static str],
    /// File extensions, in lowercase.
    pub extensions: &'static [&'static str],
    /// Complete file names, in lowercase.
    pub file_names: &'static [&'static str],
    /// Interpreter names in a shebang line, without a version suffix.
    pub interpreters: &'static [&'static str],
    /// Another language that uses the same file names, and a regex that matches content specific to that language.
    pub ambiguous_with: Option<(&'static Language, &'static str)>,
}

impl Detection {
    pub(crate) const DEFAULT: Detection =
        Detection { aliases: &[], extensions: &[], file_names: &[], interpreters: &[], ambiguous_with: None };
}

/// The syntax that delimits embedded code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Embedding {
    Html,
    Vue,
    Svelte,
    /// A Jupyter notebook, whose code cells are in this language.
    Notebook(&'static Language),
}

impl Embedding {
    /// Returns whether the embedded code can be in `language`.
    pub fn can_contain(self, language: &Language) -> bool {
        match self {
            Embedding::Notebook(kernel) => kernel == language,
            _ => language.is_script_language() || language.is_style_language(),
        }
    }
}

/// How the text of a file is prepared for the grammar.
pub struct Parsing {
    /// How the file contains code in another language, which is searched as that language.
    pub embedding: Option<Embedding>,
    /// Repairs for valid code that the grammar rejects. Applied near a syntax error, before the text is parsed again.
    pub repairs: &'static [Repair],
    /// Repairs for valid code that is misparsed without an error. Applied before every parse.
    pub preparse_rewrites: &'static [Repair],
    /// Lexical rules that enable folding, which omits irrelevant bodies from a parse.
    pub lexical_rules: Option<LexicalRules>,
    /// The grammar of ast-grep's rules, if it differs from [`Language::grammar`].
    pub rule_grammar: Option<LanguageFn>,
}

impl Parsing {
    pub(crate) const DEFAULT: Parsing =
        Parsing { embedding: None, repairs: &[], preparse_rewrites: &[], lexical_rules: None, rule_grammar: None };
}

/// A set of rules for resolving names across files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolver {
    Ecma,
    Go,
    Java,
    Python,
    Rust,
}

/// How imports refer to modules and packages.
pub struct ModuleSystem {
    /// The package ecosystem whose rules determine an import's package and origin.
    pub ecosystem: Option<Ecosystem>,
    /// The rules that resolve names across files, if the language has them.
    pub resolver: Option<Resolver>,
    /// A module prefix that does not affect resolution, such as `node:`. A `target` matches with or without the prefix.
    pub optional_module_prefix: &'static str,
    /// The module whose names are implicitly imported into every file.
    pub prelude: Option<&'static str>,
    /// Whether the files of a directory form one module, whose names other directories must qualify.
    pub module_is_directory: bool,
    /// Whether a file can have an export that each importer names as it likes.
    pub has_default_exports: bool,
    /// The file name suffixes of the files that only a type checker reads.
    pub declaration_suffixes: &'static [&'static str],
}

impl ModuleSystem {
    pub(crate) const DEFAULT: ModuleSystem = ModuleSystem {
        ecosystem: None,
        resolver: None,
        optional_module_prefix: "",
        prelude: None,
        module_is_directory: false,
        has_default_exports: false,
        declaration_suffixes: &[],
    };
}

/// How names are qualified and compared.
pub struct NameSyntax {
    /// The separator between a module and a member in a qualified name.
    pub separator: &'static str,
    /// Whether a method call requires an explicit receiver, so an unqualified name never calls a method.
    pub methods_need_receiver: bool,
    /// The name of a constructor, if it differs from the name of its class.
    pub constructor_name: Option<&'static str>,
    /// Node kinds whose names are case-insensitive. If non-empty, keywords and the names of calls and definitions,
    /// except data definitions, are case-insensitive too. Such a language has no `lexical_rules`.
    pub case_insensitive_kinds: &'static [&'static str],
}

impl NameSyntax {
    pub(crate) const DEFAULT: NameSyntax = NameSyntax {
        separator: ".",
        methods_need_receiver: false,
        constructor_name: None,
        case_insensitive_kinds: &[],
    };
}

/// Tokens without which a file cannot contain an import or a call.
pub struct PrefilterTokens {
    /// Every import contains one of these keywords. Empty if no such list exists.
    pub import_keywords: &'static [&'static str],
    /// Every call that loads a module contains one of these names or of `import_keywords`, unless its callee is an
    /// alias of such a name.
    pub loader_names: &'static [&'static str],
    /// The keyword of an import that provides the types of packages that it does not name, or an empty string.
    pub module_import_keyword: &'static str,
    /// Every import in a comment contains one of these substrings.
    pub comment_import_tokens: &'static [&'static str],
    /// Every call contains one of these tokens. Empty if no such list exists.
    pub call_tokens: &'static [&'static str],
    /// The keywords of the declarations on which the origin of an import depends. Folding retains those declarations.
    pub declaration_keywords: &'static [&'static str],
    /// Like `declaration_keywords`, for declarations that matter only if a path starts with the name after the keyword.
    pub root_keywords: &'static [&'static str],
}

impl PrefilterTokens {
    pub(crate) const DEFAULT: PrefilterTokens = PrefilterTokens {
        import_keywords: &[],
        loader_names: &[],
        module_import_keyword: "",
        comment_import_tokens: &[],
        call_tokens: &[],
        declaration_keywords: &[],
        root_keywords: &[],
    };
}

/// Regexes that identify test code. An empty regex matches nothing.
pub struct TestConventions {
    /// Matched against the project-relative path, with `/` as the separator.
    pub paths: &'static str,
    /// Matched against each decorator of an enclosing definition, without its sigils.
    pub decorators: &'static str,
    /// A regex for the start of a file or of a definition's body. A match classifies the whole file or body as test
    /// code.
    pub prologue: &'static str,
}

impl TestConventions {
    pub(crate) const DEFAULT: TestConventions =
        TestConventions { paths: r"(?i)(^|/)tests?/", decorators: "", prologue: "" };
}

/// A package ecosystem. Languages of one ecosystem can import each other, except in `Path`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ecosystem {
    C,
    Cargo,
    Dotnet,
    Elixir,
    Go,
    Haskell,
    Jvm,
    Lua,
    Npm,
    /// Imports are file paths or URLs, and there are no packages.
    Path,
    Php,
    Python,
    Ruby,
    Solidity,
    Swift,
}

/// Selects language-specific code for behavior that a query file cannot express. Only the `get_adapter` functions of
/// the `syntax` and `semantic` crates match on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adapter {
    None,
    Bash,
    C,
    Cpp,
    CSharp,
    Ecma,
    Elixir,
    Go,
    Java,
    Kotlin,
    Php,
    Python,
    Rust,
    Scala,
}

impl Language {
    /// Returns a table entry with default values.
    pub(crate) const fn new(name: &'static str, grammar: Option<LanguageFn>) -> Language {
        Language {
            name,
            dialect: name,
            grammar,
            queries: &[],
            adapter: Adapter::None,
            detection: Detection::DEFAULT,
            parsing: Parsing::DEFAULT,
            modules: ModuleSystem::DEFAULT,
            names: NameSyntax::DEFAULT,
            prefilter: PrefilterTokens::DEFAULT,
            tests: TestConventions::DEFAULT,
            patterns: PatternSyntax::DEFAULT,
        }
    }

    /// Returns the directories of all query files. A language without facts has only a `changes.scm`, under its name.
    pub fn list_query_directories(&self) -> &[&'static str] {
        if self.queries.is_empty() { std::slice::from_ref(&self.name) } else { self.queries }
    }

    pub fn is_case_insensitive(&self) -> bool {
        !self.names.case_insensitive_kinds.is_empty()
    }

    /// Returns whether this language can be embedded in a `<script>` block.
    pub fn is_script_language(&self) -> bool {
        self.modules.ecosystem == Some(Ecosystem::Npm)
    }

    /// Returns whether this is the language of a `<style>` element.
    pub fn is_style_language(&self) -> bool {
        self.detection.extensions.contains(&"css")
    }

    /// Returns whether code in this language can import definitions written in `other`.
    pub fn can_import(&self, other: &Language) -> bool {
        let ecosystem = self.modules.ecosystem;
        self == other || (ecosystem == other.modules.ecosystem && !matches!(ecosystem, None | Some(Ecosystem::Path)))
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Language {}

impl std::fmt::Debug for Language {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.dialect)
    }
}

//! For each predicate that tests what a name resolves to: the names under which it can match, and the uses for which it
//! had no answer.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ast_find_grammars::Language;
use ast_find_query::{Field, Kind, Needle, Predicate, SymbolLookup, Value};
use ast_find_resolve::{DEFAULT_EXPORT_NAME, Definition, Resolver, Spelling};
use ast_find_source::{Code, Diagnostic, RequestOption};
use itertools::Itertools;

use super::needles::NeedleSet;

/// The lookups of one search. Empty for a plan that is not bound to a project.
#[derive(Default)]
pub(super) struct Lookups(pub Vec<Lookup>);

pub(super) struct Lookup {
    pub source: SymbolLookup,
    /// The canonical path and the line of an exact `definition` value.
    location: Option<(PathBuf, u32)>,
    /// `None` if any name can match.
    pub names: Option<Names>,
    /// The names whose unresolved uses are reported.
    reported_names: Option<Value>,
    unanswered: Mutex<Unanswered>,
}

/// The declared names that a lookup can match, and their aliases.
pub(super) struct Names {
    /// Each file with a match contains one of these.
    pub in_file: NeedleSet,
    /// The names that other files could use. Those that another file does use are also in `in_file`.
    pub exported: NeedleSet,
    /// The name of each match contains one of these. Includes the aliases that other files cannot see.
    pub in_name: NeedleSet,
    /// The languages in which any name can match, because each importer of a default export chooses its name.
    pub unbounded_languages: Vec<&'static Language>,
    /// Whether the aliases were collected.
    pub has_aliases: bool,
}

#[derive(Default)]
struct Unanswered {
    /// The offsets of unresolved uses in each file. A query can test one node repeatedly.
    uses: BTreeMap<PathBuf, BTreeSet<u32>>,
    unsupported_languages: BTreeSet<&'static str>,
}

impl Lookups {
    /// Returns the lookup for `predicate` on nodes of `kind` in `language`.
    pub fn find_lookup(&self, kind: Kind, predicate: &Predicate, language: &Language) -> Option<&Lookup> {
        if predicate.field == Field::Target && language.modules.resolver.is_none() {
            return None;
        }
        self.0.iter().find(|lookup| lookup.source.kind == kind && lookup.source.predicate == *predicate)
    }
}

impl Names {
    fn new(needles: Vec<Needle>) -> Names {
        let [in_file, exported, in_name] = [needles.clone(), needles.clone(), needles].map(NeedleSet::new);
        Names { in_file, exported, in_name, unbounded_languages: Vec::new(), has_aliases: false }
    }

    /// Adds `spellings` to `in_name`. Returns the needles of those that other files may use, and that are new.
    pub fn add_spellings(&mut self, spellings: &[Spelling]) -> Vec<Needle> {
        let (mut in_name, mut added) = (self.in_name.needles.clone(), Vec::new());
        for Spelling { name, is_exported } in spellings {
            // A name without a word, such as `$`, is searched for as a substring.
            let needle = Needle::split_words(name, true, true).pop().unwrap_or_else(|| Needle::from_substring(name));
            if *is_exported && !self.exported.needles.contains(&needle) && !added.contains(&needle) {
                added.push(needle.clone());
            }
            in_name.push(needle);
        }
        self.exported = NeedleSet::new([&self.exported.needles[..], &added].concat());
        self.in_name = NeedleSet::new(in_name);
        added
    }

    fn is_complete_for(&self, language: &Language) -> bool {
        let Some(resolver) = language.modules.resolver else { return true };
        let has_default_exports = language.modules.has_default_exports;
        // The symbol of such a module ends with the extension of its file, which an importer need not spell.
        let may_be_module_or_default = || {
            let mut endings = language.detection.extensions.iter().chain([&DEFAULT_EXPORT_NAME]);
            endings.any(|ending| self.in_file.is_in(ending.as_bytes()))
        };
        self.has_aliases
            && self.unbounded_languages.iter().all(|unbounded| unbounded.modules.resolver != Some(resolver))
            && !(has_default_exports && may_be_module_or_default())
    }
}

/// Parses `PATH:LINE`. The directory of the result is canonical.
fn parse_location(text: &str) -> Option<(PathBuf, u32)> {
    let (path, line) = text.rsplit_once(':')?;
    let path = Path::new(".").join(path);
    Some((path.parent()?.canonicalize().ok()?.join(path.file_name()?), line.parse().ok()?))
}

fn build_name_regex(needles: &[Needle]) -> Option<Value> {
    let format_needle = |needle: &Needle| format!("{}{}", if needle.starts_word { r"\b" } else { "" }, needle.text);
    Value::from_regex(&format!("({})$", needles.iter().map(format_needle).unique().join("|")), "").ok()
}

impl Lookup {
    pub fn new(source: &SymbolLookup, resolver: &Resolver) -> Lookup {
        let (Predicate { field, value, .. }, source) = (&source.predicate, source.clone());
        if *field == Field::Definition {
            let location = value.as_exact().and_then(parse_location);
            let (names, reported_names) = Lookup::read_declared_names(source.kind, location.as_ref(), resolver);
            return Lookup { source, location, names, reported_names, unanswered: Mutex::default() };
        }
        let needles = value.extract_last_segment_needles();
        let reported_names = match value.get_last_segment() {
            _ if *field != Field::Symbol || source.kind == Kind::Def => None,
            Some(name) => Some(Value::from_exact(name)),
            None => needles.as_deref().and_then(build_name_regex),
        };
        Lookup { source, location: None, names: needles.map(Names::new), reported_names, unanswered: Mutex::default() }
    }

    /// Returns the values of `names` and `reported_names` for the declarations at `location`.
    fn read_declared_names(
        kind: Kind,
        location: Option<&(PathBuf, u32)>,
        resolver: &Resolver,
    ) -> (Option<Names>, Option<Value>) {
        let Some((path, line)) = location else { return (None, None) };
        let spellings = resolver.load_file(path).map(|file| resolver.collect_declared_names(file, *line));
        let (spellings, mut names) = (spellings.unwrap_or_default(), Names::new(Vec::new()));
        let needles = names.add_spellings(&spellings);
        names.in_file = NeedleSet::new(needles.clone());
        let exported = spellings.iter().filter(|spelling| spelling.is_exported).map(|spelling| &spelling.name);
        let reported_names = match exported.unique().at_most_one() {
            Ok(name) => name.map(Value::from_exact),
            Err(_) => build_name_regex(&needles),
        };
        // Line 1 is also the definition of the module. The lines of a notebook count within each cell.
        let language = ast_find_grammars::detect_by_file_name(path.file_name().unwrap_or_default().as_encoded_bytes());
        let is_unbounded = needles.is_empty()
            || (kind == Kind::Ref && *line == 1)
            || language.is_some_and(|language| language.parsing.embedding.is_some());
        ((!is_unbounded).then_some(names), reported_names)
    }

    fn get_complete_names(&self, language: &Language) -> Option<&Names> {
        self.names.as_ref().filter(|names| names.is_complete_for(language))
    }

    /// Returns needles of which each file in `language` with a match contains one.
    pub fn get_file_needles(&self, language: &Language) -> Option<&NeedleSet> {
        self.get_complete_names(language).map(|names| &names.in_file)
    }

    /// Returns needles of which the name of each match in `language` contains one.
    pub fn get_name_needles(&self, language: &Language) -> Option<&NeedleSet> {
        self.get_complete_names(language).map(|names| &names.in_name)
    }

    pub fn is_located_at(&self, definition: Definition<'_>) -> bool {
        self.location.as_ref().is_some_and(|(path, line)| *line == definition.line && path == definition.path)
    }

    pub fn is_reported_name(&self, name: &[u8]) -> bool {
        self.reported_names.as_ref().is_some_and(|names| names.matches(&String::from_utf8_lossy(name)))
    }

    pub fn record_unresolved_use(&self, path: &Path, offset: u32) {
        let mut unanswered = self.unanswered.lock().unwrap_or_else(PoisonError::into_inner);
        unanswered.uses.entry(path.to_owned()).or_default().insert(offset);
    }

    pub fn record_unsupported_language(&self, language: &'static Language) {
        self.unanswered.lock().unwrap_or_else(PoisonError::into_inner).unsupported_languages.insert(language.name);
    }

    /// Returns the warnings for what was recorded since the last call.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        let Unanswered { uses, unsupported_languages } =
            std::mem::take(&mut *self.unanswered.lock().unwrap_or_else(PoisonError::into_inner));
        let SymbolLookup { kind, predicate: Predicate { field, value, .. }, surrounding_text: [before, after] } =
            &self.source;
        let mut warnings = Vec::new();
        if *field == Field::Definition && value.as_exact().is_some() && !self.has_existing_location() {
            let message = format!("`definition` value {value} is not PATH:LINE of an existing file");
            let help = "PATH is absolute or relative to the working directory";
            warnings.push(Diagnostic::warning(Code::NotFound, message).with_help(help));
        }
        if !unsupported_languages.is_empty() {
            let (field, languages) = (field.name(), unsupported_languages.iter().join(", "));
            let message = format!("`{field}` has no value in {languages}: names in that code are not resolved");
            let warning = Diagnostic::warning(Code::NoResolution, message)
                .with_help("search that code by `callee`, `name` or `target`")
                .with_option_help(RequestOption::Languages, "or exclude it");
            warnings.push(warning);
        }
        if let (Some(names), count @ 1..) = (&self.reported_names, uses.values().map(BTreeSet::len).sum::<usize>()) {
            let (name_field, noun) = if *kind == Kind::Call { ("callee", "call") } else { ("name", "reference") };
            let plural = if count == 1 { "" } else { "s" };
            let message =
                format!("{count} {noun}{plural} named {names} could not be resolved, and may refer to {value}");
            let help = format!("list them with {before}{name_field}={names}, resolution=\"unknown\"{after}");
            warnings.push(Diagnostic::warning(Code::UnresolvedUses, message).with_help(help));
        }
        warnings
    }

    fn has_existing_location(&self) -> bool {
        let is_input = |path: &Path| path.ends_with(ast_find_project::INPUT_PATH);
        self.location.as_ref().is_some_and(|(path, _)| path.is_file() || is_input(path))
    }
}

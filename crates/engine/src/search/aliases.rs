//! Finds every name under which the project can spell a symbol, so that a search skips only files without any of them.
//!
//! An alias is declared in a file that contains an earlier name. Each round therefore examines the files that contain a
//! name from the previous round, until no new name is visible to other files.

use std::sync::{Mutex, PoisonError};

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_project::{Document, Files, LoadPlan};
use ast_find_query::{Field, Needle, Plan};
use ast_find_resolve::{
    AliasHint, Binding, DEFAULT_EXPORT_NAME, Resolver, Spelling, classify_occurrence, select_possible_imports,
};
use ast_find_semantic::Demand;

use super::lookups::{Lookup, Lookups};
use super::needles::NeedleSet;
use super::request::{Coverage, Request, ResolverFile};

/// For up to this many files, resolving all of their names is cheaper than reading the project.
const MAX_UNFILTERED_FILES: usize = 8;
/// A longer chain of aliases makes the search resolve every name.
const MAX_ROUNDS: usize = 8;

/// Selects the files that can declare an alias of one of `needles`.
struct AliasLoadPlan<'a> {
    needles: &'a NeedleSet,
    languages: &'a [&'static Language],
}

impl LoadPlan for AliasLoadPlan<'_> {
    fn may_need_file(&self, language: &'static Language, word_filter: Option<&[u8]>) -> bool {
        self.languages.contains(&language) && word_filter.is_none_or(|filter| self.needles.is_possibly_in(filter))
    }

    fn select_demand(&self, language: &'static Language, code: &[u8]) -> Option<Demand<'_>> {
        (self.may_need_file(language, None) && self.needles.is_in(code)).then_some(Demand::Outline)
    }

    fn needs_tree(&self) -> bool {
        false
    }

    fn retains_source_bytes(&self) -> bool {
        false
    }
}

/// Creates the lookups of `plan`. Unless `is_optimized` is set, they resolve every name.
pub(super) fn build_lookups(plan: &Plan, request: &Request, is_optimized: bool) -> Lookups {
    let resolver = request.acquire_resolver(Coverage::Complete);
    let mut lookups: Vec<_> = plan.lookups.iter().map(|source| Lookup::new(source, &resolver)).collect();
    let declared_names: Option<Vec<_>> =
        lookups.iter().map(|it| Some(&it.names.as_ref()?.in_file.needles[..])).collect();
    declared_names.into_iter().for_each(|needles| request.set_declared_names(needles.concat()));
    if is_optimized && !has_few_files(request.project.files()) {
        let has_aliases =
            |lookup: &&mut Lookup| lookup.names.is_some() && lookup.source.predicate.field != Field::Extends;
        collect_aliases(&mut lookups.iter_mut().filter(has_aliases).collect::<Vec<_>>(), request);
    }
    Lookups(lookups)
}

fn has_few_files(files: &Files) -> bool {
    files.paths.len() + files.files_from.len() <= MAX_UNFILTERED_FILES
        && files.paths.iter().chain(&files.files_from).all(|path| !path.is_dir())
}

/// Returns the languages whose files can declare a name for the selected code.
fn list_related_languages(files: &Files) -> Vec<&'static Language> {
    let is_selected = |language: &&&Language| files.is_language_selected(language);
    // A selected host language can embed code in any other.
    let has_host = LANGUAGES.iter().filter(is_selected).any(|language| language.parsing.embedding.is_some());
    let resolvers: Vec<_> = LANGUAGES.iter().filter(is_selected).map(|language| language.modules.resolver).collect();
    let is_related = |language: &&Language| {
        language.modules.resolver.is_some() && (has_host || resolvers.contains(&language.modules.resolver))
    };
    LANGUAGES.iter().copied().filter(is_related).collect()
}

/// What one round finds for one lookup.
#[derive(Default)]
struct Findings {
    aliases: Vec<(&'static Language, Spelling)>,
    /// Whether a file without any name of `Names::in_file` may use a name of this round.
    is_imported: bool,
}

fn collect_aliases(lookups: &mut [&mut Lookup], request: &Request) {
    let languages = list_related_languages(request.project.files());
    let get_declared_names = |lookup: &&mut Lookup| lookup.names.as_ref().map(|names| names.in_file.needles.clone());
    let mut pending: Vec<Vec<Needle>> = lookups.iter().map(|it| get_declared_names(it).unwrap_or_default()).collect();
    for round_index in 0..MAX_ROUNDS {
        let needles = NeedleSet::new(pending.concat());
        if needles.needles.is_empty() || languages.is_empty() {
            lookups.iter_mut().flat_map(|lookup| &mut lookup.names).for_each(|names| names.has_aliases = true);
            return;
        }
        let rounds: Vec<_> = std::iter::zip(&*lookups, &pending)
            .map(|(lookup, needles)| Round {
                lookup,
                request,
                needles: NeedleSet::new(needles.clone()),
                is_first: round_index == 0,
                findings: Mutex::default(),
            })
            .collect();
        let plan = AliasLoadPlan { needles: &needles, languages: &languages };
        request
            .project
            .visit_project_files(&plan, |document| rounds.iter().for_each(|round| round.examine_file(document)));
        let findings: Vec<_> =
            rounds.into_iter().map(|it| it.findings.into_inner().unwrap_or_else(PoisonError::into_inner)).collect();
        for ((lookup, needles), Findings { aliases, is_imported }) in lookups.iter_mut().zip(&mut pending).zip(findings)
        {
            let (Some(names), mut spellings) = (&mut lookup.names, Vec::new()) else { continue };
            if is_imported {
                names.in_file = NeedleSet::new([&names.in_file.needles[..], needles].concat());
            }
            for (language, alias) in aliases {
                if alias.name == DEFAULT_EXPORT_NAME && language.modules.has_default_exports {
                    names.unbounded_languages.push(language);
                } else {
                    spellings.push(alias);
                }
            }
            *needles = names.add_spellings(&spellings);
        }
    }
}

/// The search for the aliases of `needles`, which are the declared names of `lookup` or aliases from the previous round.
struct Round<'a> {
    lookup: &'a Lookup,
    request: &'a Request,
    needles: NeedleSet,
    is_first: bool,
    findings: Mutex<Findings>,
}

impl Round<'_> {
    fn examine_file(&self, document: &Document) {
        let (language, text) = (document.parsed_sources()[0].language, document.source().text());
        let (offsets, mut aliases, mut is_undetermined) = (self.needles.find_offsets(text), Vec::new(), false);
        let is_selected = self.lookup.names.as_ref().is_some_and(|names| names.in_file.is_in(text));
        let possible_imports =
            if is_selected { None } else { select_possible_imports(language, text, offsets.clone()) };
        // The file has no earlier name and imports no name of this round, so its names are unrelated.
        if offsets.is_empty() || possible_imports.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        for &offset in &offsets {
            match classify_occurrence(language, text, offset as usize) {
                AliasHint::Declares(name) => {
                    aliases.push(Spelling { name: String::from_utf8_lossy(name).into(), is_exported: true })
                }
                hint => is_undetermined |= hint == AliasHint::Undetermined,
            }
        }
        if is_undetermined {
            // Only the names of the first round are anchors.
            aliases.extend(
                self.resolve_aliases(document, if self.is_first { Coverage::Anchored } else { Coverage::Complete }),
            );
        }
        let is_imported = !is_selected && possible_imports.is_none_or(|offsets| self.imports_name(document, &offsets));
        let mut findings = self.findings.lock().unwrap_or_else(PoisonError::into_inner);
        findings.aliases.extend(aliases.into_iter().map(|alias| (language, alias)));
        findings.is_imported |= is_imported;
    }

    fn imports_name(&self, document: &Document, offsets: &[u32]) -> bool {
        self.request.load_document(document, Coverage::Complete).is_some_and(|ResolverFile { resolver, index }| {
            offsets.iter().any(|&offset| is_match(self.lookup, &resolver.resolve_use(index, offset), &resolver))
        })
    }

    fn resolve_aliases(&self, document: &Document, coverage: Coverage) -> Vec<Spelling> {
        let Some((names, ResolverFile { resolver, index })) =
            self.lookup.names.as_ref().zip(self.request.load_document(document, coverage))
        else {
            return Vec::new();
        };
        let is_known_name = |name: &str| names.in_name.is_in(name.as_bytes());
        let aliases =
            resolver.collect_aliases(index, &is_known_name, &|binding| is_match(self.lookup, binding, &resolver));
        // A folded function can declare an alias of a new name.
        if !resolver.get_folded_functions(index).is_empty() && aliases.iter().any(|alias| !is_known_name(&alias.name)) {
            return self.resolve_aliases(document, Coverage::Complete);
        }
        aliases
    }
}

fn is_match(lookup: &Lookup, binding: &Binding, resolver: &Resolver) -> bool {
    let predicate = &lookup.source.predicate;
    match predicate.field {
        Field::Definition => resolver.find_definition(binding).is_some_and(|found| lookup.is_located_at(found)),
        Field::Target => resolver.format_symbol(binding).is_some_and(|symbol| predicate.value.matches(&symbol)),
        _ => resolver.format_symbol(binding).is_some_and(|symbol| predicate.value.matches_symbol(&symbol)),
    }
}

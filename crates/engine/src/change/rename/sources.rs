//! Loads the files of the project that contain the old or the new name, and classifies each occurrence.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ast_find_grammars::Language;
use ast_find_project::{Document, Emitter, Event, Files, LoadPlan, ParsedSource, Project, SymbolPlan};
use ast_find_resolve::naming::{NameToken, TokenRole, classify_tokens, find_name_offsets, is_client_language};
use ast_find_resolve::{FileIndex, FileLinks, Resolver, TypeWord};
use ast_find_semantic::{Anchors, Demand, ExtractOptions, Facts};
use ast_find_source::{Code, Diagnostic, Severity, Span};
use ast_find_syntax::{CandidateOffsets, ParseMode};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::{WordPlan, is_fully_selected};

/// Selects the code around the old and the new name, for both the scan and the resolver.
pub(super) struct NamePlan {
    /// The old name, then the new name.
    pub names: [String; 2],
    words: WordPlan,
}

/// A file that contains one of the names.
pub(super) struct SourceFile {
    pub document: Document,
    pub file: FileIndex,
    /// Whether the request allows the file to change.
    pub is_selected: bool,
    /// The occurrences of each of [`NamePlan::names`], in source order.
    pub tokens: [Vec<NameToken>; 2],
}

#[derive(Default)]
pub(super) struct Sources {
    pub files: Vec<SourceFile>,
    indexes: FxHashMap<FileIndex, usize>,
    /// The files in languages without resolution, with the offsets of the old name in their code.
    pub foreign_files: Vec<(Document, Vec<u32>)>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

enum Loaded {
    Resolved(Box<(SourceFile, FileLinks)>),
    Foreign(Box<(Document, Vec<u32>)>),
}

impl NamePlan {
    pub fn new(names: [&str; 2]) -> NamePlan {
        let names = names.map(str::to_owned);
        NamePlan { words: WordPlan::new(names.clone()), names }
    }
}

impl LoadPlan for NamePlan {
    fn may_need_file(&self, language: &'static Language, word_filter: Option<&[u8]>) -> bool {
        (language.modules.resolver.is_some() || is_client_language(language))
            && word_filter.is_none_or(|filter| self.words.needles.is_possibly_in(filter))
    }

    fn select_demand(&self, language: &'static Language, code: &[u8]) -> Option<Demand<'_>> {
        let demand = Demand::Candidates { mode: ParseMode::Code, options: ExtractOptions::default(), anchors: self };
        (self.may_need_file(language, None) && self.words.needles.is_in(code)).then_some(demand)
    }

    fn needs_tree(&self) -> bool {
        true
    }

    fn retains_source_bytes(&self) -> bool {
        true
    }
}

impl Anchors for NamePlan {
    fn find_candidate_offsets(&self, code: &[u8], _: &[String]) -> CandidateOffsets {
        CandidateOffsets { anywhere: self.words.needles.find_offsets(code), ..CandidateOffsets::default() }
    }

    fn collect_aliases(&self, _: &Facts) -> Vec<String> {
        Vec::new()
    }

    fn guess_aliases(&self, _: &[u8]) -> Vec<String> {
        Vec::new()
    }
}

impl SymbolPlan for NamePlan {
    fn find_anchors(&self, _: &'static Language, code: &[u8]) -> Option<Vec<u32>> {
        Some(self.words.needles.find_offsets(code))
    }
}

impl SourceFile {
    /// Returns the code with resolution, which is the only one that [`NamePlan`] selects.
    pub fn get_code(&self) -> &ParsedSource {
        &self.document.parsed_sources()[0]
    }
}

impl Sources {
    /// Loads the selected files, then the other files of their projects. Also returns the links of the old name.
    pub fn load(
        project: &Project,
        resolver: &Resolver,
        plan: &NamePlan,
    ) -> Result<(Sources, Vec<FileLinks>), Diagnostic> {
        let (mut sources, mut links, files) = (Sources::default(), Vec::new(), project.files());
        sources.scan(project, resolver, plan, true, &mut links)?;
        let to_directory =
            |path: &PathBuf| if path.is_dir() { path.clone() } else { Path::new(".").join(path).with_file_name("") };
        let directories: BTreeSet<_> = files.paths.iter().chain(&files.files_from).map(to_directory).collect();
        let directories = directories.iter().filter_map(|directory| directory.canonicalize().ok());
        let mut roots: BTreeSet<_> = directories.map(|directory| project.find_root(&directory)).collect();
        roots.retain(|root| !files.languages.is_empty() || !is_fully_selected(files, root));
        if !roots.is_empty() {
            let (files_from, globs, languages) = Default::default();
            let whole_project =
                Files { paths: roots.into_iter().collect(), files_from, globs, languages, ..files.clone() };
            sources.scan(&Project::new(whole_project), resolver, plan, false, &mut links)?;
        }
        Ok((sources, links))
    }

    pub fn find(&self, file: FileIndex) -> Option<&SourceFile> {
        self.indexes.get(&file).map(|&index| &self.files[index])
    }

    fn scan(
        &mut self,
        project: &Project,
        resolver: &Resolver,
        plan: &NamePlan,
        is_selected: bool,
        links: &mut Vec<FileLinks>,
    ) -> Result<(), Diagnostic> {
        let documents = self.files.iter().map(|it| &it.document).chain(self.foreign_files.iter().map(|it| &it.0));
        let loaded_paths: FxHashSet<_> = documents.map(|document| document.absolute_path().to_owned()).collect();
        let convert = |document: Document, emitter: &mut Emitter<'_, '_, Loaded>| {
            if !loaded_paths.contains(document.absolute_path()) {
                match load_document(document, resolver, plan, is_selected) {
                    Ok(loaded) => _ = emitter.emit(loaded, 0),
                    Err(error) => emitter.emit_diagnostic(error),
                }
            }
        };
        // After an error in a selected file, the scan of the other files would repeat it.
        let reports_errors = self.errors.is_empty();
        project.scan(plan, convert, |event| {
            match event {
                Event::Found(Loaded::Resolved(loaded)) if !self.indexes.contains_key(&loaded.0.file) => {
                    self.indexes.insert(loaded.0.file, self.files.len());
                    self.files.push(loaded.0);
                    links.push(loaded.1);
                }
                Event::Found(Loaded::Resolved(_)) => {}
                Event::Found(Loaded::Foreign(loaded)) => self.foreign_files.push(*loaded),
                Event::Diagnostic(it) if it.is_error() || it.code == Code::AmbiguousEncoding => {
                    self.errors.extend(reports_errors.then_some(Diagnostic { severity: Severity::Error, ..it }));
                }
                Event::Diagnostic(warning) => self.warnings.extend(is_selected.then_some(warning)),
            }
            ControlFlow::Continue(())
        })?;
        Ok(())
    }
}

fn load_document(
    document: Document,
    resolver: &Resolver,
    plan: &NamePlan,
    is_selected: bool,
) -> Result<Loaded, Diagnostic> {
    let tokens = plan.names.each_ref().map(|name| collect_tokens(&document, name));
    if document.parsed_sources()[0].language.modules.resolver.is_none() {
        let offsets = tokens[0].iter().filter(|it| it.role != TokenRole::Text).map(|it| it.offset).collect();
        return Ok(Loaded::Foreign(Box::new((document, offsets))));
    }
    let file = resolver.load_file(document.absolute_path()).ok_or_else(|| {
        Diagnostic::error(Code::NoResolution, "cannot resolve the names in the file").with_path(document.path())
    })?;
    let links = resolver.collect_links(file, &plan.names[0], tokens[0].clone(), document.source().text());
    Ok(Loaded::Resolved(Box::new((SourceFile { document, file, is_selected, tokens }, links))))
}

fn collect_tokens(document: &Document, name: &str) -> Vec<NameToken> {
    let (text, parsed_source) = (document.source().text(), &document.parsed_sources()[0]);
    let (layout, code) = (&parsed_source.layout, document.get_code(parsed_source));
    let to_span = |offset: u32| Span::new(offset, offset + name.len() as u32);
    let is_code =
        |&offset: &u32| layout.is_user_code(to_span(offset)) && to_span(offset).slice(code) == name.as_bytes();
    let (in_code, in_markup): (Vec<u32>, Vec<u32>) = find_name_offsets(text, name).into_iter().partition(is_code);
    let trees = parsed_source.tree.iter();
    let mut tokens: Vec<_> = trees.flat_map(|tree| classify_tokens(tree, code, &in_code, name.len())).collect();
    let implied_names = layout.implied_names.iter().filter(|(_, implied)| implied == name);
    tokens.extend(implied_names.map(|(span, _)| NameToken::new(span.start, TokenRole::Unknown)));
    tokens.extend(in_markup.into_iter().map(|offset| {
        let (before, after) = (&text[..offset as usize], &text[to_span(offset).end as usize..]);
        let role = match after.first() {
            _ if before.ends_with(b"</") && !name.starts_with(char::is_lowercase) => TokenRole::Path(Vec::new()),
            Some(b'=') => TokenRole::Argument(None),
            _ => TokenRole::Text,
        };
        NameToken::new(offset, role)
    }));
    tokens.sort_by_key(|token| token.offset);
    tokens.dedup_by_key(|token| token.offset);
    tokens
}

/// Returns the files that create a value of one of the types `names`, with all their function bodies.
pub(super) fn load_constructing_files(project: &Project, resolver: &Resolver, names: Vec<String>) -> Vec<FileIndex> {
    let is_construction = |text: &[u8], span: Span| {
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        [b"{", b"("].iter().any(|it| after.starts_with(*it)) || before.ends_with(b"(*") || before.ends_with(b"new(")
    };
    let load = |document: &Document| {
        let file = resolver.load_file(document.absolute_path())?;
        if resolver.get_folded_functions(file).is_empty() {
            return Some(file);
        }
        resolver.load_bytes(document.absolute_path(), document.source().text().to_vec(), document.language())
    };
    load_files_with_words(project, &names, |_, text, span| is_construction(text, span), load)
}

/// Returns the files of the project in which one of `words` occurs at a relevant position.
pub(super) fn load_type_files(project: &Project, resolver: &Resolver, words: &[TypeWord]) -> Vec<FileIndex> {
    let names: Vec<_> = words.iter().map(|word| word.name.clone()).collect();
    let is_relevant = |index: usize, text: &[u8], span: Span| words[index].is_relevant_at(text, span.start as usize);
    load_files_with_words(project, &names, is_relevant, |document| resolver.load_file(document.absolute_path()))
}

/// Calls `load` for each file of the project where `is_relevant` accepts an occurrence of one of `words`, by its index.
fn load_files_with_words(
    project: &Project,
    words: &[String],
    is_relevant: impl Fn(usize, &[u8], Span) -> bool + Sync,
    load: impl Fn(&Document) -> Option<FileIndex> + Sync,
) -> Vec<FileIndex> {
    if words.is_empty() {
        return Vec::new();
    }
    let (plan, files) = (WordPlan::new(words.iter().cloned()), Mutex::new(BTreeMap::new()));
    project.visit_project_files(&plan, |document| {
        let text = document.source().text();
        let is_relevant_at = |offset: u32| {
            words.iter().enumerate().any(|(index, word)| {
                text[offset as usize..].starts_with(word.as_bytes())
                    && is_relevant(index, text, Span::new(offset, offset + word.len() as u32))
            })
        };
        if plan.needles.find_offsets(text).into_iter().any(is_relevant_at)
            && let Some(file) = load(document)
        {
            files.lock().unwrap_or_else(PoisonError::into_inner).insert(document.absolute_path().to_owned(), file);
        }
    });
    files.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect()
}

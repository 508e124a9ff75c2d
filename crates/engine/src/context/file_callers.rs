//! Converts the uses that the resolver finds in one file to callers.

use std::path::PathBuf;

use ast_find_grammars::Language;
use ast_find_project::{Document, ParsedSource};
use ast_find_resolve::{CalleeSet, FileIndex, FileUses, ModuleUse, Resolver};
use ast_find_semantic::{Call, find_innermost_containers};
use ast_find_source::Span;
use itertools::izip;
use rustc_hash::FxHashMap;

use super::callee::Callee;
use super::{Caller, Evidence, strip_dot_prefix};
use crate::scope::{find_scope_def, format_scope_name};
use crate::search::classify_test_defs;

/// The definitions whose callers are requested, and what is known about their names.
pub(super) struct CallerQuery<'a> {
    pub resolver: &'a Resolver,
    pub callees: &'a [&'a Callee],
    /// Uses the indexes of `callees`.
    pub set: CalleeSet,
    pub indexes_by_name: FxHashMap<&'a str, Vec<usize>>,
}

pub(super) struct FileCallers {
    pub absolute_path: PathBuf,
    pub language: &'static Language,
    /// Each caller, after the index of its callee.
    pub callers: Vec<(usize, Caller)>,
    pub exported_names: Vec<String>,
    pub has_default_export: bool,
}

/// A name that is attributed to a callee.
struct Site<'f> {
    offset: u32,
    callee_index: usize,
    evidence: Evidence,
    call: Option<&'f Call>,
}

fn find_resolvable_source(document: &Document) -> Option<&ParsedSource> {
    document.parsed_sources().iter().find(|parsed_source| parsed_source.language.modules.resolver.is_some())
}

impl CallerQuery<'_> {
    pub fn imports_default_exporter(&self, document: &Document) -> bool {
        let Some(ParsedSource { facts, language, .. }) = find_resolvable_source(document) else { return false };
        let is_exporter = |specifier: &str| {
            let paths =
                self.resolver.locate_imported_files(ModuleUse::new(document.absolute_path(), language, specifier));
            paths.iter().any(|path| self.set.default_exporters.contains_key(path))
        };
        self.set.default_exporters.values().any(|exporter| language.can_import(exporter))
            && facts.imports.iter().filter_map(|it| it.module.as_deref()).any(is_exporter)
    }

    /// Returns `None` if `document` has no code in a language with name resolution.
    pub fn search_file(&self, document: &Document) -> Option<FileCallers> {
        let parsed_source = find_resolvable_source(document)?;
        let (file, is_importer) =
            (self.resolver.load_file(document.absolute_path()), self.imports_default_exporter(document));
        let found = file.map(|file| self.resolver.find_callee_uses(&self.set, file, is_importer)).unwrap_or_default();
        let mut sites = self.collect_named_sites(document, parsed_source, &found);
        if let (Some(file), true) = (file, is_importer) {
            sites.extend(self.collect_module_calls(file, parsed_source));
        }
        sites.retain(|site| !self.callees[site.callee_index].contains(document.absolute_path(), site.span()));
        sites.sort_by_key(|site| site.offset);
        Some(FileCallers {
            absolute_path: document.absolute_path().to_owned(),
            language: parsed_source.language,
            callers: build_callers(document, parsed_source, sites),
            exported_names: found.exported_names,
            has_default_export: found.has_default_export,
        })
    }

    fn collect_named_sites<'f>(
        &self,
        document: &Document,
        parsed_source: &'f ParsedSource,
        found: &FileUses,
    ) -> Vec<Site<'f>> {
        let (facts, language) = (&parsed_source.facts, parsed_source.language);
        let named_calls = || facts.calls.iter().filter(|call| !call.name.is_empty());
        let calls_by_offset: FxHashMap<u32, &Call> = named_calls().map(|call| (call.name.start, call)).collect();
        let mut sites = Vec::new();
        for callee_use in &found.uses {
            let (offset, callee_index) = (callee_use.offset, callee_use.callee_index);
            let call = calls_by_offset.get(&offset).copied();
            if call.is_some() || (self.callees[callee_index].is_function && !callee_use.is_class) {
                let evidence = callee_use.overridden_symbol.clone().map_or(Evidence::Resolved, Evidence::Overridden);
                sites.push(Site { offset, callee_index, evidence, call });
            }
        }
        let unresolved_calls = named_calls()
            .filter(|call| found.resolved_offsets.binary_search(&call.name.start).is_err())
            .map(|call| (call.name.start, document.source().slice_lossy(call.name), Some(call)));
        let unresolved_references = (found.unresolved_names.iter())
            .filter(|(offset, _)| !calls_by_offset.contains_key(offset))
            .map(|(offset, name)| (*offset, name.into(), None));
        for (offset, name, call) in unresolved_calls.chain(unresolved_references) {
            for &callee_index in self.indexes_by_name.get(&*name).into_iter().flatten() {
                let callee = self.callees[callee_index];
                let is_other_module =
                    language.modules.module_is_directory && callee.file.parent() != document.absolute_path().parent();
                let needs_receiver = is_other_module || (callee.is_method && language.names.methods_need_receiver);
                let is_possible = call.map_or(callee.is_function, |call| !needs_receiver || !call.object.is_empty());
                if is_possible && callee.is_resolvable_from(language) {
                    sites.push(Site { offset, callee_index, evidence: Evidence::Unresolved, call });
                }
            }
        }
        sites.sort_by_key(|site| site.offset);
        let imports = facts.imports.iter().map(|import| import.span);
        let enclosing_imports = find_innermost_containers(imports, sites.iter().map(Site::span), |_, _| true);
        let is_code = |(site, import): &(Site<'_>, Option<u32>)| site.call.is_some() || import.is_none();
        sites.into_iter().zip(enclosing_imports).filter(is_code).map(|(site, _)| site).collect()
    }

    /// Returns the calls of an import expression, as in `require("./routes")(app)`.
    fn collect_module_calls<'f>(&self, file: FileIndex, parsed_source: &'f ParsedSource) -> Vec<Site<'f>> {
        let (facts, mut sites) = (&parsed_source.facts, Vec::new());
        for import in &facts.imports {
            let calls = facts.calls[facts.calls.partition_point(|call| call.span.start < import.span.start)..].iter();
            let same_start = calls.take_while(|call| call.span.start == import.span.start);
            // Calls with the same start are sorted from the outermost to the innermost.
            if let Some(call) = same_start.filter(|call| call.span.end > import.span.end).last()
                && call.object.is_empty()
                && let Some(module) = &import.module
            {
                let (offset, call) = (call.span.start, Some(call));
                let to_site = |callee_index| Site { offset, callee_index, evidence: Evidence::Resolved, call };
                sites.extend(self.resolver.find_module_callees(&self.set, file, module).into_iter().map(to_site));
            }
        }
        sites
    }
}

impl Site<'_> {
    fn span(&self) -> Span {
        Span::new(self.offset, self.offset + 1)
    }
}

/// `sites` must be sorted by offset.
fn build_callers(document: &Document, parsed_source: &ParsedSource, sites: Vec<Site<'_>>) -> Vec<(usize, Caller)> {
    if sites.is_empty() {
        return Vec::new();
    }
    let facts = &parsed_source.facts;
    let enclosing_defs = facts.find_enclosing_defs(sites.iter().map(Site::span));
    let test_flags = classify_test_defs(document, parsed_source, &enclosing_defs);
    let build_caller = |(site, def, is_test): (Site<'_>, Option<u32>, bool)| {
        let (file, file_offset) = document.locate_in_file(site.offset);
        let caller = Caller {
            path: strip_dot_prefix(document.path()),
            line: file.lines().find_line(file_offset),
            scope: format_scope_name(
                facts,
                document.source(),
                find_scope_def(facts, def, site.span()),
                Span::default(),
            ),
            is_test,
            is_reference: site.call.is_none(),
            evidence: site.evidence,
        };
        (site.callee_index, caller)
    };
    izip!(sites, enclosing_defs, test_flags).map(build_caller).collect()
}

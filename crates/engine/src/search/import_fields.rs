//! The on-demand fields of an import, and the absolute form of a relative `module`.

use std::path::PathBuf;

use ast_find_packages::Origin;
use ast_find_query::{Kind, Value};
use ast_find_resolve::ModuleUse;
use ast_find_semantic::{Import, ImportBase};
use ast_find_source::Span;

use super::request::Coverage;
use super::searched_file::{EvalContext, MatchedNode};

impl<'a> EvalContext<'a, '_> {
    pub(super) fn get_import(&self, matched_node: &MatchedNode) -> &'a Import {
        &self.parsed_source.facts.imports[matched_node.index as usize]
    }

    /// Returns the names of the modules in this file that contain `span`, outermost first.
    fn collect_enclosing_modules(&self, span: Span) -> Vec<&'a str> {
        self.parsed_source.facts.collect_enclosing_modules(span, self.file.source().text())
    }

    fn locate_imported_files(&self, matched_node: &MatchedNode) -> Vec<PathBuf> {
        let import = self.get_import(matched_node);
        let Some(specifier) = &import.module else { return Vec::new() };
        let is_in_directory = import.base == ImportBase::Directory && !specifier.starts_with(['.', '/']);
        let specifier = if is_in_directory { &format!("./{specifier}") } else { specifier };
        self.file.request.acquire_resolver(Coverage::Complete).locate_imported_files(ModuleUse {
            names: &import.collect_member_names(),
            enclosing_modules: &self.collect_enclosing_modules(import.span),
            ..ModuleUse::new(self.file.document.absolute_path(), self.parsed_source.language, specifier)
        })
    }

    /// Returns the paths that the import depends on, spelled like the path of this file. The first is printed.
    pub(super) fn iter_resolved_paths(&self, matched_node: &MatchedNode) -> impl Iterator<Item = String> {
        let paths = self.locate_imported_files(matched_node).into_iter();
        paths.map(|path| self.file.spell_path(&path).to_string_lossy().into_owned())
    }

    /// Tests each path as printed, without `./`, and relative to the project root, as `file(path=...)` does.
    pub(super) fn matches_resolved_path(&self, matched_node: &MatchedNode, value: &Value) -> bool {
        let document = &self.file.document;
        let depth = document.project_path().split(|&byte| byte == b'/').count();
        let root = document.absolute_path().ancestors().nth(depth);
        let matches = |text: &str| match value.as_exact() {
            Some(exact) => exact.trim_start_matches("./").trim_end_matches('/') == text.trim_start_matches("./"),
            None => value.matches(text) || value.matches(text.trim_start_matches("./")),
        };
        self.locate_imported_files(matched_node).iter().any(|path| {
            let project_path = root.and_then(|root| path.strip_prefix(root).ok());
            matches(&self.file.spell_path(path).to_string_lossy())
                || project_path.is_some_and(|relative| matches(&relative.to_string_lossy()))
                || value.as_exact().is_some_and(|exact| path.as_os_str() == exact)
        })
    }

    /// Returns `None` in a language without name resolution.
    pub(super) fn is_type_only(&self, matched_node: &MatchedNode) -> Option<bool> {
        let (modules, path) = (&self.parsed_source.language.modules, self.file.document.project_path());
        modules.resolver?;
        let is_declaration_file = modules.declaration_suffixes.iter().any(|suffix| path.ends_with(suffix.as_bytes()));
        Some(is_declaration_file || self.get_import(matched_node).is_type_only)
    }

    pub(super) fn find_distribution(&self, matched_node: &MatchedNode) -> Option<String> {
        let import = self.get_import(matched_node);
        self.load_import_resolver()?.find_distribution(import.module.as_deref()?, &import.collect_member_names())
    }

    /// Returns whether `value` matches an absolute name of `specifier`, which is the `module` of `matched_node`.
    pub(super) fn matches_absolute_module(&self, matched_node: &MatchedNode, specifier: &str, value: &Value) -> bool {
        let (language, importer) = (self.parsed_source.language, self.file.document.absolute_path());
        if language.modules.resolver.is_none() {
            return false;
        }
        let enclosing_modules = self.collect_enclosing_modules(matched_node.span);
        let is_import = matched_node.kind == Kind::Import;
        let names = if is_import { self.get_import(matched_node).collect_member_names() } else { Vec::new() };
        // The anchors of a call or a reference are in its own path, so an enclosing module cannot supply a word.
        let scope_words = if is_import { enclosing_modules.join(" ") } else { String::new() };
        let words = [specifier, &names.join(" "), &scope_words, self.load_implied_words()].join(" ");
        if !self.file.compiled.module_predicates.may_match(value, &words) {
            return false;
        }
        let is_relative = self.resolve_provenance(specifier).is_some_and(|found| found.origin == Origin::Relative);
        let module = ModuleUse {
            importer,
            language,
            specifier,
            names: &names,
            is_relative,
            enclosing_modules: &enclosing_modules,
        };
        self.file.request.acquire_resolver(Coverage::Complete).has_absolute_name(module, &|name| value.matches(name))
    }
}

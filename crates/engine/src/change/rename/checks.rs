//! Reports the code that may depend on the old name, and that a rename does not change.

use std::collections::BTreeSet;

use ast_find_project::Project;
use ast_find_resolve::Site;
use ast_find_resolve::naming::{NameConstraint, NamingRules, TokenRole, find_name_offsets};
use ast_find_source::{Code, Diagnostic, RequestOption, Span};
use rustc_hash::FxHashSet;

use super::report::Report;
use super::{Analysis, Rename, UnresolvedPolicy, sources};

impl Rename {
    pub(super) fn report_unresolved(
        &self,
        analysis: &Analysis<'_>,
        name: &str,
        rules: &NamingRules,
        report: &mut Report<'_>,
    ) {
        let describe = |count: usize| {
            let uses = if count == 1 { "a use".to_owned() } else { format!("{count} uses") };
            format!("{uses} of `{name}` could not be resolved, and may refer to `{}`", self.symbol)
        };
        let build_error = |count| {
            Diagnostic::error(Code::UnresolvedUses, describe(count))
                .with_option_help(RequestOption::Unresolved, "check them, then skip or rename all unresolved uses")
        };
        let build_warning =
            |count, outcome: &str| Diagnostic::warning(Code::UnresolvedUses, format!("{}; {outcome}", describe(count)));
        let unresolved = analysis.unresolved.iter().copied();
        match self.unresolved {
            None => report.add_at_sites(unresolved, build_error),
            Some(UnresolvedPolicy::Skip) => {
                report.add_at_sites(unresolved, |count| build_warning(count, "not renamed"))
            }
            Some(UnresolvedPolicy::Rename) => report.add_at_sites(unresolved, |count| build_warning(count, "renamed")),
        }
        let reported: FxHashSet<_> = analysis.unresolved.iter().collect();
        let unlikely = analysis.graph.collect_unlikely(&analysis.selection);
        report.add_at_sites(unlikely.into_iter().filter(|site| !reported.contains(site)), |count| {
            build_warning(count, "not renamed, because the receiver is probably not a module")
        });
        let clients = report.sources.foreign_files.iter();
        for (document, offsets) in clients.filter(|(it, _)| rules.client_languages.contains(&it.language().name)) {
            let diagnostic = match self.unresolved {
                None => build_error(offsets.len()),
                Some(_) => build_warning(offsets.len(), "not renamed, because the language has no resolution"),
            };
            report.add_in_document(document, offsets, diagnostic);
        }
    }

    fn describe_constraint(&self, name: &str, constraint: &NameConstraint) -> Diagnostic {
        let message = format!("`{name}` {}", constraint.reason);
        match (constraint.is_certain, self.unresolved) {
            (true, _) => Diagnostic::error(Code::ExternalName, message),
            (false, None) => Diagnostic::error(Code::ExternalName, message)
                .with_option_help(RequestOption::Unresolved, "if no such code depends on the name, rename it anyway"),
            (false, Some(_)) => Diagnostic::warning(Code::ExternalName, message),
        }
    }

    /// Reports the manifests that name a selected module's `name` as an entry point.
    pub(super) fn report_entry_points(
        &self,
        analysis: &Analysis<'_>,
        name: &str,
        rules: &NamingRules,
        project: &Project,
        report: &mut Report<'_>,
    ) {
        if rules.entry_point_manifests.is_empty() {
            return;
        }
        let sites = analysis
            .graph
            .iter_sites()
            .filter(|&it| !it.is_member && analysis.graph.is_selected(&analysis.selection, it));
        let modules: BTreeSet<_> = sites.map(|site| report.resolver.get_path(site.file)).collect();
        let mut manifests = BTreeSet::new();
        for module in modules {
            let Some(directory) = module.parent() else { continue };
            let root = project.find_root(directory);
            let directories = directory.ancestors().take_while(|ancestor| ancestor.starts_with(&root));
            let module_names = [module.file_stem(), directory.file_name()].map(Option::unwrap_or_default);
            for manifest in directories.flat_map(|it| rules.entry_point_manifests.iter().map(|name| it.join(name))) {
                let text = if manifest.is_file() { std::fs::read(&manifest).unwrap_or_default() } else { Vec::new() };
                let is_named = |module: &&std::ffi::OsStr| {
                    !find_name_offsets(&text, &format!("{}:{name}", module.display())).is_empty()
                };
                manifests.extend(module_names.iter().any(is_named).then_some(manifest));
            }
        }
        let constraint = NameConstraint { reason: "is an entry point in this file".to_owned(), is_certain: false };
        manifests.iter().for_each(|path| report.add(self.describe_constraint(name, &constraint).with_path(path)));
    }

    pub(super) fn report_constraints(
        &self,
        analysis: &Analysis<'_>,
        name: &str,
        rules: &NamingRules,
        project: &Project,
        report: &mut Report<'_>,
    ) {
        let Analysis { graph, selection, .. } = analysis;
        let mut constraints = graph.collect_constraints(selection);
        if constraints.is_empty() {
            let files =
                sources::load_constructing_files(project, report.resolver, graph.collect_convertible_types(selection));
            constraints = graph.collect_conversions(selection, &files);
        }
        constraints.sort_by_key(|(site, _)| (report.resolver.get_path(site.file), site.offset));
        for (site, constraint) in constraints {
            report.add_at_sites([site], |_| self.describe_constraint(name, &constraint));
        }
        for (site, reason) in graph.collect_conflicts(selection, &self.new_name) {
            let message = format!("cannot rename `{name}` to `{}`: {reason}", self.new_name);
            report.add_at_sites([site], |_| Diagnostic::error(Code::NameConflict, &message));
        }
        if let Some(prefix) = rules.find_test_prefix(name).filter(|prefix| !self.new_name.starts_with(prefix)) {
            let message = format!("if `{name}` is a test, a test runner finds it only by the prefix `{prefix}`");
            report.warnings.push(Diagnostic::warning(Code::ExternalName, message));
        }
    }

    /// Reports what concerns whole files: unselected ones, syntax errors, and occurrences in text.
    pub(super) fn report_files(
        &self,
        Analysis { graph, selection, .. }: &Analysis<'_>,
        name: &str,
        resolver_kind: Option<ast_find_grammars::Resolver>,
        report: &mut Report<'_>,
    ) {
        let sources = report.sources;
        let is_unselected = |site: &Site| sources.find(site.file).is_none_or(|source| !source.is_selected);
        let unselected = graph.iter_sites().filter(|site| graph.is_selected(selection, *site) && is_unselected(site));
        report.add_at_sites(unselected, |_| {
            Diagnostic::error(
                Code::UnselectedFile,
                format!("`{name}` must be renamed here too, but the file is not selected"),
            )
            .with_help("select the whole project")
        });
        for source in sources.files.iter().filter(|it| it.get_code().language.modules.resolver == resolver_kind) {
            let is_code = |offset| {
                let to_site = |is_member| Site { file: source.file, offset, is_member };
                [true, false].into_iter().any(|is_member| graph.find_component(to_site(is_member)).is_some())
            };
            let texts = source.tokens[0].iter().filter(|token| token.role == TokenRole::Text && !is_code(token.offset));
            let offsets: Vec<_> = texts.map(|token| token.offset).collect();
            let message = format!("`{name}` also occurs in a string or a comment, which is not changed");
            report.add_in_document(&source.document, &offsets, Diagnostic::warning(Code::TextOccurrences, message));
            let contains_name = |damaged: Span| {
                source.tokens[0].iter().any(|token| (damaged.start..=damaged.end).contains(&token.offset))
            };
            let errors = source.get_code().facts.errors.iter().filter(|(_, damaged)| contains_name(*damaged));
            let offsets: Vec<_> = errors.map(|(offset, _)| *offset).take(1).collect();
            let message = format!("cannot parse the code around `{name}`, so a use may be missed");
            let diagnostic = match self.allow_syntax_errors {
                true => Diagnostic::warning(Code::SyntaxError, message),
                false => Diagnostic::error(Code::SyntaxError, message)
                    .with_option_help(RequestOption::AllowSyntaxErrors, "correct the file, or rename what resolves"),
            };
            report.add_in_document(&source.document, &offsets, diagnostic);
        }
    }
}

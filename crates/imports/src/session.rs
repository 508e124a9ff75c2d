//! Plans the import changes of one file, and applies them in steps. Each step edits the tree of the previous one.

use ast_find_edit::{Edit, apply_edits, compose_edits, compute_new_spans, map_offset};
use ast_find_source::{Code, Diagnostic, Span};
use ast_find_syntax::{Parser, find_undetected_errors};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::conflicts::{Destination, Planner, Rejection, find_section};
use crate::environment::Environment;
use crate::file::File;
use crate::statement::{Binding, Statement};
use crate::syntax::ImportSyntax;
use crate::unused::{BindingKey, OldUses, compute_key, find_unused_bindings, is_removable};
use crate::uses::UseIndex;

/// Maximum number of repetitions of a step that can enable itself, such as the removal of an import that another used.
const MAX_ROUNDS: usize = 8;

/// The state of one file while its imports are edited.
pub struct Session<'a> {
    syntax: &'static dyn ImportSyntax,
    environment: &'a Environment<'a>,
    parser: &'a mut Parser,
    /// The current version, which is the original text with `edits` applied.
    file: File,
    edits: Vec<Edit>,
    obsolete: FxHashSet<BindingKey>,
    /// The imports that remain to be added, last first.
    pending: Vec<(Statement, Destination)>,
    /// The spans in `file` that import edits have produced.
    edited: Vec<Span>,
}

fn count_syntax_errors(file: &File) -> usize {
    file.tree.errors().chain(find_undetected_errors(&file.tree, file.code())).count()
}

impl<'a> Session<'a> {
    /// `file` is the result of applying `edits`.
    pub fn new(
        syntax: &'static dyn ImportSyntax,
        environment: &'a Environment<'a>,
        parser: &'a mut Parser,
        file: File,
        edits: Vec<Edit>,
    ) -> Session<'a> {
        let (obsolete, pending, edited) = Default::default();
        Session { syntax, environment, parser, file, edits, obsolete, pending, edited }
    }

    /// Returns all edits of the original text. Unused imports are removed only if `old_uses` is given.
    pub fn run(
        mut self,
        requests: &[Statement],
        templates: &[(&str, usize)],
        old_uses: Option<&OldUses<'_>>,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let required = self.plan_changes(requests, templates, old_uses)?;
        let error_count = count_syntax_errors(&self.file);
        self.add_imports()?;
        self.remove_imports(old_uses, &required)?;
        self.restore_layout()?;
        if count_syntax_errors(&self.file) > error_count {
            return Err(Diagnostic::error(Code::SyntaxError, "changing the imports would cause a syntax error")
                .with_help("change the imports of this file with `edit`"));
        }
        Ok(self.edits)
    }

    /// Fills `pending` and `obsolete`. Returns the keys of the existing bindings that a request needs.
    fn plan_changes(
        &mut self,
        requests: &[Statement],
        templates: &[(&str, usize)],
        old_uses: Option<&OldUses<'_>>,
    ) -> Result<FxHashSet<BindingKey>, Diagnostic> {
        let (file, syntax, environment) = (&self.file, self.syntax, self.environment);
        let (uses, changes) = (&UseIndex::new(file, syntax), &compute_new_spans(&self.edits));
        let is_removable = |statement: &Statement, binding: &Binding| {
            old_uses.is_some_and(|old_uses| is_removable(old_uses, file, syntax, environment, statement, binding))
        };
        let planner = Planner { uses, environment, syntax, changes, templates, is_removable: &is_removable };
        let to_diagnostic = |Rejection { offset, error }| {
            let old_spans: Vec<_> = self.edits.iter().map(|edit| edit.span).collect();
            let offset = map_offset(offset, changes, &old_spans);
            error.with_span(Span::new(offset, offset))
        };
        let mut requests: Vec<_> =
            requests.iter().filter_map(|it| syntax.adapt_request(file, environment, it)).collect();
        let identify = |binding: &Binding| (binding.local.clone(), binding.module.clone(), binding.member.clone());
        requests = requests.into_iter().unique_by(|request| identify(&request.bindings[0])).collect();
        let bindings = requests.iter().map(|request| &request.bindings[0]).filter(|binding| !binding.local.is_empty());
        let targets = bindings.map(|binding| (&binding.local, syntax.identify_target(environment, binding))).unique();
        if let Some(name) = targets.map(|(name, _)| name).duplicates().next() {
            return Err(Diagnostic::error(Code::NameConflict, format!("two of the new imports declare `{name}`")));
        }
        let mut required = FxHashSet::default();
        for request in requests.iter().rev() {
            let plan = planner.plan_import(request).map_err(to_diagnostic)?;
            self.obsolete.extend(plan.superseded.iter().map(|(statement, it)| compute_key(file, statement, it)));
            required.extend(plan.satisfying.iter().map(|(statement, it)| compute_key(file, statement, it)));
            self.pending.extend(plan.destinations.into_iter().map(|destination| (request.clone(), destination)));
        }
        if let Some(old_uses) = old_uses {
            let unused = find_unused_bindings(old_uses, uses, syntax, environment);
            self.obsolete.extend(unused.into_iter().filter(|key| !required.contains(key)));
        }
        self.mark_obsolete_bindings();
        Ok(required)
    }

    fn mark_obsolete_bindings(&mut self) {
        let mut statements = std::mem::take(&mut self.file.statements);
        for statement in &mut statements {
            for index in 0..statement.bindings.len() {
                let key = compute_key(&self.file, statement, &statement.bindings[index]);
                statement.bindings[index].is_obsolete = self.obsolete.contains(&key);
            }
        }
        self.file.statements = statements;
    }

    /// Applies `edits` to the current version, and parses the result.
    fn apply_step(&mut self, mut edits: Vec<Edit>) -> Result<(), Diagnostic> {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let invalid = || Diagnostic::error(Code::UnsupportedImport, "the layout of the imports is not supported");
        if edits.windows(2).any(|pair| pair[1].span.start < pair[0].span.end) {
            return Err(invalid());
        }
        let (old_spans, new_spans): (Vec<_>, _) = (edits.iter().map(|it| it.span).collect(), compute_new_spans(&edits));
        let map = |offset: u32| map_offset(offset, &old_spans, &new_spans);
        self.pending.iter_mut().for_each(|(_, destination)| destination.offset = map(destination.offset));
        self.edited.iter_mut().for_each(|span| *span = Span::new(map(span.start), map(span.end)));
        self.edited.extend(&new_spans);
        self.edits = compose_edits(&self.edits, &self.file.text, &edits);
        let (text, read_statement) = (apply_edits(&self.file.text, &edits), self.syntax.get_statement_reader());
        self.file = File::parse(self.parser, self.file.host, text, read_statement)?.ok_or_else(invalid)?;
        self.mark_obsolete_bindings();
        Ok(())
    }

    /// Runs before the removals, so that a new import can take the style and the position of an obsolete one.
    fn add_imports(&mut self) -> Result<(), Diagnostic> {
        while let Some((request, destination)) = self.pending.pop() {
            let section = find_section(&self.file, self.environment, self.syntax, destination);
            let edits = section.map(|section| self.syntax.add_import(&section, &request)).unwrap_or_default();
            self.apply_step(edits)?;
        }
        Ok(())
    }

    fn remove_imports(
        &mut self,
        old_uses: Option<&OldUses<'_>>,
        required: &FxHashSet<BindingKey>,
    ) -> Result<(), Diagnostic> {
        for _ in 0..MAX_ROUNDS {
            let mut edits = self.syntax.remove_statements(&self.file);
            for statement in self.file.statements.iter().filter(|statement| !statement.is_obsolete()) {
                if statement.bindings.iter().any(|binding| binding.is_obsolete) {
                    edits.extend(self.syntax.remove_bindings(&self.file, self.environment, statement));
                }
            }
            if edits.is_empty() {
                break;
            }
            self.apply_step(edits)?;
            if let Some(old_uses) = old_uses {
                let uses = UseIndex::new(&self.file, self.syntax);
                let unused = find_unused_bindings(old_uses, &uses, self.syntax, self.environment);
                self.obsolete.extend(unused.into_iter().filter(|key| !required.contains(key)));
                self.mark_obsolete_bindings();
            }
        }
        Ok(())
    }

    fn restore_layout(&mut self) -> Result<(), Diagnostic> {
        for _ in 0..MAX_ROUNDS {
            let edits = self.syntax.restore_layout(&self.file, self.environment, &self.edited);
            if edits.is_empty() {
                break;
            }
            self.apply_step(edits)?;
        }
        Ok(())
    }
}

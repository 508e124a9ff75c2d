//! Decides where a requested import is needed, and rejects one that would change the meaning of a name.

use ast_find_semantic::DefForm;
use ast_find_source::{Code, Diagnostic, Span};
use ast_find_syntax::{KindFlag, Node, RegionKind};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::environment::Environment;
use crate::file::File;
use crate::lines::iter_word_offsets;
use crate::section::Section;
use crate::statement::{Binding, Statement};
use crate::syntax::{Availability, ImportSyntax};
use crate::uses::{Target, Use, UseIndex, is_member_name};

/// A rejected import, at an offset of the edited text.
pub struct Rejection {
    pub offset: u32,
    pub error: Diagnostic,
}

/// The changes that one request requires.
#[derive(Default)]
pub struct ImportPlan<'f> {
    /// For each section that needs the import, an offset in it.
    pub destinations: Vec<Destination>,
    /// The existing bindings that the import replaces.
    pub superseded: Vec<(&'f Statement, &'f Binding)>,
    /// The existing bindings that make the import redundant.
    pub satisfying: Vec<(&'f Statement, &'f Binding)>,
}

#[derive(Clone, Copy)]
pub struct Destination {
    pub offset: u32,
    /// Whether `offset` is the first use of the name, as opposed to the start of a change.
    pub is_use: bool,
}

pub struct Planner<'f> {
    pub uses: &'f UseIndex<'f>,
    pub environment: &'f Environment<'f>,
    pub syntax: &'static dyn ImportSyntax,
    /// The sorted spans of the new code.
    pub changes: &'f [Span],
    /// Each template with its number of replacements.
    pub templates: &'f [(&'f str, usize)],
    /// Returns whether a binding may be removed once its old uses are gone.
    pub is_removable: &'f dyn Fn(&Statement, &Binding) -> bool,
}

/// Returns the section whose imports apply at `destination`, or `None` if markup there has no script to import into.
pub fn find_section<'f>(
    file: &'f File,
    environment: &'f Environment<'f>,
    syntax: &dyn ImportSyntax,
    Destination { offset, is_use }: Destination,
) -> Option<Section<'f>> {
    let scope = syntax.find_module_scope(file.find_node(offset));
    let mut bounds = file.find_bounds(offset);
    if scope.parent().is_some() {
        bounds = Span::new(scope.span().start + 1, scope.span().end - 1);
    } else if file.layout.is_in_markup(offset) {
        let is_visible_to_markup = |span: &Span| {
            let tag = file.text[..span.start as usize].rsplit_str("<script").next().unwrap_or_default();
            !environment.has_extension("vue") || tag.contains_str("setup")
        };
        let scripts = file.layout.regions.iter().filter(|region| region.kind == RegionKind::Script);
        bounds = scripts.map(|region| region.span).rfind(is_visible_to_markup)?;
    } else if file.layout.regions.first().is_some_and(|region| region.kind == RegionKind::Cell) {
        let first_import = file.statements.iter().find(|it| it.scope == scope.id() && it.span.end <= offset);
        bounds = first_import.map_or(bounds, |statement| file.find_bounds(statement.span.start));
    }
    let first_use = if is_use && (bounds.start..bounds.end).contains(&offset) { offset } else { bounds.end };
    Some(Section { file, environment, scope, bounds, first_use })
}

impl<'f> Planner<'f> {
    pub fn plan_import(&self, request: &Statement) -> Result<ImportPlan<'f>, Rejection> {
        let (file, binding) = (self.uses.file, &request.bindings[0]);
        let template_use_count = self.count_template_uses(&binding.local);
        let is_new = |name_use: &&Use<'_>| template_use_count > 0 && self.is_in_change(name_use.offset);
        let mut new_uses: Vec<&Use<'_>> = self.uses.get_uses(&binding.local).iter().filter(is_new).collect();
        // Beside the macro in `json!(json)`, a variable of the same name comes from a capture.
        let ignores_variables = |name_use: &&Use<'_>| self.syntax.ignores_variables(name_use.node, file.code());
        if new_uses.iter().any(ignores_variables) {
            new_uses.retain(|name_use| ignores_variables(name_use) || !matches!(name_use.target, Target::Local));
        }
        let mut anchors: Vec<_> = new_uses.iter().map(|it| (it.node, it.offset, true)).collect();
        if anchors.is_empty() {
            let starts = self.changes.iter().map(|change| change.start);
            anchors.extend(file.find_tokens(starts.clone()).zip(starts).map(|(node, start)| (node, start, false)));
        }
        let mut plan = ImportPlan::default();
        let same_name = self.collect_bindings(binding);
        for &(statement, existing) in &same_name {
            if self.is_same_target(existing, binding) && self.syntax.satisfies_request(existing, binding) {
                plan.satisfying.push((statement, existing));
            }
        }
        anchors.retain(|&(node, offset, is_use)| {
            !plan.satisfying.iter().any(|(statement, _)| self.is_visible(statement, node, is_use.then_some(offset)))
        });
        let scopes: Vec<_> =
            anchors.iter().map(|it| self.syntax.find_module_scope(it.0)).unique_by(|it| it.id()).collect();
        let mut sections = Vec::new();
        for &(node, offset, is_use) in anchors.iter().unique_by(|it| self.syntax.find_module_scope(it.0).id()) {
            if self.iter_visible_scopes(node).skip(1).any(|inherited| scopes.contains(&inherited)) {
                continue;
            }
            let destination = Destination { offset, is_use };
            let section = find_section(file, self.environment, self.syntax, destination).ok_or_else(|| {
                let error =
                    Diagnostic::error(Code::UnsupportedImport, "the markup has no script that can import a name");
                Rejection { offset, error: error.with_help("add a `<script>` block, with `setup` in Vue") }
            })?;
            let availability = self.syntax.find_availability(&section, request);
            if availability != Availability::Implicit {
                plan.destinations.push(destination);
                sections.push((section, availability));
            }
        }
        if binding.local.is_empty() {
            return Ok(plan);
        }
        // Captures can bring old uses into the new code, so new uses are told from old ones by their number.
        let has_only_template_uses = new_uses.len() <= template_use_count;
        let is_old = |offset: u32| !has_only_template_uses || template_use_count == 0 || !self.is_in_change(offset);
        for &(statement, existing) in &same_name {
            let scope = file.tree.node(statement.scope);
            if !sections.iter().any(|(section, _)| section.scope == scope) {
                continue;
            }
            let is_replaceable = || {
                let uses = self.uses.collect_binding_uses(statement, existing);
                !uses.into_iter().any(is_old) && (self.is_removable)(statement, existing)
            };
            if self.is_same_target(existing, binding) {
                let is_widened = existing.is_partial && !binding.is_partial && !statement.is_fixed;
                plan.superseded.extend(is_widened.then_some((statement, existing)));
            } else if is_replaceable() {
                plan.superseded.push((statement, existing));
            } else {
                let reason = format!("conflicts with the import from `{}`", existing.module);
                return Err(reject_name(binding, existing.span.start, &reason));
            }
        }
        for name_use in &new_uses {
            self.check_new_use(name_use, binding, &plan)?;
        }
        for (section, availability) in &sections {
            self.check_declarations(section, binding)?;
            let scope = file.get_scope_span(section.scope);
            let is_captured = |name_use: &&Use<'_>| {
                let has_other_meaning = match name_use.target {
                    Target::Undeclared => *availability == Availability::Missing,
                    Target::Import(statement) => {
                        let outer_scope = file.get_scope_span(file.tree.node(statement.scope));
                        outer_scope != scope && outer_scope.contains(scope) && !self.imports_target(statement, binding)
                    }
                    Target::Local => false,
                };
                has_other_meaning
                    && is_old(name_use.offset)
                    && self.iter_visible_scopes(name_use.node).contains(&section.scope)
                    && self.syntax.would_capture(binding, name_use.node, file.code())
            };
            let captured = self.uses.get_uses(&binding.local).iter().filter(is_captured);
            if let Some(name_use) = captured.min_by_key(|name_use| self.is_in_change(name_use.offset)) {
                return Err(reject_name(binding, name_use.offset, "would capture this existing use of the name"));
            }
        }
        Ok(plan)
    }

    /// Returns the number of uses of `name` that the templates have inserted.
    fn count_template_uses(&self, name: &str) -> usize {
        let count_uses = |template: &str| {
            let offsets = iter_word_offsets(template.as_bytes(), name);
            offsets.filter(|&start| !name.is_empty() && !is_member_name(template.as_bytes(), start)).count()
        };
        self.templates.iter().map(|&(template, replacement_count)| count_uses(template) * replacement_count).sum()
    }

    fn is_in_change(&self, offset: u32) -> bool {
        let next = self.changes.get(self.changes.partition_point(|change| change.end <= offset));
        next.is_some_and(|change| change.start <= offset)
    }

    /// Returns the existing bindings that declare the local name of `request`, or that like it declare none.
    fn collect_bindings(&self, request: &Binding) -> Vec<(&'f Statement, &'f Binding)> {
        let statements = self.uses.file.statements.iter();
        let bindings = statements.flat_map(|statement| statement.bindings.iter().map(move |it| (statement, it)));
        bindings.filter(|(_, binding)| binding.local == request.local).collect()
    }

    fn is_same_target(&self, a: &Binding, b: &Binding) -> bool {
        self.syntax.identify_target(self.environment, a) == self.syntax.identify_target(self.environment, b)
    }

    fn imports_target(&self, statement: &Statement, request: &Binding) -> bool {
        statement.bindings.iter().any(|binding| binding.local == request.local && self.is_same_target(binding, request))
    }

    /// Returns the module that contains `node`, and those whose imports it inherits.
    fn iter_visible_scopes(&self, node: Node<'f>) -> impl Iterator<Item = Node<'f>> {
        let find_next = |&scope: &Node<'f>| self.syntax.find_inherited_scope(self.uses.file, scope);
        std::iter::successors(Some(self.syntax.find_module_scope(node)), find_next)
    }

    /// Returns whether the names of `statement` can be used in `node`, and at `use_offset` if it is given.
    fn is_visible(&self, statement: &Statement, node: Node<'f>, use_offset: Option<u32>) -> bool {
        let (file, scope) = (self.uses.file, self.uses.file.tree.node(statement.scope));
        let module = self.syntax.find_module_scope(file.tree.node(statement.node));
        let is_deferred =
            || node.ancestors().take_while(|it| *it != scope).any(|it| it.has_flag(KindFlag::FunctionScope));
        let is_executed = |offset: u32| {
            !self.syntax.is_executed_in_order(statement)
                || statement.span.end <= offset
                || file.layout.is_in_markup(offset)
                || is_deferred()
        };
        node.ancestors().contains(&scope)
            && self.iter_visible_scopes(node).contains(&module)
            && self.syntax.is_enabled_at(file, statement, node)
            && use_offset.is_none_or(is_executed)
    }

    /// Fails if a use in the new code would not refer to `request`.
    fn check_new_use(&self, name_use: &Use<'f>, request: &Binding, plan: &ImportPlan<'_>) -> Result<(), Rejection> {
        let is_captured = match name_use.target {
            Target::Local => true,
            Target::Undeclared => false,
            Target::Import(statement) if statement.scope != self.syntax.find_module_scope(name_use.node).id() => {
                let scope = self.uses.file.tree.node(statement.scope);
                let is_nested = scope != self.syntax.find_module_scope(self.uses.file.tree.node(statement.node));
                let is_usable = self.imports_target(statement, request)
                    && self.is_visible(statement, name_use.node, Some(name_use.offset));
                is_nested && !is_usable
            }
            Target::Import(statement) => {
                let is_planned = plan.superseded.iter().chain(&plan.satisfying).any(|it| it.0.scope == statement.scope);
                !is_planned && !self.imports_target(statement, request)
            }
        };
        match is_captured && self.syntax.would_capture(request, name_use.node, self.uses.file.code()) {
            true => Err(reject_name(request, name_use.offset, "is shadowed here by another declaration")),
            false => Ok(()),
        }
    }

    /// Fails if `section` declares the local name of `request`.
    fn check_declarations(&self, section: &Section<'_>, request: &Binding) -> Result<(), Rejection> {
        let (file, facts) = (section.file, section.file.load_facts());
        let declaration = facts.defs.iter().find(|def| {
            let node = file.tree.node(def.node);
            let is_nested = |ancestor: Node<'_>| {
                [KindFlag::Scope, KindFlag::FunctionScope, KindFlag::ClassScope].iter().any(|&it| ancestor.has_flag(it))
            };
            def.name.slice(file.code()) == request.local.as_bytes()
                && !matches!(def.form, DefForm::Impl | DefForm::Method)
                && def.parent.is_none_or(|parent| facts.defs[parent as usize].form == DefForm::Module)
                && file.find_statement(def.name.start).is_none()
                && !is_member_name(file.code(), def.name.start as usize)
                && node.ancestors().skip(1).find(|&it| it == section.scope || is_nested(it)) == Some(section.scope)
        });
        if let Some(def) = declaration {
            return Err(reject_name(request, def.name.start, "conflicts with this declaration"));
        }
        match self.syntax.find_external_declaration(section, &request.local) {
            Some(path) => {
                let reason = format!("conflicts with a declaration in {:?}", path.file_name().unwrap_or_default());
                Err(reject_name(request, section.first_use, &reason))
            }
            None => Ok(()),
        }
    }
}

fn reject_name(request: &Binding, offset: u32, reason: &str) -> Rejection {
    let error = Diagnostic::error(Code::NameConflict, format!("the imported name `{}` {reason}", request.local));
    Rejection { offset, error: error.with_help("import it under an alias, or rename the other declaration first") }
}

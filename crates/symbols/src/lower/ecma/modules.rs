//! Lowers imports, exports and namespaces, in both ES and CommonJS form.

use ast_find_syntax::Node;

use super::{Ecma, TYPE, VALUE};
use crate::builder::{find_child, get_field, iter_children};
use crate::lower::Lower;
use crate::model::DeclarationKind::{Import, Module, Variable};
use crate::model::{DeclarationId, Expression, ExpressionId, Namespaces, ScopeId, ScopeKind, protocol};

impl<'a> Ecma<'a> {
    pub(super) fn is_module_exports(&self, node: Node<'_>) -> bool {
        node.text(self.builder.source) == b"module.exports"
    }

    fn get_unquoted_text(&self, node: Node<'_>) -> &'a str {
        self.builder.get_text(node).trim_matches(['"', '\'', '`'])
    }

    /// Returns the value of `call` if it is `require("m")` or `import("m")`.
    pub(super) fn lower_module_call(&mut self, call: Node<'_>, function: Node<'_>) -> Option<ExpressionId> {
        let name = Some(self.builder.get_text(function)).filter(|name| matches!(*name, "require" | "import"))?;
        let specifier =
            iter_children(get_field(call, "arguments")?).next().filter(|argument| argument.kind() == "string")?;
        let module = self.builder.add_module(self.get_unquoted_text(specifier));
        Some(if name == "import" { self.builder.add_standard_type("Promise", &[module]) } else { module })
    }

    /// Returns the module if `promise` is the value of `import("m")`.
    pub(super) fn find_imported_module(&self, promise: ExpressionId) -> Option<ExpressionId> {
        let symbols = &self.builder.symbols;
        let Expression::Type { arguments, .. } = symbols[promise] else { return None };
        symbols.get_expressions(arguments).first().copied().filter(|&it| matches!(symbols[it], Expression::Module(_)))
    }

    /// Lowers TypeScript's `import a = b.c`.
    pub(super) fn lower_import_alias(&mut self, node: Node<'_>) -> Option<()> {
        let (name, value) = (iter_children(node).next()?, self.lower(iter_children(node).nth(1)?));
        self.declare_alias(self.builder.scope, self.builder.get_text(name), name.span().start, |_, _| value);
        Some(())
    }

    /// Declares `name` in `scope` once for each namespace, with the value that `build_value` returns for it.
    pub(super) fn declare_alias(
        &mut self,
        scope: ScopeId,
        name: &str,
        offset: u32,
        build_value: impl Fn(&mut Self, Namespaces) -> ExpressionId,
    ) {
        for namespaces in [VALUE, TYPE] {
            let (value, alias) =
                (build_value(self, namespaces), self.builder.declare_text(scope, Import, name, offset));
            (self.builder.symbols[alias].value, self.builder.symbols[alias].namespaces) = (value, namespaces);
        }
    }

    /// Returns the export `name` of `module`. The default export of a CommonJS module is the module itself.
    pub(super) fn add_export(&mut self, module: ExpressionId, name: &str, namespaces: Namespaces) -> ExpressionId {
        let member = self.builder.add_member_text(module, name, namespaces);
        if name == "default" { self.builder.add_fallback(member, module) } else { member }
    }

    /// Lowers `name as alias`, where `name` is an export of `module` or, if that is `None`, a local name.
    fn lower_specifier(&mut self, specifier: Node<'_>, module: Option<ExpressionId>, scope: ScopeId) -> Option<()> {
        let name = specifier.code_children().find(|child| child.field() == Some("name"))?;
        let alias = specifier.code_children().find(|child| child.field() == Some("alias")).unwrap_or(name);
        let text = self.get_unquoted_text(name);
        self.declare_alias(scope, self.get_unquoted_text(alias), alias.span().start, |lowering, namespaces| {
            let value = match module {
                Some(module) => lowering.add_export(module, text, namespaces),
                None => lowering.builder.add_name_text(text, name.span().start, namespaces),
            };
            lowering.builder.record_use(name.span().start, value);
            if alias == name { value } else { lowering.builder.record_use(alias.span().start, value) }
        });
        Some(())
    }

    pub(super) fn lower_import(&mut self, node: Node<'_>) -> Option<()> {
        let clause = iter_children(node).next()?;
        let source = get_field(node, "source").or(get_field(clause, "source"))?;
        let (module, scope) = (self.builder.add_module(self.get_unquoted_text(source)), self.builder.scope);
        for part in iter_children(clause) {
            let (name, is_default) = match part.kind() {
                "named_imports" => {
                    iter_children(part).for_each(|specifier| _ = self.lower_specifier(specifier, Some(module), scope));
                    continue;
                }
                "namespace_import" => (iter_children(part).next()?, false),
                "identifier" => (part, clause.kind() == "import_clause"),
                _ => continue,
            };
            self.declare_alias(scope, self.builder.get_text(name), name.span().start, |lowering, namespaces| {
                let value = if is_default { lowering.add_export(module, "default", namespaces) } else { module };
                lowering.builder.record_use(name.span().start, value)
            });
        }
        Some(())
    }

    pub(super) fn lower_export(&mut self, node: Node<'_>) -> Option<()> {
        let module = get_field(node, "source").map(|source| self.builder.add_module(self.get_unquoted_text(source)));
        let (exports, is_default) = (self.exports, find_child(node, "default").is_some());
        if let Some(clause) = find_child(node, "export_clause") {
            iter_children(clause).for_each(|specifier| _ = self.lower_specifier(specifier, module, exports));
        } else if let Some(clause) = find_child(node, "namespace_export") {
            let (name, module) = (clause.code_children().last()?, module?);
            self.declare_alias(exports, self.get_unquoted_text(name), name.span().start, |_, _| module);
        } else if let Some(module) = module {
            self.builder.add_wildcard(exports, module);
        } else if get_field(node, "declaration").is_some() {
            let first_index = self.builder.symbols.declarations.len();
            self.lower_children(node);
            for index in first_index..self.builder.symbols.declarations.len() {
                self.export_declaration(DeclarationId(index as u32), is_default);
            }
        } else {
            let (value, name) = (self.lower_children(node), if is_default { "default" } else { protocol::EXPORT });
            let kind = if self.builder.is_path(value) { Import } else { Variable };
            let export = self.builder.declare_text(exports, kind, name, iter_children(node).last()?.span().start);
            self.builder.symbols[export].value = value;
            self.name_anonymous_value(value, export);
            if !is_default {
                self.builder.add_wildcard(exports, value);
            }
        }
        Some(())
    }

    /// Exports `declaration` if it has a name in the current scope.
    pub(super) fn export_declaration(&mut self, declaration: DeclarationId, is_default: bool) {
        let exported = self.builder.symbols[declaration].clone();
        let name = self.builder.symbols[exported.name].to_owned();
        if exported.scope == self.builder.scope && !name.is_empty() {
            let export = self.builder.declare_text(
                self.exports,
                Import,
                if is_default { "default" } else { &name },
                exported.offset,
            );
            self.builder.symbols[export].value =
                self.builder.add_name_text(&name, exported.offset, exported.namespaces);
            self.builder.symbols[export].namespaces = exported.namespaces;
        }
    }

    pub(super) fn lower_namespace(&mut self, node: Node<'_>) -> Option<()> {
        let (name, body) = (get_field(node, "name")?, get_field(node, "body")?);
        let namespace = self.builder.declare(Module, name, TYPE | VALUE);
        let [scope, exports] = [(); 2].map(|()| self.builder.add_scope(ScopeKind::Module, Some(namespace)));
        self.builder.symbols[namespace].value = self.builder.add(Expression::Namespace(exports));
        let outer_scopes =
            (std::mem::replace(&mut self.builder.scope, scope), std::mem::replace(&mut self.exports, exports));
        self.lower_children(body);
        (self.builder.scope, self.exports) = outer_scopes;
        Some(())
    }
}

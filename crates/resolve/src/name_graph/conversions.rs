//! Finds where a value is converted to an interface of a dependency, in a language where no declaration says so.

use ast_find_symbols::naming::NameConstraint;
use ast_find_symbols::{DeclarationKind, Expression, ExpressionId};

use super::{NameGraph, Selection, Site};
use crate::value::{DeclarationRef, FileIndex, Target, Value};

/// Parts of the import paths of packages that accept any value.
const UNTYPED_PACKAGES: [&str; 7] = ["testify", "/cmp", "gomega", "/check", "/assert", "/errors", "/spew"];

/// Returns whether `symbol` is from a package outside the standard library, whose path starts with a domain.
fn is_third_party(symbol: &str) -> bool {
    symbol.split_once('/').is_some_and(|(root, _)| root.contains('.'))
}

impl NameGraph<'_> {
    /// Returns each selected method that can implement an external interface implicitly, with its type.
    fn iter_exposed_methods(&self, selection: &Selection) -> impl Iterator<Item = (DeclarationRef, DeclarationRef)> {
        let store = &self.resolver.store;
        let methods = self.types.iter().map(|info| (info.members[0], info.class));
        methods.filter(move |&(method, class)| {
            self.resolver.get_semantics(method.file).has_structural_interfaces
                && !(self.resolver.get_naming_rules(method.file).is_package_private)(&self.name)
                && (store[method].kind, store[class].kind) == (DeclarationKind::Function, DeclarationKind::Class)
                && self.is_selected(selection, self.resolver.locate_declaration(method))
        })
    }

    /// Returns the names of the types whose values [`NameGraph::collect_conversions`] follows.
    pub fn collect_convertible_types(&self, selection: &Selection) -> Vec<String> {
        self.iter_exposed_methods(selection).map(|(_, class)| self.resolver.store.get_name(class).to_owned()).collect()
    }

    /// Returns the selected methods of the types whose values `files` convert to an external type. Each of `files` must
    /// have all its function bodies, and may be a second copy of a file in the graph.
    pub fn collect_conversions(&self, selection: &Selection, files: &[FileIndex]) -> Vec<(Site, NameConstraint)> {
        let (store, is_used) = (&self.resolver.store, self.is_used(selection));
        let methods: Vec<_> = self.iter_exposed_methods(selection).collect();
        let mut constraints = Vec::new();
        for &file in files {
            for (value, symbol) in self.collect_external_operands(file, is_used) {
                let value = self.resolver.create_evaluator().evaluate_value(file, value);
                let Value::Instance(found) = value else { continue };
                let locate = |class: DeclarationRef| (&store[class.file].path, store[class].offset);
                for &(method, _) in methods.iter().filter(|(_, class)| locate(*class) == locate(found.declaration)) {
                    let reason = format!("may implement an interface, because its type is used with `{symbol}`");
                    let constraint = NameConstraint { reason, is_certain: false };
                    constraints.push((self.resolver.locate_declaration(method), constraint));
                }
            }
        }
        constraints
    }

    /// Returns the expressions of `file` that receive an external type, each with the symbol of that type or of the
    /// callee. If `is_used` is set, omits the weak evidence: arguments, and the types of the standard library.
    fn collect_external_operands(&self, file: FileIndex, is_used: bool) -> Vec<(ExpressionId, String)> {
        let (symbols, mut evaluator) = (&self.resolver.store[file].symbols, self.resolver.create_evaluator());
        let mut operands = Vec::new();
        for (_, declaration) in symbols.iter_declarations().filter(|(_, it)| it.value.is_known()) {
            let declared_type = match evaluator.evaluate_value(file, declaration.declared_type) {
                Value::Tuple(results) => results.first().cloned().unwrap_or_default(),
                other => other,
            };
            if let Value::ExternalInstance(symbol) = declared_type
                && (!is_used || is_third_party(&symbol))
            {
                let values = match symbols[declaration.value] {
                    Expression::Union(list) => symbols.get_expressions(list),
                    _ => std::slice::from_ref(&declaration.value),
                };
                operands.extend(values.iter().map(|&value| (value, symbol.to_string())));
            }
        }
        for (_, expression) in symbols.iter_expressions().filter(|_| !is_used) {
            if let Expression::Call { callee, arguments, .. } = *expression
                && let Target::External(symbol) = evaluator.evaluate(file, callee).target
                && is_third_party(&symbol)
                && !UNTYPED_PACKAGES.iter().any(|package| symbol.contains(package))
            {
                operands.extend(symbols.get_expressions(arguments).iter().map(|&it| (it, symbol.to_string())));
            }
        }
        operands
    }
}

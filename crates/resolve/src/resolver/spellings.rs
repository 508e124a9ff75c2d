//! Lists the names under which code can refer to a declaration, so that a search can skip all other names.

use ast_find_symbols::{
    Declaration, DeclarationKind, Expression, ExpressionId, Flags, ScopeId, ScopeKind, Symbols, protocol,
};

use super::{Binding, Resolver};
use crate::value::{DeclarationRef, FileIndex};

/// The [`Spelling::name`] of an export whose importers each choose a name for it.
pub const DEFAULT_EXPORT_NAME: &str = "default";

/// A name under which code can refer to a declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// The name as it is written in code.
    pub name: String,
    /// Whether other files may be able to use the name.
    pub is_exported: bool,
}

impl Spelling {
    fn from_declaration(symbols: &Symbols, declaration: &Declaration) -> Spelling {
        let name = match &symbols[declaration.name] {
            protocol::EXPORT => DEFAULT_EXPORT_NAME,
            name => name,
        };
        let is_import = declaration.kind == DeclarationKind::Import;
        let is_exported = match symbols[declaration.scope].kind {
            _ if declaration.scope == symbols.exports => true,
            ScopeKind::Function | ScopeKind::Block => false,
            ScopeKind::Members => !is_import,
            ScopeKind::Module => !is_import || declaration.scope != ScopeId::default(),
        };
        Spelling { name: name.to_owned(), is_exported }
    }
}

/// Returns whether `expression` may refer to what a name that satisfies `is_known_name` refers to.
fn may_refer_to(symbols: &Symbols, mut expression: ExpressionId, is_known_name: &dyn Fn(&str) -> bool) -> bool {
    loop {
        match symbols[expression] {
            Expression::Member { name, .. } if is_known_name(&symbols[name]) => return true,
            Expression::Member { object: inner, .. } | Expression::Type { path: inner, .. } => expression = inner,
            Expression::Name { name, .. } | Expression::Module(name) => return is_known_name(&symbols[name]),
            Expression::Declaration(id) => return is_known_name(&symbols[symbols[id].name]),
            Expression::Fallback(preferred, _) if may_refer_to(symbols, preferred, is_known_name) => return true,
            Expression::Fallback(_, alternative) => expression = alternative,
            Expression::Unknown | Expression::Null | Expression::Call { .. } => return false,
            _ => return true,
        }
    }
}

impl Resolver {
    /// Returns the names that `file` declares on `line`.
    pub fn collect_declared_names(&self, file: FileIndex, line: u32) -> Vec<Spelling> {
        let symbols = &self.store[file].symbols;
        let declarations = symbols.iter_declarations().filter(|(_, declaration)| declaration.line == line);
        let spellings = declarations.map(|(_, declaration)| Spelling::from_declaration(symbols, declaration));
        spellings.filter(|spelling| !spelling.name.is_empty() && !spelling.name.starts_with('@')).collect()
    }

    /// Returns the other names that `file` gives to a binding that satisfies `is_match`. `is_known_name` must accept the
    /// name that is declared for that binding, and the aliases that `file` can import.
    pub fn collect_aliases(
        &self,
        file: FileIndex,
        is_known_name: &dyn Fn(&str) -> bool,
        is_match: &dyn Fn(&Binding) -> bool,
    ) -> Vec<Spelling> {
        let (symbols, mut aliases) = (&self.store[file].symbols, Vec::<Spelling>::new());
        let matches_declaration = |id| {
            let target = self.create_evaluator().resolve_declaration(DeclarationRef { file, id }).target;
            is_match(&Binding { target, file })
        };
        let mut alias_names = rustc_hash::FxHashSet::<String>::default();
        let mut pending: Vec<_> = symbols.iter_declarations().filter(|(_, it)| !symbols[it.name].is_empty()).collect();
        loop {
            let previous_count = aliases.len();
            pending.retain(|&(id, declaration)| {
                let is_known_name = |name: &str| is_known_name(name) || alias_names.contains(name);
                let is_alias = declaration.kind == DeclarationKind::Import || declaration.flags.contains(Flags::ALIAS);
                let is_candidate = (is_alias && may_refer_to(symbols, declaration.value, &is_known_name))
                    || declaration.variable.is_some_and(|variable| is_known_name(&symbols[symbols[variable].name]));
                if is_candidate && matches_declaration(id) {
                    aliases.push(Spelling::from_declaration(symbols, declaration));
                    alias_names.insert(symbols[declaration.name].to_owned());
                }
                !is_candidate
            });
            if aliases.len() == previous_count {
                break;
            }
        }
        // A constructor calls another one by a keyword.
        let has_implicit_receiver = self.systems.get(self.store[file].language).semantics().has_implicit_receiver;
        let to_keyword = |name: &str| Spelling { name: name.to_owned(), is_exported: false };
        for (_, class) in symbols.iter_declarations().filter(|(_, it)| it.kind == DeclarationKind::Class) {
            let is_known_name = |name: &str| is_known_name(name) || alias_names.contains(name);
            if symbols.get_expressions(class.supertypes).iter().any(|&it| may_refer_to(symbols, it, &is_known_name)) {
                aliases.push(to_keyword("super"));
            }
            if has_implicit_receiver && is_known_name(&symbols[class.name]) {
                aliases.push(to_keyword("this"));
            }
        }
        aliases
    }
}

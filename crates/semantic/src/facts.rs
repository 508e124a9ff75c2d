//! A file's calls, imports and definitions, independent of any query.

use ast_find_source::Span;
use ast_find_syntax::{CallForm, DefForm, ImportBase, ImportForm, Node, NodeId};

use crate::nesting::find_innermost_containers;

/// Each list is sorted by span. An absent component has an empty span.
#[derive(Debug, Default)]
pub struct Facts {
    /// The first package, namespace or module that the file declares, or an empty string.
    pub namespace: String,
    pub defs: Vec<Def>,
    pub imports: Vec<Import>,
    pub calls: Vec<Call>,
    /// Never cached, because there is one reference per identifier.
    pub refs: Vec<Ref>,
    /// The start offset of each syntax error, and the range whose facts it may have corrupted.
    pub errors: Vec<(u32, Span)>,
    /// A syntax error shifted the end of a body, so a parse that folds that body may yield different facts.
    pub has_unbalanced_bodies: bool,
    pub(crate) arguments: Vec<Span>,
    /// The path that qualifies each group of imports. Extracted with `refs`.
    pub(crate) group_prefixes: Vec<String>,
    /// The local names of functions that load modules, and the roots of the calls that load one. Never cached.
    pub(crate) loader_aliases: Vec<String>,
    pub(crate) loader_roots: Vec<Root>,
    /// Sorted pairs of indexes into `imports`: the second is a conditional import of a name that the first declares.
    pub(crate) alternative_imports: Vec<(u32, u32)>,
    /// Indexes into `imports`, sorted by module.
    pub(crate) imports_by_module: std::sync::OnceLock<Vec<usize>>,
}

/// Selects the optional facts to extract. Definitions and imports without a form are always extracted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExtractOptions {
    pub calls: bool,
    pub refs: bool,
    /// Whether to extract the imports that have a form, and to retain the declarations that origins depend on.
    pub imports: bool,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub span: Span,
    pub name: Span,
    pub object: Span,
    pub form: CallForm,
    pub root: Root,
    /// Valid only for the tree from which the facts were extracted, like `node` in the other fact types.
    pub node: NodeId,
    pub(crate) arguments: std::ops::Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Ref {
    pub span: Span,
    pub root: Root,
    /// The identifier, or the string literal if `is_quoted` is set.
    pub node: NodeId,
    /// Whether the name is in a string that contains code, such as a quoted annotation.
    pub is_quoted: bool,
}

/// The first segment of a path, such as `a` in `a.b.c`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Root {
    pub span: Span,
    pub resolution: Resolution,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Resolution {
    /// A parameter, a local variable, or an expression that is not a name.
    #[default]
    Unknown,
    /// The name has no binding in the file.
    Unbound,
    /// The imported name `imports[import].names[name]`.
    Imported { import: u32, name: u32 },
    /// The import expression itself, as in `require("fs").open()`.
    Module { import: u32 },
    /// A reference in a group of imports, such as `b` in `use a::{b::c}`. `group` indexes `Facts::group_prefixes`.
    Grouped { group: u32 },
    /// An unbound reference whose position requires the name of a module.
    ModuleName,
}

#[derive(Clone, Debug)]
pub struct Import {
    /// Empty if the import only declares an alias, as `using` does in C++.
    pub span: Span,
    /// `None` if the module specifier is computed at run time.
    pub module: Option<String>,
    pub base: ImportBase,
    /// `None` for the language's import syntax and for `require`. An import with a form binds no names.
    pub form: Option<ImportForm>,
    /// Whether only a type checker loads the module.
    pub is_type_only: bool,
    pub names: Vec<ImportedName>,
    pub node: NodeId,
}

#[derive(Clone, Debug)]
pub struct ImportedName {
    /// The name as the module exports it, or `*` for a wildcard import.
    pub name: String,
    /// The name bound in the importing file. Empty if the import binds no name.
    pub local: String,
    /// The fully qualified name. For `*`, the common prefix of the imported names. Empty for a re-export.
    pub target: String,
}

#[derive(Clone, Debug)]
pub struct Def {
    pub span: Span,
    pub name: Span,
    pub form: DefForm,
    /// Offset at which the body starts, or the end of the definition if it has no body.
    pub signature_end: u32,
    /// The owning type of a definition declared outside that type, such as the receiver type of a Go method.
    pub owner: Span,
    pub decorators: Vec<Span>,
    /// For a variable, the functions that its initializer wraps, as in `memo(() => {})`.
    pub wrapped_functions: Span,
    /// Index of the enclosing definition in `Facts::defs`.
    pub parent: Option<u32>,
    pub node: NodeId,
}

impl Facts {
    pub fn get_arguments(&self, call: &Call) -> &[Span] {
        &self.arguments[call.arguments.start as usize..call.arguments.end as usize]
    }

    /// Returns the definition at index `def` and its enclosing definitions, innermost first.
    pub fn iter_enclosing_defs(&self, def: Option<u32>) -> impl Iterator<Item = &Def> {
        let get_def = |index: Option<u32>| index.map(|index| &self.defs[index as usize]);
        std::iter::successors(get_def(def), move |def| get_def(def.parent))
    }

    /// Returns whether `def` should be displayed by itself. Data definitions qualify only at module level, where some
    /// languages export functions and tables as variables. For a field, the enclosing type is more informative.
    pub fn is_standalone(&self, def: &Def) -> bool {
        !def.form.is_data()
            || self.iter_enclosing_defs(def.parent).next().is_none_or(|parent| parent.form == DefForm::Module)
    }

    /// Returns the index of the innermost enclosing definition for each of the sorted `spans`.
    pub fn find_enclosing_defs(&self, spans: impl IntoIterator<Item = Span>) -> Vec<Option<u32>> {
        find_innermost_containers(self.defs.iter().map(|def| def.span), spans, |_, _| false)
    }

    /// Returns, for each of the sorted `spans`, whether a function or method contains it.
    pub fn compute_in_function_flags(&self, spans: impl IntoIterator<Item = Span>) -> impl Iterator<Item = bool> {
        let functions = self.defs.iter().filter(|def| matches!(def.form, DefForm::Function | DefForm::Method));
        find_innermost_containers(functions.map(|def| def.span), spans, |_, _| true)
            .into_iter()
            .map(|function_index| function_index.is_some())
    }

    /// Returns, for each of the sorted `spans`, the span of the outermost function that contains it.
    pub(crate) fn find_outermost_functions(&self, spans: &[Span]) -> impl Iterator<Item = Option<Span>> + use<> {
        let defs = self.defs.iter().filter(|def| matches!(def.form, DefForm::Function | DefForm::Method));
        let mut functions: Vec<Span> = defs.map(|def| def.span).collect();
        functions.dedup_by(|inner, outer| inner.end <= outer.end);
        let indexes = find_innermost_containers(functions.iter().copied(), spans.iter().copied(), |_, _| true);
        indexes.into_iter().map(move |index| Some(functions[index? as usize]))
    }

    pub(crate) fn link_def_parents(&mut self) {
        let parents = self.find_enclosing_defs(self.defs.iter().map(|def| def.span));
        self.defs.iter_mut().zip(parents).for_each(|(def, parent)| def.parent = parent);
    }
}

impl Import {
    /// Returns an import that spans `node`.
    pub(crate) fn new(node: Node<'_>, module: Option<String>, names: Vec<ImportedName>) -> Import {
        let (span, base) = (node.span(), ImportBase::Default);
        Import { span, module, base, form: None, is_type_only: false, names, node: node.id() }
    }
}

impl ImportedName {
    pub(crate) fn new_wildcard(prefix: &str) -> ImportedName {
        ImportedName { name: "*".to_owned(), local: String::new(), target: prefix.to_owned() }
    }
}

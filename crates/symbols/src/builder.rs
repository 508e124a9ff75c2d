//! Builds [`Symbols`] incrementally. Contains what the languages' lowerings have in common.

use ast_find_source::Span;
use ast_find_syntax::Node;
use rustc_hash::FxHashMap;

use crate::model::{
    Declaration, DeclarationId, DeclarationKind, Expression, ExpressionId, Flags, List, Name, Namespaces, Scope,
    ScopeId, ScopeKind, Visibility,
};
use crate::symbols::Symbols;

/// Deeper nodes are not lowered, which bounds the stack. Their names resolve as unknown.
const MAX_DEPTH: u32 = 400;

pub(crate) struct Builder<'a> {
    pub source: &'a [u8],
    pub symbols: Symbols,
    pub scope: ScopeId,
    /// The expressions that the innermost function returns.
    pub returns: Vec<ExpressionId>,
    /// The innermost function.
    pub function: Option<DeclarationId>,
    names: FxHashMap<Box<str>, Name>,
    depth: u32,
}

/// The state that [`Builder::end_function`] restores.
pub(crate) struct OuterFunction {
    scope: ScopeId,
    returns: Vec<ExpressionId>,
    function: Option<DeclarationId>,
}

/// Returns the named children of `node`, without comments.
pub(crate) fn iter_children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|child| child.is_named() && !child.is_trivia())
}

pub(crate) fn iter_field<'t>(node: Node<'t>, field: &'static str) -> impl Iterator<Item = Node<'t>> {
    node.children().filter(move |child| child.field() == Some(field))
}

pub(crate) fn get_field<'t>(node: Node<'t>, field: &'static str) -> Option<Node<'t>> {
    iter_field(node, field).find(|child| child.is_named())
}

pub(crate) fn find_child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children().find(|child| child.kind() == kind)
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a [u8]) -> Builder<'a> {
        let symbols = Symbols {
            scopes: vec![Scope { kind: ScopeKind::Module, parent: None, owner: None }],
            expressions: vec![Expression::Unknown, Expression::Null],
            ..Symbols::default()
        };
        let (scope, returns, names) = Default::default();
        let mut builder = Builder { source, symbols, scope, returns, function: None, names, depth: 0 };
        builder.intern("");
        builder
    }

    pub fn finish(self) -> Symbols {
        let mut symbols = self.symbols;
        let line_feeds: Vec<usize> = memchr::memchr_iter(b'\n', self.source).collect();
        for declaration in &mut symbols.declarations {
            declaration.line = line_feeds.partition_point(|&offset| offset < declaration.offset as usize) as u32 + 1;
        }
        symbols.build_index();
        symbols.wildcards.sort_by_key(|entry| entry.0);
        symbols.uses.sort_by_key(|entry| entry.0);
        symbols.declarations.shrink_to_fit();
        symbols.expressions.shrink_to_fit();
        symbols
    }

    /// Returns whether the nesting limit allows another level. If so, the caller must call [`Builder::ascend`].
    pub fn descend(&mut self) -> bool {
        let is_allowed = self.depth < MAX_DEPTH;
        self.depth += u32::from(is_allowed);
        is_allowed
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Returns an empty string if the text is not UTF-8.
    pub fn get_text(&self, node: Node<'_>) -> &'a str {
        self.get_span_text(node.span())
    }

    pub fn get_span_text(&self, span: Span) -> &'a str {
        str::from_utf8(span.slice(self.source)).unwrap_or_default()
    }

    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.names.get(text) {
            return name;
        }
        let name = Name(self.symbols.name_ends.len() as u32);
        self.symbols.text += text;
        self.symbols.name_ends.push(self.symbols.text.len() as u32);
        self.names.insert(text.into(), name);
        name
    }

    pub fn add_scope(&mut self, kind: ScopeKind, owner: Option<DeclarationId>) -> ScopeId {
        let owner = owner.or(self.symbols[self.scope].owner);
        self.symbols.scopes.push(Scope { kind, parent: Some(self.scope), owner });
        ScopeId(self.symbols.scopes.len() as u32 - 1)
    }

    /// Enters a new block scope, and returns the scope to restore.
    pub fn enter_block(&mut self) -> ScopeId {
        let block = self.add_scope(ScopeKind::Block, None);
        std::mem::replace(&mut self.scope, block)
    }

    /// Creates the member scope of `owner`, without entering it.
    pub fn add_body(&mut self, owner: DeclarationId) -> ScopeId {
        let body = self.add_scope(ScopeKind::Members, Some(owner));
        self.symbols[owner].body = Some(body);
        body
    }

    pub fn begin_function(&mut self, function: DeclarationId) -> OuterFunction {
        let scope = self.add_scope(ScopeKind::Function, Some(function));
        OuterFunction {
            scope: std::mem::replace(&mut self.scope, scope),
            returns: std::mem::take(&mut self.returns),
            function: self.function.replace(function),
        }
    }

    /// Returns an expression for the function.
    pub fn end_function(&mut self, outer: OuterFunction) -> ExpressionId {
        let returns = std::mem::replace(&mut self.returns, outer.returns);
        let function = std::mem::replace(&mut self.function, outer.function).unwrap_or_default();
        self.symbols[function].value = self.add_union(&returns);
        self.scope = outer.scope;
        self.add(Expression::Declaration(function))
    }

    /// Records `value` as a result of the innermost function.
    pub fn add_return(&mut self, value: ExpressionId) {
        if let Some(function) = self.function {
            self.set_expected_type(value, self.symbols[function].declared_type);
        }
        self.returns.push(value);
    }

    /// Declares `name`, which starts at `offset`, in all namespaces of `scope`.
    pub fn declare_text(&mut self, scope: ScopeId, kind: DeclarationKind, name: &str, offset: u32) -> DeclarationId {
        let (name, (declared_type, value, expected_type)) = (self.intern(name), Default::default());
        let (type_parameters, parameters, supertypes, interfaces) = Default::default();
        self.symbols.declarations.push(Declaration {
            name,
            kind,
            flags: Flags::empty(),
            namespaces: Namespaces::all(),
            scope,
            visibility: Visibility::Everywhere,
            offset,
            line: 0,
            declared_type,
            value,
            expected_type,
            variable: None,
            body: None,
            type_parameters,
            parameters,
            supertypes,
            interfaces,
        });
        DeclarationId(self.symbols.declarations.len() as u32 - 1)
    }

    pub fn declare_in(
        &mut self,
        scope: ScopeId,
        kind: DeclarationKind,
        name: Node<'_>,
        namespaces: Namespaces,
    ) -> DeclarationId {
        let id = self.declare_text(scope, kind, self.get_text(name), name.span().start);
        self.symbols[id].namespaces = namespaces;
        id
    }

    pub fn declare(&mut self, kind: DeclarationKind, name: Node<'_>, namespaces: Namespaces) -> DeclarationId {
        self.declare_in(self.scope, kind, name, namespaces)
    }

    pub fn declare_anonymous(&mut self, kind: DeclarationKind, offset: u32) -> DeclarationId {
        self.declare_text(self.scope, kind, "", offset)
    }

    /// Declares a variable that is visible from offset `start` to the end of the current scope.
    pub fn declare_local(&mut self, name: Node<'_>, start: u32, value: ExpressionId) -> DeclarationId {
        let id = self.declare(DeclarationKind::Variable, name, Namespaces::VALUE);
        self.symbols[id].visibility = Visibility::Within { start, definite_end: u32::MAX, end: u32::MAX };
        self.symbols[id].value = value;
        id
    }

    /// Records that the variable `name` has the type `narrowed_type` within `range`.
    pub fn declare_narrowing(&mut self, name: Node<'_>, narrowed_type: ExpressionId, range: Span) {
        let value = self.add_name_text(self.get_text(name), name.span().start, Namespaces::VALUE);
        let id = self.declare(DeclarationKind::Narrowing, name, Namespaces::VALUE);
        let declaration = &mut self.symbols[id];
        declaration.visibility = Visibility::Within { start: range.start, definite_end: range.end, end: range.end };
        (declaration.declared_type, declaration.value) = (narrowed_type, value);
    }

    /// Returns the type that the context gives to the parameter at `index` of the innermost function.
    pub fn add_contextual_parameter(&mut self, index: usize) -> ExpressionId {
        self.add(Expression::Parameter { function: self.function.unwrap_or_default(), index: index as u32 })
    }

    /// Returns a function type.
    pub fn add_function_type(&mut self, parameter_types: &[ExpressionId], return_type: ExpressionId) -> ExpressionId {
        let function = self.declare_anonymous(DeclarationKind::Function, 0);
        let declare_parameter = |&declared_type: &ExpressionId| {
            let parameter = self.declare_anonymous(DeclarationKind::Parameter, 0);
            self.symbols[parameter].declared_type = declared_type;
            parameter
        };
        let parameters: Vec<_> = parameter_types.iter().map(declare_parameter).collect();
        self.symbols[function].parameters = self.add_declarations(&parameters);
        self.symbols[function].declared_type = return_type;
        self.add(Expression::Declaration(function))
    }

    pub fn add_wildcard(&mut self, scope: ScopeId, module: ExpressionId) {
        self.symbols.wildcards.push((scope, module));
    }

    pub fn add(&mut self, expression: Expression) -> ExpressionId {
        self.symbols.expressions.push(expression);
        ExpressionId(self.symbols.expressions.len() as u32 - 1)
    }

    pub fn add_list(&mut self, expressions: &[ExpressionId]) -> List {
        let start = if expressions.is_empty() { 0 } else { self.symbols.expression_lists.len() as u32 };
        self.symbols.expression_lists.extend(expressions);
        List { start, len: expressions.len() as u32 }
    }

    pub fn add_declarations(&mut self, declarations: &[DeclarationId]) -> List {
        let start = if declarations.is_empty() { 0 } else { self.symbols.declaration_lists.len() as u32 };
        self.symbols.declaration_lists.extend(declarations);
        List { start, len: declarations.len() as u32 }
    }

    /// Records that the name at `offset` means `expression`.
    pub fn record_use(&mut self, offset: u32, expression: ExpressionId) -> ExpressionId {
        self.symbols.uses.push((offset, expression));
        expression
    }

    pub fn add_name_text(&mut self, name: &str, offset: u32, namespaces: Namespaces) -> ExpressionId {
        let name = self.intern(name);
        self.add(Expression::Name { name, namespaces, scope: self.scope, offset, arguments: None })
    }

    pub fn add_name(&mut self, name: Node<'_>, namespaces: Namespaces) -> ExpressionId {
        let expression = self.add_name_text(self.get_text(name), name.span().start, namespaces);
        self.record_use(name.span().start, expression)
    }

    pub fn add_member_text(&mut self, object: ExpressionId, name: &str, namespaces: Namespaces) -> ExpressionId {
        if !object.is_known() {
            return object;
        }
        let name = self.intern(name);
        self.add(Expression::Member { object, name, namespaces, scope: self.scope, arguments: None })
    }

    pub fn add_member(&mut self, object: ExpressionId, name: Node<'_>, namespaces: Namespaces) -> ExpressionId {
        let expression = self.add_member_text(object, self.get_text(name), namespaces);
        self.record_use(name.span().start, expression)
    }

    /// Returns the member `name` of `object`, where `name` is in [`crate::protocol`].
    pub fn add_protocol(&mut self, object: ExpressionId, name: &str) -> ExpressionId {
        self.add_member_text(object, name, Namespaces::all())
    }

    pub fn add_item(&mut self, tuple: ExpressionId, index: usize) -> ExpressionId {
        if tuple.is_known() { self.add(Expression::Item { tuple, index: index as u32 }) } else { tuple }
    }

    pub fn add_call(
        &mut self,
        callee: ExpressionId,
        arguments: &[ExpressionId],
        type_arguments: &[ExpressionId],
        is_new: bool,
    ) -> ExpressionId {
        if !callee.is_known() {
            return callee;
        }
        let (list, type_arguments) = (self.add_list(arguments), self.add_list(type_arguments));
        if let Expression::Name { arguments, .. } | Expression::Member { arguments, .. } = &mut self.symbols[callee] {
            *arguments = Some(list);
        }
        let call = self.add(Expression::Call { callee, arguments: list, type_arguments, is_new });
        for (index, &argument) in arguments.iter().enumerate() {
            if self.is_context_sensitive(argument) {
                let expected_type = self.add(Expression::Argument { call, index: index as u32 });
                self.set_expected_type(argument, expected_type);
            }
        }
        call
    }

    fn is_context_sensitive(&self, expression: ExpressionId) -> bool {
        matches!(self.symbols[expression], Expression::Declaration(_))
    }

    /// Gives `value`, if it is an anonymous function or an object literal, the type that its context requires.
    pub fn set_expected_type(&mut self, value: ExpressionId, expected_type: ExpressionId) {
        if let Expression::Declaration(declaration) = self.symbols[value]
            && expected_type.is_known()
        {
            self.symbols[declaration].expected_type = expected_type;
        }
    }

    pub fn add_type(&mut self, path: ExpressionId, arguments: &[ExpressionId]) -> ExpressionId {
        let arguments = self.add_list(arguments);
        if path.is_known() { self.add(Expression::Type { path, arguments }) } else { path }
    }

    /// Returns an instance of the type `name` of the standard library.
    pub fn add_standard_type(&mut self, name: &str, arguments: &[ExpressionId]) -> ExpressionId {
        let name = self.intern(name);
        let path = self.add(Expression::Standard(name));
        self.add_type(path, arguments)
    }

    pub fn add_super(&mut self, class: DeclarationId) -> ExpressionId {
        let receiver = self.add(Expression::This(class));
        self.add(Expression::Super(receiver))
    }

    /// Returns an instance of the anonymous type `declaration`.
    pub fn add_instance(&mut self, declaration: DeclarationId) -> ExpressionId {
        let path = self.add(Expression::Declaration(declaration));
        self.add_type(path, &[])
    }

    pub fn add_module(&mut self, specifier: &str) -> ExpressionId {
        let specifier = self.intern(specifier);
        self.add(Expression::Module(specifier))
    }

    pub fn add_tuple(&mut self, items: &[ExpressionId]) -> ExpressionId {
        let items = self.add_list(items);
        self.add(Expression::Tuple(items))
    }

    pub fn add_union(&mut self, alternatives: &[ExpressionId]) -> ExpressionId {
        self.combine(alternatives, Expression::Union)
    }

    pub fn add_intersection(&mut self, parts: &[ExpressionId]) -> ExpressionId {
        self.combine(parts, Expression::Intersection)
    }

    fn combine(&mut self, operands: &[ExpressionId], operator: fn(List) -> Expression) -> ExpressionId {
        match *operands {
            [] => ExpressionId::UNKNOWN,
            [only] => only,
            _ => {
                let list = self.add_list(operands);
                self.add(operator(list))
            }
        }
    }

    pub fn add_fallback(&mut self, preferred: ExpressionId, alternative: ExpressionId) -> ExpressionId {
        match (preferred.is_known(), alternative.is_known()) {
            (true, true) => self.add(Expression::Fallback(preferred, alternative)),
            (true, false) => preferred,
            (false, _) => alternative,
        }
    }

    /// Returns whether `expression` consists only of names, so that a variable initialized with it is an alias.
    pub fn is_path(&self, mut expression: ExpressionId) -> bool {
        loop {
            match self.symbols[expression] {
                Expression::Member { object, name, .. } if !self.symbols[name].starts_with('@') => expression = object,
                Expression::Name { .. } | Expression::Module(_) | Expression::This(_) => return true,
                _ => return false,
            }
        }
    }
}

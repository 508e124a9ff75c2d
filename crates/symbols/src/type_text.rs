//! Parses a type that is written as text: in a JSDoc comment, a quoted annotation or a library description.
//!
//! The syntax is TypeScript's, plus Closure's `function(A): R` and Python's `List[T]`.

use ast_find_source::is_identifier_byte;

use crate::builder::Builder;
use crate::model::{DeclarationId, DeclarationKind, Expression, ExpressionId, Flags, Namespaces, ScopeId, protocol};

/// Builds the type for `path`, whose last segment is `name`, with `arguments`.
pub(crate) type ApplyType =
    fn(&mut Builder<'_>, path: ExpressionId, name: &str, arguments: &[ExpressionId]) -> ExpressionId;

pub(crate) struct TypeParser<'p, 'a> {
    pub builder: &'p mut Builder<'a>,
    /// The offset of the next byte in the source.
    pub offset: usize,
    pub end: usize,
    pub apply_type: ApplyType,
    /// The type that `this` means.
    pub this_type: ExpressionId,
}

impl<'a> TypeParser<'_, 'a> {
    /// Skips whitespace, including the `*` that continues a comment on the next line.
    pub fn peek(&mut self) -> Option<u8> {
        let (text, mut is_line_start) = (&self.builder.source[..self.end], false);
        while let Some(&byte) = text.get(self.offset) {
            match byte {
                b'\n' => is_line_start = true,
                b'*' if is_line_start => is_line_start = false,
                _ if byte.is_ascii_whitespace() => {}
                _ => return Some(byte),
            }
            self.offset += 1;
        }
        None
    }

    fn is_at(&mut self, token: &str) -> bool {
        self.peek().is_some() && self.builder.source[self.offset..self.end].starts_with(token.as_bytes())
    }

    pub fn accept(&mut self, token: &str) -> bool {
        let is_present = self.is_at(token);
        self.offset += if is_present { token.len() } else { 0 };
        is_present
    }

    /// Returns the next word and its offset. The word is empty if there is none.
    pub fn parse_word(&mut self) -> (&'a str, u32) {
        self.peek();
        let (start, text) = (self.offset, &self.builder.source[self.offset..self.end]);
        let len = text.iter().take_while(|&&byte| is_identifier_byte(byte) || byte == b'@').count();
        self.offset += len;
        (str::from_utf8(&text[..len]).unwrap_or_default(), start as u32)
    }

    pub fn parse_string(&mut self) -> Option<&'a str> {
        let quote = self.peek().filter(|byte| b"'\"`".contains(byte))?;
        let text = &self.builder.source[self.offset + 1..self.end];
        let len = memchr::memchr(quote, text)?;
        self.offset += len + 2;
        str::from_utf8(&text[..len]).ok()
    }

    pub fn parse_type(&mut self) -> ExpressionId {
        if !self.builder.descend() {
            return ExpressionId::UNKNOWN;
        }
        let mut alternatives = Vec::new();
        self.accept("|");
        while alternatives.is_empty() || self.accept("|") {
            let mut parts = vec![self.parse_postfix_type()];
            while self.accept("&") {
                parts.push(self.parse_postfix_type());
            }
            alternatives.push(self.builder.add_intersection(&parts));
        }
        self.builder.ascend();
        self.builder.add_union(&alternatives)
    }

    fn parse_postfix_type(&mut self) -> ExpressionId {
        while ["?", "!", "readonly "].iter().any(|prefix| self.accept(prefix)) {}
        let mut parsed = self.parse_primary_type();
        while self.accept("[") {
            parsed = match self.parse_string() {
                Some(key) => self.builder.add_member_text(parsed, key, Namespaces::all()),
                None if self.is_at("]") => self.builder.add_standard_type("Array", &[parsed]),
                None => {
                    self.parse_type();
                    self.builder.add_protocol(parsed, protocol::INDEX)
                }
            };
            self.accept("]");
        }
        parsed
    }

    fn parse_list(&mut self, close: &str) -> Vec<ExpressionId> {
        let mut types = Vec::new();
        while !self.accept(close) && (types.is_empty() || self.accept(",")) {
            self.accept("...");
            self.skip_label();
            types.push(self.parse_type());
            self.accept("=");
        }
        types
    }

    /// Skips the `name:` or `name?:` before the type of a parameter.
    fn skip_label(&mut self) {
        let start = self.offset;
        if self.parse_word().0.is_empty() || !(self.accept(":") || self.accept("?:")) {
            self.offset = start;
        }
    }

    fn parse_primary_type(&mut self) -> ExpressionId {
        if self.is_at("<") {
            let outer_scope = self.builder.enter_block();
            let type_parameters = self.parse_type_parameters();
            let function = self.parse_type();
            if let Expression::Declaration(function) = self.builder.symbols[function] {
                self.builder.symbols[function].type_parameters = self.builder.add_declarations(&type_parameters);
            }
            self.builder.scope = outer_scope;
            return function;
        }
        if self.accept("(") {
            let types = self.parse_list(")");
            return if self.accept("=>") { self.parse_return_type(&types) } else { self.builder.add_union(&types) };
        }
        if self.accept("[") {
            let items = self.parse_list("]");
            return self.builder.add_tuple(&items);
        }
        if self.accept("{") {
            return self.parse_object_type();
        }
        if self.parse_string().is_some() || self.accept("*") || self.accept("...") {
            return ExpressionId::UNKNOWN;
        }
        match self.parse_word() {
            ("" | "any" | "unknown", _) => ExpressionId::UNKNOWN,
            ("null" | "undefined" | "void" | "None", _) => ExpressionId::NULL,
            ("this", _) => self.this_type,
            ("function", _) if self.accept("(") => {
                let types = self.parse_list(")");
                if self.accept(":") {
                    self.parse_return_type(&types)
                } else {
                    self.builder.add_function_type(&types, ExpressionId::UNKNOWN)
                }
            }
            ("typeof", _) => {
                let first = self.parse_word();
                self.parse_path(first, Namespaces::VALUE).0
            }
            first => self.parse_named_type(first),
        }
    }

    fn parse_return_type(&mut self, parameter_types: &[ExpressionId]) -> ExpressionId {
        let return_type = self.parse_type();
        self.builder.add_function_type(parameter_types, return_type)
    }

    /// Returns the path that starts with `word`, and its last segment.
    fn parse_path(&mut self, (mut word, offset): (&'a str, u32), namespaces: Namespaces) -> (ExpressionId, &'a str) {
        let mut path = if word == "import" && self.accept("(") {
            let specifier = self.parse_string().unwrap_or_default();
            self.accept(")");
            self.builder.add_module(specifier)
        } else {
            let name = self.builder.add_name_text(word, offset, namespaces);
            self.builder.record_use(offset, name)
        };
        while !self.is_at(".<") && self.accept(".") {
            let (member, offset) = self.parse_word();
            (path, word) = (self.builder.add_member_text(path, member, namespaces), member);
            self.builder.record_use(offset, path);
        }
        (path, word)
    }

    fn parse_named_type(&mut self, first: (&'a str, u32)) -> ExpressionId {
        let (path, name) = self.parse_path(first, Namespaces::TYPE);
        let is_subscript = !["[]", "['", "[\""].iter().any(|token| self.is_at(token)) && self.is_at("[");
        let arguments = if self.accept("<") || self.accept(".<") {
            self.parse_list(">")
        } else if is_subscript && self.accept("[") {
            self.parse_list("]")
        } else {
            Vec::new()
        };
        (self.apply_type)(self.builder, path, name, &arguments)
    }

    /// Parses `<A, B: Bound>`, if present, and declares the parameters in the current scope.
    pub fn parse_type_parameters(&mut self) -> Vec<DeclarationId> {
        let mut parameters = Vec::new();
        while self.accept(if parameters.is_empty() { "<" } else { "," }) {
            let (name, offset) = self.parse_word();
            let parameter = self.builder.declare_text(self.builder.scope, DeclarationKind::TypeParameter, name, offset);
            if self.accept("extends ") {
                self.builder.symbols[parameter].declared_type = self.parse_type();
            }
            parameters.push(parameter);
        }
        self.accept(">");
        parameters
    }

    fn parse_object_type(&mut self) -> ExpressionId {
        let object = self.builder.declare_anonymous(DeclarationKind::Interface, self.offset as u32);
        let body = self.builder.add_body(object);
        while !self.accept("}") && self.parse_object_member(body) {
            let _ = self.accept(",") || self.accept(";");
        }
        self.builder.add_instance(object)
    }

    /// Returns whether a member was parsed.
    fn parse_object_member(&mut self, body: ScopeId) -> bool {
        let (name, offset) = if self.accept("[") {
            self.parse_list("]");
            (protocol::INDEX, self.offset as u32)
        } else {
            self.parse_word()
        };
        let is_optional = self.accept("?");
        let declared_type = if self.accept("(") {
            let types = self.parse_list(")");
            self.accept(":");
            self.parse_return_type(&types)
        } else if self.accept(":") {
            self.parse_type()
        } else {
            return false;
        };
        let field = self.builder.declare_text(body, DeclarationKind::Variable, name, offset);
        self.builder.symbols[field].declared_type = declared_type;
        self.builder.symbols[field].flags.set(Flags::OPTIONAL, is_optional);
        true
    }
}

//! Reads types from JSDoc comments. As in the TypeScript compiler, they apply only to JavaScript files.

use std::ops::Range;

use ast_find_syntax::{KindFlag, Node};
use memchr::{memchr_iter, memmem};

use super::types::apply_type;
use super::{Ecma, TYPE};
use crate::model::DeclarationKind::{Interface, TypeAlias, TypeParameter, Variable};
use crate::model::{DeclarationId, ExpressionId, ScopeId};
use crate::type_text::TypeParser;

/// The name of a tag, including `@`, and the range of its text.
type Tag<'a> = (&'a str, Range<usize>);

impl<'a> Ecma<'a> {
    /// Returns the range inside the JSDoc comment that directly precedes `node`.
    pub(super) fn find_comment(&self, node: Node<'_>) -> Option<Range<usize>> {
        let before = self.builder.source[..node.span().start as usize].trim_ascii_end().strip_suffix(b"*/")?;
        let start = memmem::rfind(before, b"/*")?;
        (!self.is_typescript && before.get(start + 2) == Some(&b'*')).then_some(start + 3..before.len())
    }

    fn collect_tags(&self, comment: Range<usize>) -> Vec<Tag<'a>> {
        let source = self.builder.source;
        let offsets = memchr_iter(b'@', &source[comment.clone()]).map(|offset| comment.start + offset);
        let starts: Vec<usize> =
            offsets.filter(|&offset| source[offset - 1].is_ascii_whitespace() || source[offset - 1] == b'*').collect();
        let build_tag = |(index, &start): (usize, &usize)| {
            let end = starts.get(index + 1).copied().unwrap_or(comment.end);
            let name_end =
                start + 1 + source[start + 1..end].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            (str::from_utf8(&source[start..name_end]).unwrap_or_default(), name_end..end)
        };
        starts.iter().enumerate().map(build_tag).collect()
    }

    fn create_parser(&mut self, range: Range<usize>) -> TypeParser<'_, 'a> {
        let this_type = self.add_this().unwrap_or_default();
        TypeParser { builder: &mut self.builder, offset: range.start, end: range.end, apply_type, this_type }
    }

    /// Parses `{Type} name`, where both parts are optional. Returns the type, the name and the name's offset.
    fn parse_tag(&mut self, range: Range<usize>) -> (Option<ExpressionId>, &'a str, u32) {
        let mut parser = self.create_parser(range);
        let declared_type = parser.accept("{").then(|| {
            let (start, is_variadic) = (parser.offset, parser.accept("..."));
            let declared_type = parser.parse_type();
            // The closing brace is found lexically, because the type may use unsupported syntax.
            let mut depth = 1;
            let is_closing = |byte: &u8| {
                depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
                depth == 0
            };
            let close = parser.builder.source[start..parser.end].iter().position(is_closing);
            parser.offset = close.map_or(parser.end, |len| start + len + 1);
            if is_variadic { parser.builder.add_standard_type("Array", &[declared_type]) } else { declared_type }
        });
        parser.accept("[");
        let (name, offset) = parser.parse_word();
        let is_nested_name = parser.builder.source.get(parser.offset) == Some(&b'.');
        (declared_type, if is_nested_name { "." } else { name }, offset)
    }

    /// Returns the type in the first tag of `node` whose name is `name`, with or without a plural `s`.
    pub(super) fn parse_type_tag(&mut self, node: Node<'_>, name: &str) -> Option<ExpressionId> {
        let tags = self.collect_tags(self.find_comment(node)?);
        let (_, range) = tags.into_iter().find(|(tag, _)| matches!(tag.strip_prefix(name), Some("" | "s")))?;
        self.parse_tag(range).0
    }

    /// Returns the name and the type in each `@param` tag of `node`.
    pub(super) fn parse_parameter_tags(&mut self, node: Node<'_>) -> Vec<(&'a str, ExpressionId)> {
        let tags = self.find_comment(node).map(|comment| self.collect_tags(comment)).unwrap_or_default();
        let mut parameters: Vec<(&str, ExpressionId)> = Vec::new();
        let mut properties = None;
        for (_, range) in tags.into_iter().filter(|(tag, _)| *tag == "@param") {
            let end = range.end;
            let (declared_type, name, offset) = self.parse_tag(range);
            let Some((parent_name, parent_type)) = parameters.last_mut().filter(|_| name == ".") else {
                parameters.push((name, declared_type.unwrap_or_default()));
                properties = None;
                continue;
            };
            // `@param {T} options.name` declares a property of the previous parameter.
            let members = *properties.get_or_insert_with(|| {
                let object = self.builder.declare_anonymous(Interface, offset);
                *parent_type = self.builder.add_instance(object);
                self.builder.add_body(object)
            });
            let (name, offset) =
                self.create_parser((offset as usize + parent_name.len() + 1).min(end)..end).parse_word();
            self.declare_property(members, (declared_type, name, offset));
        }
        parameters
    }

    fn declare_property(&mut self, members: ScopeId, (declared_type, name, offset): (Option<ExpressionId>, &str, u32)) {
        let property = self.builder.declare_text(members, Variable, name, offset);
        self.builder.symbols[property].declared_type = declared_type.unwrap_or_default();
    }

    /// Declares the names in the `@template` tags of `comment` in the current scope.
    pub(super) fn declare_template_tags(&mut self, comment: Range<usize>) -> Vec<DeclarationId> {
        let mut parameters = Vec::new();
        for (_, range) in self.collect_tags(comment).into_iter().filter(|(tag, _)| *tag == "@template") {
            let (mut bound, mut name, mut offset) = self.parse_tag(range.clone());
            while !name.is_empty() {
                let parameter = self.builder.declare_text(self.builder.scope, TypeParameter, name, offset);
                self.builder.symbols[parameter].declared_type = bound.take().unwrap_or_default();
                self.builder.symbols[parameter].namespaces = TYPE;
                parameters.push(parameter);
                let mut parser = self.create_parser((offset as usize + name.len()).min(range.end)..range.end);
                (name, offset) = if parser.accept(",") { parser.parse_word() } else { ("", 0) };
            }
        }
        parameters
    }

    /// Declares and exports the types of all `@typedef`, `@callback` and `@import` tags in the file.
    pub(super) fn declare_documented_types(&mut self, root: Node<'_>) {
        let source = self.builder.source;
        if self.is_typescript
            || !["@typedef", "@callback", "@import"].iter().any(|tag| memmem::find(source, tag.as_bytes()).is_some())
        {
            return;
        }
        for comment in root.descendants().filter(|node| node.has_flag(KindFlag::Comment)) {
            // A folded comment node may cover several comments.
            let Range { mut start, end } = comment.span().range();
            while let Some(open) = memmem::find(&source[start..end], b"/**").map(|offset| start + offset + 3) {
                start = memmem::find(&source[open..end], b"*/").map_or(end, |len| open + len);
                self.declare_comment_types(open..start);
            }
        }
    }

    fn declare_comment_types(&mut self, comment: Range<usize>) {
        let tags = self.collect_tags(comment.clone());
        for (index, (tag, range)) in tags.iter().enumerate() {
            let details = tags[index + 1..].iter().take_while(|(tag, _)| !matches!(*tag, "@typedef" | "@callback"));
            match *tag {
                "@import" => _ = self.declare_import_tag(range.clone()),
                "@typedef" | "@callback" => {
                    let outer_scope = self.builder.enter_block();
                    let type_parameters = self.declare_template_tags(comment.clone());
                    let (declared_type, name, offset) = self.parse_tag(range.clone());
                    let alias = self.builder.declare_text(outer_scope, TypeAlias, name, offset);
                    let scope = self.builder.scope;
                    self.builder.symbols[scope].owner = Some(alias);
                    self.builder.symbols[alias].declared_type = match *tag {
                        "@callback" => self.parse_callback(details),
                        _ => declared_type
                            .filter(|id| id.is_known())
                            .unwrap_or_else(|| self.parse_properties(details, offset)),
                    };
                    self.builder.symbols[alias].type_parameters = self.builder.add_declarations(&type_parameters);
                    (self.builder.symbols[alias].namespaces, self.builder.scope) = (TYPE, outer_scope);
                    self.export_declaration(alias, false);
                }
                _ => {}
            }
        }
    }

    fn parse_properties<'t>(&mut self, tags: impl Iterator<Item = &'t Tag<'t>>, offset: u32) -> ExpressionId {
        let object = self.builder.declare_anonymous(Interface, offset);
        let members = self.builder.add_body(object);
        for (_, range) in tags.filter(|(tag, _)| matches!(*tag, "@property" | "@prop")) {
            let property = self.parse_tag(range.clone());
            self.declare_property(members, property);
        }
        self.builder.add_instance(object)
    }

    fn parse_callback<'t>(&mut self, tags: impl Iterator<Item = &'t Tag<'t>>) -> ExpressionId {
        let (mut parameter_types, mut return_type) = (Vec::new(), ExpressionId::UNKNOWN);
        for (tag, range) in tags {
            match *tag {
                "@param" => parameter_types.push(self.parse_tag(range.clone()).0.unwrap_or_default()),
                "@return" | "@returns" => return_type = self.parse_tag(range.clone()).0.unwrap_or_default(),
                _ => {}
            }
        }
        self.builder.add_function_type(&parameter_types, return_type)
    }

    /// Parses `@import Default, { A, B as C } from "m"` or `@import * as M from "m"`.
    fn declare_import_tag(&mut self, range: Range<usize>) -> Option<()> {
        let (mut parser, mut names, mut is_in_braces) = (self.create_parser(range), Vec::new(), false);
        let specifier = loop {
            is_in_braces = (is_in_braces || parser.accept("{")) && !parser.accept("}");
            let word = if parser.accept("*") { ("*", 0) } else { parser.parse_word() };
            match word.0 {
                "from" if !is_in_braces => break parser.parse_string()?,
                "" => return None,
                name => {
                    let alias = if parser.accept("as ") { parser.parse_word() } else { word };
                    names.push((if is_in_braces || name == "*" { name } else { "default" }, word.1, alias));
                }
            }
            parser.accept(",");
        };
        let module = self.builder.add_module(specifier);
        for (name, name_offset, (alias, offset)) in names {
            self.declare_alias(ScopeId::default(), alias, offset, |lowering, namespaces| {
                if name == "*" {
                    return module;
                }
                let export = lowering.add_export(module, name, namespaces);
                lowering.builder.record_use(name_offset, export)
            });
        }
        Some(())
    }
}

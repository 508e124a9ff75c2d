//! The result of scanning markup, and the steps that all kinds of markup share.

use ast_find_source::Span;
use bstr::ByteSlice;

use super::layout::{Region, RegionKind};
use super::lexer::is_name_byte;
use super::tags::{Tag, TagKind};

/// Elements that have no end tag.
const VOID_ELEMENTS: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
/// The number of open elements that an end tag is compared with, which keeps unbalanced markup linear.
const MAX_IMPLIED_END_TAGS: usize = 64;

/// The script dialects, by file extension. Each can parse the dialects before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dialect {
    #[default]
    Js,
    Ts,
    Tsx,
}

#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// A region of the kind `Parameters` or `Signature` also opens a scope.
    Code(Region),
    /// Closes scopes until this number of them is open.
    CloseScopes(usize),
}

/// The code in a file, in source order.
#[derive(Default)]
pub(super) struct Markup<'a> {
    pub file: &'a [u8],
    pub pieces: Vec<Piece>,
    pub unsearched: Vec<Span>,
    pub implied_names: Vec<(Span, String)>,
    pub dialect: Dialect,
    /// Whether the regions that are added from now on are subject to character references.
    pub decodes_entities: bool,
    /// The names of the open elements and blocks, each with the value of `scope_count` at its start.
    open_elements: Vec<(&'a [u8], usize)>,
    scope_count: usize,
}

impl<'a> Markup<'a> {
    pub fn new(file: &'a [u8], decodes_entities: bool) -> Markup<'a> {
        Markup { file, decodes_entities, ..Markup::default() }
    }

    /// Returns the span of `part`, which must be a subslice of the file.
    pub fn locate_slice(&self, part: &[u8]) -> Span {
        let start = part.as_ptr().addr() - self.file.as_ptr().addr();
        Span::from(start..start + part.len())
    }

    /// Adds a region. `code` must be a subslice of the file, and is ignored if it is a blank expression.
    pub fn push_code(&mut self, kind: RegionKind, code: &[u8]) {
        if code.trim_ascii().is_empty() && !matches!(kind, RegionKind::Script | RegionKind::Statements) {
            return;
        }
        let decodes_entities = self.decodes_entities && kind != RegionKind::Script;
        self.pieces.push(Piece::Code(Region { span: self.locate_slice(code), kind, decodes_entities }));
        self.scope_count += usize::from(matches!(kind, RegionKind::Parameters | RegionKind::Signature));
    }

    /// Adds the `body` of the script that `tag` starts, unless it is data or a template.
    pub fn push_script(&mut self, tag: &Tag, body: Span) {
        let mut dialect = Dialect::Js;
        for name in ["type", "lang"] {
            let value = tag.find_value(self.file, name).unwrap_or_default().to_ascii_lowercase();
            let media_type = value.split_str(";").next().unwrap_or_default().trim_ascii();
            let subtype = media_type.rsplit_str("/").next().unwrap_or_default();
            match subtype.strip_prefix(b"x-").unwrap_or(subtype) {
                b"" | b"module" | b"javascript" | b"ecmascript" | b"babel" | b"js" | b"jsx" => {}
                b"ts" | b"typescript" => dialect = Dialect::Ts,
                b"tsx" => dialect = Dialect::Tsx,
                b"coffee" | b"coffeescript" => return self.unsearched.push(body),
                _ => return,
            }
        }
        self.dialect = self.dialect.max(dialect);
        self.push_code(RegionKind::Script, body.slice(self.file));
    }

    /// Adds the name of `tag` as a reference if it is a component, such as `Button` or `ui.Button`.
    pub fn push_component_name(&mut self, tag: &Tag) {
        let name = tag.name.slice(self.file);
        if is_member_path(name) && (name[0].is_ascii_uppercase() || name.contains(&b'.')) {
            self.push_code(RegionKind::Expression, name);
        }
    }

    /// Records that `spelling`, a subslice of the file, uses the variable `name`.
    pub fn push_implied_name(&mut self, spelling: &[u8], name: &[u8]) {
        self.implied_names.push((self.locate_slice(spelling), name.to_str_lossy().into_owned()));
    }

    pub fn depth(&self) -> usize {
        self.open_elements.len()
    }

    pub fn open_element(&mut self, name: &'a [u8]) {
        self.open_elements.push((name, self.scope_count));
    }

    /// Closes the innermost element called `name`, the elements in it, and the scopes that they opened.
    pub fn close_element(&mut self, name: &[u8]) {
        let mut candidates = self.open_elements.iter().enumerate().rev().take(MAX_IMPLIED_END_TAGS);
        let Some((index, &(_, scope_count))) = candidates.find(|(_, (open_name, _))| *open_name == name) else {
            return;
        };
        self.open_elements.truncate(index);
        if self.scope_count > scope_count {
            self.scope_count = scope_count;
            self.pieces.push(Piece::CloseScopes(scope_count));
        }
    }

    /// Processes a tag of a component's template. `push_attributes` is called inside the element's scope.
    pub fn push_element_tag(&mut self, tag: &Tag, push_attributes: impl FnOnce(&mut Self)) {
        let name = tag.name.slice(self.file);
        if tag.kind == TagKind::Other {
            return;
        }
        self.push_component_name(tag);
        if tag.kind != TagKind::End {
            self.open_element(name);
            push_attributes(self);
        }
        if tag.kind != TagKind::Start || VOID_ELEMENTS.iter().any(|void| void.as_bytes() == name) {
            self.close_element(name);
        }
    }

    /// Returns the text from `start` to the next `</name`, for an element whose content is not markup.
    pub fn find_block_content(&self, name: &[u8], start: u32) -> Span {
        let rest = &self.file[start as usize..];
        self.locate_slice(&rest[..rest.find([b"</", name].concat()).unwrap_or(rest.len())])
    }

    /// Returns whether `tag` starts a template in another language, such as Pug.
    pub fn is_foreign_template(&self, tag: &Tag) -> bool {
        let has_other_language = tag.find_value(self.file, "lang").is_some_and(|lang| !matches!(lang, b"" | b"html"));
        tag.kind == TagKind::Start && tag.name.slice(self.file) == b"template" && has_other_language
    }
}

/// Returns whether `text` has the form `a` or `a.b`, and is not a reserved word that is common as an attribute name.
pub(super) fn is_member_path(text: &[u8]) -> bool {
    let is_name = |name: &[u8]| {
        name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(|&byte| is_name_byte(byte))
    };
    text.split_str(".").all(is_name) && !matches!(text, b"class" | b"for" | b"default")
}

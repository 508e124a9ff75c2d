//! The location of the embedded code in a file.

use ast_find_source::Span;

/// The parts of a [`super::LanguageSource`]. Empty if the whole text is the user's code.
#[derive(Debug, Default)]
pub struct Layout {
    /// The code, sorted and disjoint. The text between regions is filler that joins them into one program.
    pub regions: Vec<Region>,
    /// Sorted spans of filler inside a region, which replaces a notebook's magic.
    pub placeholders: Vec<Span>,
    /// Spans that may contain code and that the parsed text does not represent.
    pub unsearched: Vec<Span>,
    /// The uses of a variable under another spelling, such as `<my-button>`, each with the variable's name.
    pub implied_names: Vec<(Span, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub span: Span,
    pub kind: RegionKind,
    /// Whether the host decodes character references such as `&amp;` in the region.
    pub decodes_entities: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    Script,
    Cell,
    Expression,
    /// An HTML event handler.
    Statements,
    /// A Vue event handler, which is statements if it contains a semicolon, and otherwise one expression.
    Handler,
    /// The variables of a loop or a slot, in the syntax of a parameter list.
    Parameters,
    /// The name and the parameters of a Svelte snippet.
    Signature,
    /// A variable that is also the name of an attribute.
    Shorthand(Shorthand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shorthand {
    /// `{name}` for `name={name}`.
    Braced,
    /// `:name` for `:name="name"`, or `bind:name` for `bind:name={name}`. An explicit value is inserted at
    /// `attribute_end`, between `value_prefix` and `value_suffix`.
    Directive { attribute_end: u32, value_prefix: &'static str, value_suffix: &'static str },
}

impl Layout {
    /// Returns the index of the last region that starts at or before `offset`.
    pub fn find_region_index(&self, offset: u32) -> Option<usize> {
        self.regions.partition_point(|region| region.span.start <= offset).checked_sub(1)
    }

    fn find_region(&self, offset: u32) -> Option<&Region> {
        self.find_region_index(offset).map(|index| &self.regions[index]).filter(|region| offset <= region.span.end)
    }

    /// Returns whether a node at `span` consists of the user's code, as opposed to filler.
    pub fn is_user_code(&self, span: Span) -> bool {
        let placeholder_count = self.placeholders.partition_point(|placeholder| placeholder.start <= span.start);
        let is_placeholder = self.placeholders[..placeholder_count].last().is_some_and(|last| last.contains(span));
        let is_in_region = self.find_region(span.start).is_some_and(|region| region.span.contains(span));
        self.regions.is_empty() || (is_in_region && !is_placeholder)
    }

    /// Returns whether `offset` is outside the script blocks and cells.
    pub fn is_in_markup(&self, offset: u32) -> bool {
        let is_block = |region: &Region| matches!(region.kind, RegionKind::Script | RegionKind::Cell);
        !self.regions.is_empty() && !self.find_region(offset).is_some_and(is_block)
    }
}

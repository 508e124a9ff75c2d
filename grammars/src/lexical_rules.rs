//! The minimal lexical rules needed to find the end of a body without parsing.

pub struct LexicalRules {
    pub line_comment: &'static str,
    /// Whether `/* */` nests; `None` if there are no such comments.
    pub block_comments_nest: Option<bool>,
    /// The string literal forms, in priority order. The first matching form is used.
    pub quotes: &'static [Quote],
    /// If set, `/` may start a regex literal after punctuation or after one of these keywords.
    pub regex_after: Option<&'static [&'static str]>,
    /// Whether `'` may be unpaired, as in a lifetime, and `name!(...)` contains tokens that are parsed as one unit.
    pub lifetimes_and_macros: bool,
    /// Whether `f() {};` parses as a brace initializer, so that folding a body to `{}` can change the parse.
    pub braces_initialize: bool,
    pub bodies: BodyStyle,
}

pub enum BodyStyle {
    /// Bodies are delimited by braces. `not_after` lists the tokens that precede braces (or their condition) that the
    /// query files do not mark with `@fold`. A missing entry causes a second parse, never a wrong result.
    Braced { not_after: &'static [&'static str] },
    /// A body is the indented block after a line that starts with one of `headers`.
    Indented { headers: &'static [&'static str] },
}

pub struct Quote {
    /// The literal prefix that precedes `open`.
    pub prefix: &'static str,
    pub open: &'static str,
    /// The closing delimiter. Empty if these rules cannot determine the end of the literal.
    pub close: &'static str,
    pub escape: Escape,
    pub multiline: bool,
    /// The delimiter that starts an interpolation, which extends to the matching `}`.
    pub interpolation_start: Option<&'static str>,
    /// Whether the literal contains no code or identifiers, unless an `f` or `t` prefix enables interpolation.
    pub is_plain_text: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    None,
    Backslash,
    Doubling,
}

impl Quote {
    pub(crate) const fn new_single_line(delimiter: &'static str) -> Quote {
        Quote {
            prefix: "",
            open: delimiter,
            close: delimiter,
            escape: Escape::Backslash,
            multiline: false,
            interpolation_start: None,
            is_plain_text: false,
        }
    }

    pub(crate) const fn new_multiline(delimiter: &'static str) -> Quote {
        Quote { multiline: true, ..Quote::new_single_line(delimiter) }
    }

    pub(crate) const fn new_raw(prefix: &'static str, open: &'static str, close: &'static str) -> Quote {
        Quote { prefix, close, escape: Escape::None, ..Quote::new_multiline(open) }
    }
}

impl LexicalRules {
    pub(crate) const C_LIKE: LexicalRules = LexicalRules {
        line_comment: "//",
        block_comments_nest: Some(false),
        quotes: &[Quote::new_single_line("\""), Quote::new_single_line("'")],
        regex_after: None,
        lifetimes_and_macros: false,
        braces_initialize: false,
        bodies: BodyStyle::Braced { not_after: &[] },
    };
}

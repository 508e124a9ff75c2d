//! Decides whether the whitespace between two tokens of a pattern is equivalent to that in the code.

use ast_find_grammars::Layout;
use ast_find_source::is_word_byte;

use crate::text::measure_indent;

/// The indentation of one token's line in the pattern and in the code. `usize::MAX` if the token continues a line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct IndentPair {
    pattern: usize,
    code: usize,
}

/// The boundary between two consecutive tokens.
pub(super) struct Boundary<'a> {
    /// The last byte of the first token.
    pub before: u8,
    /// The first byte of the second token.
    pub after: u8,
    /// Whether the first token starts its parent, like a prefix operator.
    pub follows_prefix: bool,
    /// Whether the first token is a metavariable that is bound to code in parentheses.
    pub follows_parentheses: bool,
    /// The whitespace and comments between the tokens.
    pub pattern_gap: &'a [u8],
    pub code_gap: &'a [u8],
}

fn is_operator_byte(byte: u8) -> bool {
    b"+-*/%&|^<>=!?:.".contains(&byte)
}

fn measure_last_line_indent(gap: &[u8]) -> usize {
    memchr::memrchr(b'\n', gap).map_or(usize::MAX, |offset| measure_indent(&gap[offset + 1..]))
}

impl Boundary<'_> {
    /// Returns whether the two gaps have the same meaning. Records the line's indentation in `indents`.
    pub fn is_equivalent(&self, layout: Layout, indents: &mut Vec<IndentPair>) -> bool {
        self.has_equivalent_spacing(layout) && (layout == Layout::Free || self.has_equivalent_lines(layout, indents))
    }

    fn has_equivalent_spacing(&self, layout: Layout) -> bool {
        let Boundary { before, after, .. } = *self;
        let is_significant = match (self.pattern_gap.is_empty(), self.code_gap.is_empty()) {
            // `ab` is not `a b`, `--a` is not `- -a`, `a[b]` is not `a [b]`, and `$F(b)` is not `(a) (b)`.
            (true, false) => {
                (is_word_byte(before) && (is_word_byte(after) || after == b'['))
                    || (is_operator_byte(before) && before == after)
                    || (self.follows_parentheses && after == b'(')
            }
            // `a * b` is not `a *b`.
            (false, true) => self.follows_prefix && is_operator_byte(before),
            _ => return true,
        };
        let is_delimiter = |byte: u8| b";|&(){}<>,".contains(&byte);
        !is_significant && (layout != Layout::Words || is_delimiter(before) || is_delimiter(after) || before == b':')
    }

    fn has_equivalent_lines(&self, layout: Layout, indents: &mut Vec<IndentPair>) -> bool {
        if b"([{,;".contains(&self.before) || b")]}.".contains(&self.after) {
            return true;
        }
        let pair = IndentPair {
            pattern: measure_last_line_indent(self.pattern_gap),
            code: measure_last_line_indent(self.code_gap),
        };
        match (pair.pattern == usize::MAX, pair.code == usize::MAX) {
            (true, true) => return true,
            (false, false) => {}
            _ if is_operator_byte(self.before) => {}
            _ => return false,
        }
        if layout != Layout::Indentation || indents.contains(&pair) {
            return true;
        }
        // Indentation may differ in width, but must order the lines in the same way.
        indents.push(pair);
        indents.iter().all(|other| other.pattern.cmp(&pair.pattern) == other.code.cmp(&pair.code))
    }
}

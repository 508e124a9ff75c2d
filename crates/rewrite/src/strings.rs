//! Converts text between kinds of string literal, preserving its value.

use ast_find_syntax::{Escapes, Mark, Node, StringSyntax};
use bstr::ByteSlice;

const NAMED_ENTITIES: [(&str, u8); 7] = [
    ("&amp;", b'&'),
    ("&lt;", b'<'),
    ("&gt;", b'>'),
    ("&quot;", b'"'),
    ("&#39;", b'\''),
    ("&#123;", b'{'),
    ("&#125;", b'}'),
];

/// The kind of one string literal.
#[derive(Clone, PartialEq)]
pub(crate) struct StringStyle {
    pub syntax: StringSyntax,
    /// The text before the first quote, such as `rb`.
    pub prefix: Vec<u8>,
    /// The quote character, or the first delimiter of a literal without quotes. `None` for markup text.
    pub quote: Option<u8>,
    pub is_triple_quoted: bool,
}

/// One unit of a string's contents.
#[derive(Clone, Copy)]
enum Unit<'t> {
    Plain(u8),
    Escaped(u8),
    /// An escape sequence that is not decoded.
    Sequence(&'t [u8]),
}

impl StringStyle {
    /// Returns the style of `node` if it is a string literal.
    pub fn from_node(node: Node<'_>, code: &[u8]) -> Option<StringStyle> {
        let syntax = node.find_mark(Mark::String, code, |_| true)?.string;
        let text = node.text(code);
        let prefix_len = text.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"@$#%~".contains(byte)).count();
        let (prefix, rest) = text.split_at(prefix_len);
        let is_triple_quoted = rest.starts_with(b"\"\"\"") || rest.starts_with(b"'''");
        Some(StringStyle { syntax, prefix: prefix.to_vec(), quote: rest.first().copied(), is_triple_quoted })
    }

    pub fn new(escapes: Escapes, quote: Option<u8>) -> StringStyle {
        let syntax = StringSyntax { escapes, ..StringSyntax::default() };
        StringStyle { syntax, prefix: Vec::new(), quote, is_triple_quoted: false }
    }

    /// Returns whether contents can move unchanged between `self` and `other`.
    pub fn is_equivalent(&self, other: &StringStyle) -> bool {
        (self.quote, self.is_triple_quoted) == (other.quote, other.is_triple_quoted)
            && self.prefix == other.prefix
            && (self.syntax.escapes == Escapes::Entities) == (other.syntax.escapes == Escapes::Entities)
    }

    /// Returns whether interpolations have the same syntax in `self` and `other`.
    pub fn has_same_interpolation(&self, other: &StringStyle) -> bool {
        (self.syntax.sigils, self.syntax.doubled) == (other.syntax.sigils, other.syntax.doubled)
            && self.syntax.escapes != Escapes::Opaque
            && other.syntax.escapes != Escapes::Opaque
    }

    fn has_backslash_sequences(&self) -> bool {
        matches!(self.syntax.escapes, Escapes::Backslash | Escapes::Bytes | Escapes::LiteralUnknown)
    }

    fn has_backslash_escapes(&self) -> bool {
        self.has_backslash_sequences() || self.syntax.escapes == Escapes::Minimal
    }

    fn iter_sigils(&self) -> impl Iterator<Item = &[u8]> {
        self.syntax.sigils.split_whitespace().map(str::as_bytes)
    }

    /// Decodes the first unit of `text`, which is not empty, and returns it with its length.
    fn decode_unit<'t>(&self, text: &'t [u8]) -> Option<(Unit<'t>, usize)> {
        let StringSyntax { escapes, doubled, .. } = self.syntax;
        let is_doubled = |byte: u8| {
            doubled.as_bytes().contains(&byte) || (escapes == Escapes::DoubledQuote && self.quote == Some(byte))
        };
        Some(match *text {
            [byte, ..] if escapes == Escapes::Opaque && !is_plain_byte(byte) => return None,
            [b'\\', next, ..] if self.has_backslash_escapes() => {
                let is_literal = next == b'\\'
                    || self.quote == Some(next)
                    || self.iter_sigils().any(|sigil| sigil[0] == next)
                    || (matches!(escapes, Escapes::Backslash | Escapes::Bytes) && b"\"'".contains(&next));
                if is_literal {
                    (Unit::Escaped(next), 2)
                } else if self.has_backslash_sequences() {
                    let has_braces = b"Nu".contains(&next) && text.get(2) == Some(&b'{');
                    let len = if has_braces { text.find_byte(b'}')? + 1 } else { 2 };
                    (Unit::Sequence(&text[..len]), len)
                } else if next == b'\n' {
                    return None;
                } else {
                    (Unit::Plain(b'\\'), 1)
                }
            }
            [first, second, ..] if first == second && is_doubled(first) => (Unit::Escaped(first), 2),
            [b'&', ..] if escapes == Escapes::Entities && starts_entity(&text[1..]) => {
                let apostrophe = [("&apos;", b'\'')];
                let (entity, byte) =
                    NAMED_ENTITIES.iter().chain(&apostrophe).find(|(entity, _)| text.starts_with(entity.as_bytes()))?;
                (Unit::Escaped(*byte), entity.len())
            }
            // Compilers disagree on the value of a line break in an attribute.
            [b'\n', ..] if escapes == Escapes::Entities => return None,
            _ => (Unit::Plain(text[0]), 1),
        })
    }

    /// Appends the literal character `byte`. `following` is the decoded text after it.
    fn encode_byte(&self, byte: u8, following: &[u8], output: &mut Vec<u8>) -> Option<()> {
        let StringSyntax { escapes, doubled, is_multiline, .. } = self.syntax;
        let is_quote = self.quote == Some(byte);
        let starts_sigil = self.iter_sigils().any(|sigil| sigil[0] == byte && following.starts_with(&sigil[1..]));
        let is_markup_delimiter = (self.quote.is_none() && b"<>{}".contains(&byte))
            || (byte == b'&' && (following.is_empty() || following[0] == b'#' || following[0].is_ascii_alphabetic()));
        match escapes {
            Escapes::Opaque if !is_plain_byte(byte) => return None,
            Escapes::Bytes if !byte.is_ascii() => return None,
            Escapes::Entities if is_quote || is_markup_delimiter => {
                output.extend(NAMED_ENTITIES.iter().find(|(_, value)| *value == byte)?.0.bytes());
            }
            Escapes::DoubledQuote if is_quote => output.extend([byte, byte]),
            _ if doubled.as_bytes().contains(&byte) => output.extend([byte, byte]),
            _ if byte == b'\n' && !is_multiline && !self.is_triple_quoted => {
                output.extend(self.has_backslash_sequences().then_some(b"\\n")?);
            }
            _ if self.has_backslash_escapes() && (byte == b'\\' || is_quote || starts_sigil) => {
                output.extend([b'\\', byte])
            }
            // A longer delimiter may admit the quote. The output is parsed again, which detects the exceptions.
            _ if starts_sigil || (is_quote && !self.is_triple_quoted && !self.prefix.contains(&b'#')) => return None,
            _ => output.push(byte),
        }
        Some(())
    }
}

fn is_plain_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b" _-.,:".contains(&byte)
}

fn starts_entity(after_ampersand: &[u8]) -> bool {
    let name_len = after_ampersand.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'#').count();
    name_len > 0 && after_ampersand.get(name_len) == Some(&b';')
}

/// Returns contents for a `target` string that have the value of `text` in a `source` string, or `None` if `target`
/// cannot represent that value. `text` contains no interpolation, but may contain the delimiters of an adjacent one.
pub(crate) fn convert_text(text: &[u8], source: &StringStyle, target: &StringStyle) -> Option<Vec<u8>> {
    if source.is_equivalent(target) {
        return Some(text.to_vec());
    }
    let (mut units, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (unit, len) = source.decode_unit(rest)?;
        units.push(unit);
        rest = &rest[len..];
    }
    let to_byte = |unit: &Unit<'_>| if let Unit::Plain(byte) | Unit::Escaped(byte) = *unit { byte } else { b'\\' };
    let (decoded, mut output) = (units.iter().map(to_byte).collect::<Vec<_>>(), Vec::with_capacity(text.len()));
    for (index, unit) in units.into_iter().enumerate() {
        let is_shared_sigil =
            |byte: u8| source.has_same_interpolation(target) && source.iter_sigils().any(|sigil| sigil[0] == byte);
        match unit {
            Unit::Plain(byte) if is_shared_sigil(byte) => output.push(byte),
            Unit::Plain(byte) | Unit::Escaped(byte) => target.encode_byte(byte, &decoded[index + 1..], &mut output)?,
            Unit::Sequence([_, letter @ (b'n' | b't')])
                if !target.has_backslash_sequences() && target.syntax.is_multiline =>
            {
                output.push(if *letter == b'n' { b'\n' } else { b'\t' });
            }
            Unit::Sequence(sequence) => {
                let is_universal = target.has_backslash_sequences() && b"nrt".contains(&sequence[1]);
                // A template literal has no octal escapes.
                let is_invalid = target.quote == Some(b'`') && sequence[1].is_ascii_digit();
                let is_portable = is_universal || (source.syntax.escapes == target.syntax.escapes && !is_invalid);
                output.extend(is_portable.then_some(sequence)?);
            }
        }
    }
    Some(output)
}

/// Returns contents for a `target` string that have the value `text`.
pub(crate) fn escape_text(text: &[u8], target: &StringStyle) -> Option<Vec<u8>> {
    convert_text(text, &StringStyle::new(Escapes::None, Some(0)), target)
}

/// Returns whether `contents` ends with a numeric escape sequence that the byte `next` would extend.
pub(crate) fn has_open_escape(contents: &[u8], next: u8) -> bool {
    match contents.rsplit_once_str("\\").map(|(_, sequence)| sequence) {
        Some([b'x', digits @ ..]) => next.is_ascii_hexdigit() && digits.iter().all(u8::is_ascii_hexdigit),
        Some(digits @ ([_] | [_, _])) => next.is_ascii_digit() && digits.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// Applies the whitespace rule of markup text: each line break, with its adjacent whitespace, becomes one space between
/// words and is removed elsewhere.
pub(crate) fn collapse_line_breaks(text: &[u8]) -> Vec<u8> {
    let lines: Vec<&[u8]> = text.split_str("\n").collect();
    let trimmed_lines = lines.iter().enumerate().map(|(index, line)| {
        let line = if index > 0 { line.trim_ascii_start() } else { line };
        if index + 1 < lines.len() { line.trim_ascii_end() } else { line }
    });
    bstr::join(" ", trimmed_lines.filter(|line| !line.is_empty()))
}

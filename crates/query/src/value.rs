//! The right-hand side of a predicate: an exact string or a regex.

use std::fmt;

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

use crate::needle::{self, Needle};

const SEPARATORS: [&str; 3] = [".", "::", "->"];
/// The characters that can precede a segment of a symbol.
const SYMBOL_SEPARATORS: [char; 4] = ['.', ':', '#', '/'];

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    matcher: Matcher,
    is_qualified_name: bool,
}

#[derive(Clone, Debug)]
enum Matcher {
    Exact(String),
    Regex { regex: Regex, hir: Box<Hir>, flags: String },
}

impl Value {
    pub fn from_exact(text: impl Into<String>) -> Value {
        let text = text.into();
        Value { is_qualified_name: has_separator(&text), matcher: Matcher::Exact(text) }
    }

    /// Compiles `source` with `flags`. Returns a single-line error message on failure.
    pub fn from_regex(source: &str, flags: &str) -> Result<Value, String> {
        let [i, m, s, x] = ['i', 'm', 's', 'x'].map(|flag| flags.contains(flag));
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.case_insensitive(i).multi_line(m).dot_matches_new_line(s).ignore_whitespace(x);
        let hir = parser.build().parse(source).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        let mut builder = RegexBuilder::new(source);
        builder.case_insensitive(i).multi_line(m).dot_matches_new_line(s).ignore_whitespace(x);
        let regex = builder.build().map_err(|error| error.to_string())?;
        Ok(Value {
            is_qualified_name: has_literal_separator(&hir),
            matcher: Matcher::Regex { regex, hir: Box::new(hir), flags: flags.to_owned() },
        })
    }

    pub fn matches(&self, text: &str) -> bool {
        match &self.matcher {
            Matcher::Exact(exact) => exact == text,
            Matcher::Regex { regex, .. } => regex.is_match(text),
        }
    }

    /// Like [`Value::matches`], but an exact value also matches a suffix of `symbol` that starts after a separator.
    pub fn matches_symbol(&self, symbol: &str) -> bool {
        let prefix = self.as_exact().and_then(|exact| symbol.strip_suffix(exact));
        prefix.is_some_and(|prefix| prefix.ends_with(SYMBOL_SEPARATORS)) || self.matches(symbol)
    }

    /// Returns the last segment of an exact value that is a symbol.
    pub fn get_last_segment(&self) -> Option<&str> {
        self.as_exact()?.rsplit(SYMBOL_SEPARATORS).next()
    }

    /// Returns needles of which the last segment of each matching symbol contains one, or `None` if the value does not
    /// constrain that segment.
    pub fn extract_last_segment_needles(&self) -> Option<Vec<Needle>> {
        let extract_needle = |suffix: &str, is_complete: bool| {
            let segment = suffix.rsplit(SYMBOL_SEPARATORS).next()?;
            Needle::split_words(segment, is_complete || segment != suffix, true).pop()
        };
        match &self.matcher {
            Matcher::Exact(exact) => Some(vec![extract_needle(exact, true)?]),
            Matcher::Regex { hir, .. } => {
                needle::extract_anchored_suffixes(hir)?.iter().map(|suffix| extract_needle(suffix, false)).collect()
            }
        }
    }

    pub fn as_exact(&self) -> Option<&str> {
        match &self.matcher {
            Matcher::Exact(exact) => Some(exact),
            Matcher::Regex { .. } => None,
        }
    }

    /// Returns whether the value contains a literal `.`, `::` or `->`, and therefore refers to a qualified name.
    pub fn is_qualified_name(&self) -> bool {
        self.is_qualified_name
    }

    /// Returns needle groups. Any matching text contains at least one needle from each group.
    ///
    /// Set `whole_words` if the tested text starts and ends at word boundaries in the file.
    pub fn extract_needles(&self, whole_words: bool) -> Vec<Vec<Needle>> {
        match &self.matcher {
            Matcher::Exact(exact) => {
                Needle::split_words(exact, whole_words, whole_words).into_iter().map(|needle| vec![needle]).collect()
            }
            Matcher::Regex { hir, .. } => needle::extract_regex_needles(hir, whole_words),
        }
    }
}

fn has_separator(text: &str) -> bool {
    SEPARATORS.iter().any(|separator| text.contains(separator))
}

fn has_literal_separator(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => has_separator(&String::from_utf8_lossy(&literal.0)),
        kind => kind.subs().iter().any(has_literal_separator),
    }
}

impl PartialEq for Matcher {
    fn eq(&self, other: &Matcher) -> bool {
        match (self, other) {
            (Matcher::Exact(left), Matcher::Exact(right)) => left == right,
            (Matcher::Regex { hir: left, .. }, Matcher::Regex { hir: right, .. }) => left == right,
            _ => false,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.matcher {
            Matcher::Exact(exact) => write!(formatter, "{exact:?}"),
            Matcher::Regex { regex, flags, .. } => write!(formatter, "/{regex}/{flags}"),
        }
    }
}

//! Detects a file whose matches depend on an encoding that the request does not specify, or specifies incorrectly.

use ast_find_source::{Code, Diagnostic, RequestOption, Source, Span};
use ast_find_syntax::{Grammar, LanguageSource, ParseError, ParseMode, Parser, Tree};

use crate::load_plan::{LoadPlan, NonAsciiScope};

/// A larger file is reported without the full parses that could show it to be unambiguous.
const MAX_COMPARED_BYTES: usize = 1 << 20;

/// Returns a warning if `source` is invalid in its encoding, or if a multibyte encoding would change the tree of `code`.
pub(crate) fn find_encoding_warning(
    parser: &mut Parser,
    source: &Source,
    code: &LanguageSource<'_>,
) -> Option<Diagnostic> {
    let (offset, problem) = if let Some(offset) = source.find_malformed_offset() {
        (offset, format!("the bytes are not valid {}", source.encoding().name()))
    } else {
        let mut offset_lists = source.find_punctuation_trail_bytes().into_iter();
        let offset = offset_lists.find_map(|offsets| find_ambiguous_offset(parser, source, code, &offsets))?;
        let byte = source.text()[offset as usize];
        let problem = format!(
            "the file is not UTF-8, and byte {byte:#04X} is either `{}` or part of a Shift_JIS, GBK or Big5 character",
            char::from(byte)
        );
        (offset, problem)
    };
    Some(build_warning(source, offset, &problem))
}

/// Returns a warning if `plan` looks for non-ASCII text where `code` has bytes of an unknown encoding.
pub(crate) fn find_undecoded_text_warning(
    parser: &mut Parser,
    source: &Source,
    code: &LanguageSource<'_>,
    plan: &dyn LoadPlan,
) -> Option<Diagnostic> {
    if !source.has_unknown_encoding()
        || plan.non_ascii_scope() == NonAsciiScope::Nowhere
        || !plan.may_match_if_decoded(code.language, &code.text)
    {
        return None;
    }
    let mut text = code.text.to_vec();
    if plan.non_ascii_scope() == NonAsciiScope::Code
        && text.len() <= MAX_COMPARED_BYTES
        && let Ok(tree) = parser.parse(Grammar::from_language(code.language)?, &code.text, ParseMode::Full, None)
    {
        let comments = tree.root().descendants().filter(|node| node.is_trivia());
        comments.for_each(|comment| text[comment.span().range()].fill(b' '));
    }
    let offset = str::from_utf8(&text).err()?.valid_up_to() as u32;
    Some(build_warning(source, offset, "the text is not UTF-8, so it cannot equal the query's non-ASCII characters"))
}

fn build_warning(source: &Source, offset: u32, problem: &str) -> Diagnostic {
    let message = format!("line {}: {problem}; matches may be missing or wrong", source.lines().find_line(offset));
    let warning = Diagnostic::warning(Code::AmbiguousEncoding, message).with_span(Span::new(offset, offset));
    warning.with_option_help(RequestOption::Encoding, "specify the file's encoding")
}

/// Parses `code` with and without the punctuation at `offsets`. If the second tree differs and has no more errors,
/// returns the first of `offsets` that can have caused the difference.
fn find_ambiguous_offset(
    parser: &mut Parser,
    source: &Source,
    code: &LanguageSource<'_>,
    offsets: &[u32],
) -> Option<u32> {
    // Embedded code has whitespace in place of the host's text.
    let is_in_code = |offset: &u32| code.text.get(*offset as usize) == source.text().get(*offset as usize);
    let offsets: Vec<u32> = offsets.iter().copied().filter(is_in_code).collect();
    let first_offset = *offsets.first()?;
    if code.text.len() > MAX_COMPARED_BYTES {
        return Some(first_offset);
    }
    let mut masked_text = code.text.to_vec();
    offsets.iter().for_each(|&offset| masked_text[offset as usize] = b'_');
    let grammar = Grammar::from_language(code.language)?;
    let trees = [&code.text[..], &masked_text].map(|text| parser.parse(grammar, text, ParseMode::Full, None));
    let (tree, masked_tree) = match trees {
        [Ok(tree), Ok(masked_tree)] => (tree, masked_tree),
        [Err(ParseError::Cancelled), _] | [_, Err(ParseError::Cancelled)] => return None,
        _ => return Some(first_offset),
    };
    if masked_tree.errors().count() > tree.errors().count() {
        return None;
    }
    let mut token_pairs = iter_tokens(&tree).zip(iter_tokens(&masked_tree));
    let ((span, _), _) = token_pairs.find(|(token, masked_token)| token != masked_token)?;
    offsets.iter().copied().find(|&offset| offset >= span.start).or(offsets.last().copied())
}

fn iter_tokens(tree: &Tree) -> impl Iterator<Item = (Span, u16)> {
    tree.root().descendants().filter(|node| node.first_child().is_none()).map(|node| (node.span(), node.kind_id()))
}

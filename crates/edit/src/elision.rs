//! Detects elision comments such as `# ... existing code ...`, which models write instead of unchanged lines.

use std::collections::HashSet;

use ast_find_source::{Code, Diagnostic};
use bstr::ByteSlice;

use crate::Block;

const ELISION_KEYWORDS: [&str; 5] = ["existing", "rest of", "unchanged", "remain", "as before"];
const ELISION_PREFIXES: [&str; 7] =
    ["rest of", "existing code", "existing logic", "existing impl", "same as before", "remaining code", "unchanged"];
const ELISION_SUFFIXES: [&str; 4] = ["unchanged", "the same", "as before", "..."];
/// A comment with more words is treated as an ordinary comment, unless it starts with `...` and an elision keyword.
const MAX_WORDS: usize = 8;

#[derive(PartialEq, PartialOrd)]
enum ElisionConfidence {
    None,
    /// Possibly an ordinary comment; treated as an elision only if REPLACE has fewer lines than SEARCH.
    Low,
    High,
}

fn classify_elision(line: &[u8]) -> ElisionConfidence {
    let text = line.trim_ascii().to_ascii_lowercase().replace("…", "...");
    let comment = text.trim_start_with(|c| "/#*-<!{; ".contains(c));
    let comment_text = comment.trim_with(|c| "/*->}()[] ".contains(c));
    if comment.len() == text.len() {
        ElisionConfidence::None
    } else if comment_text.starts_with(b"...")
        && ELISION_KEYWORDS.iter().any(|keyword| comment_text.contains_str(keyword))
    {
        ElisionConfidence::High
    } else if comment_text.fields().count() <= MAX_WORDS
        && (ELISION_PREFIXES.iter().any(|prefix| comment_text.starts_with_str(prefix))
            || ELISION_SUFFIXES.iter().any(|suffix| comment_text.ends_with_str(suffix)))
    {
        ElisionConfidence::Low
    } else {
        ElisionConfidence::None
    }
}

pub(crate) fn check_no_elision(block: &Block) -> Result<(), Diagnostic> {
    let lines = |text| <[u8]>::lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let (old, new): (Vec<_>, Vec<_>) = (lines(&block.search).collect(), lines(&block.replace).collect());
    let threshold = if new.len() < old.len() { ElisionConfidence::Low } else { ElisionConfidence::High };
    let is_elision = |line: &&&[u8]| classify_elision(line) >= threshold;
    let drops_lines = || {
        let retained: HashSet<_> = new.iter().collect();
        old.iter().any(|line| !retained.contains(line))
    };
    match new.iter().find(is_elision).filter(|_| !old.iter().any(|line| is_elision(&line)) && drops_lines()) {
        Some(line) => {
            let message = format!("REPLACE elides code with `{}`; include every line in full", line.as_bstr());
            Err(Diagnostic::error(Code::ElidedCode, message))
        }
        None => Ok(()),
    }
}

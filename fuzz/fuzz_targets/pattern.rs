//! Checks that pattern compilation and rewriting never panic, and that match and capture spans are in bounds.
#![no_main]

use ast_find_engine::{Files, Plan, Rewrite, Source};
use ast_find_fuzz::{allow_depth_error, select_files, split_grammar_and_text, write_temp_file};
use ast_find_pattern::{MatchOptions, Pattern};
use ast_find_syntax::{ParseMode, Parser};
use bstr::ByteSlice;

// `input` is a language selector byte, then `code`, `template` and `file` separated by form feeds.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((grammar, text)) = split_grammar_and_text(input) else { return };
    let [code, template, file] = text.splitn_str(3, "\x0c").collect::<Vec<_>>()[..] else { return };
    let (Ok(code), Ok(template)) = (code.to_str(), template.to_str()) else { return };
    let Ok(pattern) = Pattern::compile_fragment(grammar, code) else { return };
    assert!(!pattern.to_string().is_empty());
    let source = Source::decode(file.to_vec());
    let parsed = Parser::default().parse(grammar, source.text(), ParseMode::Full, None);
    let Some(tree) = allow_depth_error(parsed) else { return };
    for matched in pattern.find_matches(&tree, source.text(), &MatchOptions::default()).unwrap_or_default() {
        assert!(matched.span.end as usize <= source.text().len());
        assert!(matched.captures.iter().all(|span| span.is_empty() || matched.span.contains(*span)), "{matched:?}");
    }
    let files = Files { languages: vec![grammar.language], ..select_files(&write_temp_file("code", file)) };
    if let Ok(rewrite) = Rewrite::new(Plan::from_patterns(&[code]), template, files) {
        drop(rewrite.run());
    }
});

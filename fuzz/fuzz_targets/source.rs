//! Checks that fact extraction accepts any text, and that folded and unfolded parses of error-free text find the same
//! calls at the candidate offsets.
#![no_main]

use ast_find_engine::Source;
use ast_find_fuzz::{allow_depth_error, split_grammar_and_text};
use ast_find_semantic::{ExtractOptions, Facts};
use ast_find_syntax::{CandidateOffsets, ParseMode, Parser};
use bstr::ByteSlice;

const CACHED_FACTS: ExtractOptions = ExtractOptions { calls: true, refs: false, imports: true };

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((grammar, text)) = split_grammar_and_text(input) else { return };
    let (source, mut parser) = (Source::decode(text.to_vec()), Parser::default());
    let text = source.text();
    let mut parse_facts = |parse_mode, candidates: Option<&CandidateOffsets>| {
        let tree = allow_depth_error(parser.parse(grammar, text, parse_mode, candidates))?;
        let facts =
            Facts::extract(&tree, text, ExtractOptions { refs: parse_mode != ParseMode::Facts, ..CACHED_FACTS });
        Some((facts, tree))
    };
    let Some((unfolded, tree)) = parse_facts(ParseMode::Full, None) else { return };
    let is_error_free = !tree.has_errors();
    let call = unfolded.calls.get(usize::from(input[0] / 32) % unfolded.calls.len().max(1));
    let name = call.map(|call| call.name.slice(text)).filter(|name| !name.is_empty()).unwrap_or(b"a");
    let collect_calls = |facts: &Facts| -> Vec<_> {
        let calls = facts.calls.iter().filter(|call| call.name.slice(text) == name);
        calls.map(|call| (call.span, call.name, call.form, facts.get_arguments(call).to_vec())).collect()
    };
    let in_code = text.find_iter(name).map(|offset| offset as u32).collect();
    let candidates = CandidateOffsets { in_code, allows_dropping_members: true, ..CandidateOffsets::default() };
    for (parse_mode, candidates) in [(ParseMode::Facts, Some(&candidates)), (ParseMode::Code, None)] {
        let Some((folded, _)) = parse_facts(parse_mode, candidates) else { return };
        assert!(
            !is_error_free || collect_calls(&folded) == collect_calls(&unfolded),
            "{:?}\n{:?}",
            collect_calls(&folded),
            collect_calls(&unfolded)
        );
        let decoded = Facts::decode(&folded.encode(), text.len(), CACHED_FACTS);
        assert_eq!(decoded.map(|facts| facts.calls.len()), Some(folded.calls.len()));
    }
});

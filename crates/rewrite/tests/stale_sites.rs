//! Tests that a site is rewritten only if it is a node of the file's own tree, whatever produced its span.

use ast_find_rewrite::{File, Reason, RewriteError, Rewriter, Site};
use ast_find_source::{Source, Span};
use ast_find_syntax::DEFAULT_MAX_PARSE_MEMORY;

fn is_stale(span: Span) -> bool {
    let language = ast_find_grammars::detect_by_file_name(b"a.py").unwrap();
    let site = Site { span, captures: Vec::new(), pattern: None, is_identity: false, rejection: None };
    let file = File {
        source: &Source::decode(b"call(1)  # call(2)\n".to_vec()),
        host: language,
        language,
        tree: None,
        sites: vec![site],
        allow_syntax_errors: true,
        allow_duplicate_evaluation: false,
        max_parse_memory: DEFAULT_MAX_PARSE_MEMORY,
        cancellation: Default::default(),
    };
    match Rewriter::new("new()", &[], Vec::new()).unwrap().rewrite_file(&file, &Default::default()) {
        Err(RewriteError::Rejected(errors)) => matches!(errors[0].reason, Reason::StaleSite),
        _ => false,
    }
}

#[test]
fn rejects_site_that_is_not_at_token_boundaries() {
    assert!(!is_stale(Span::new(0, 7)));
    for (start, end) in [(11, 18), (1, 7), (0, 3), (7, 7), (0, 40)] {
        assert!(is_stale(Span::new(start, end)), "{start}..{end}");
    }
}

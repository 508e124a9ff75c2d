//! Checks that any rule file loads or gives an error with a line, and that the prefilter changes no finding.
#![no_main]

use std::ops::ControlFlow;

use ast_find_engine::rules::RuleOrigin;
use ast_find_engine::scan::{Scan, ScanOptions};
use ast_find_engine::{Event, Files, Span};

// A line of `===` separates the rules from the code.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let (rules, code) = input.split_once("\n===\n").unwrap_or((input, ast_find_fuzz::PYTHON_SOURCE));
    assert_eq!(collect_findings(rules, code, false), collect_findings(rules, code, true));
});

fn collect_findings(rules: &str, code: &str, is_unoptimized: bool) -> Option<Vec<(String, Span)>> {
    let options =
        ScanOptions { origin: RuleOrigin::Inline(rules.to_owned()), is_unoptimized, ..ScanOptions::default() };
    let files = Files { paths: Vec::new(), input: Some(code.as_bytes().into()), threads: 1, ..Files::default() };
    let scan = Scan::new(&options, files);
    let scan = scan
        .inspect_err(|error| assert!(error.path.is_none() || error.message.starts_with("line "), "{error}"))
        .ok()?;
    let mut findings = Vec::new();
    scan.run(
        None,
        |file, emit| file.findings.iter().for_each(|it| _ = emit((it.rule.id.clone(), it.matched.span), 0)),
        |event| {
            if let Event::Found(finding) = event {
                findings.push(finding);
            }
            ControlFlow::Continue(())
        },
    )
    .unwrap();
    Some(findings)
}

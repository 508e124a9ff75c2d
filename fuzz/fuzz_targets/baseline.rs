//! Checks that any bytes parse as a baseline or give an error, and that each entry hides exactly one finding.
#![no_main]

use ast_find_engine::Span;
use ast_find_engine::rules::{Baseline, BaselineEntry, Identity};

// `input` is both a baseline file and a source text in which each chunk is a finding.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let spans = (0..input.len()).step_by(50).map(|start| Span::from(start..input.len().min(start + 100)));
    let findings: Vec<_> = spans.map(|span| BaselineEntry::new("a", "rule", "", &Identity::new(input, span))).collect();
    if let Ok(baseline) = Baseline::parse(input.to_vec()) {
        baseline.classify_findings(&Vec::from_iter(baseline.iter_paths()), &findings);
    }
    let baseline = Baseline::parse(Baseline::format_entries(findings.clone()).into()).unwrap();
    let is_known = baseline.classify_findings(&["a"], &[&findings[..], &findings].concat());
    assert_eq!(is_known.iter().filter(|is_known| **is_known).count(), findings.len());
});

//! Checks that any notebook or markup file can be searched and rewritten, that the optimizations do not change the
//! matches in error-free code, and that a rewritten notebook is still JSON.
#![no_main]

use std::ops::ControlFlow;

use ast_find_engine::{Code, Event, FileMatches, Plan, Rewrite, Search};
use ast_find_fuzz::{select_files, write_temp_file};

const FILE_NAMES: [&str; 4] = ["a.ipynb", "a.vue", "a.svelte", "a.html"];
const QUERY: &str = r#"or(call(callee="f"), import())"#;

/// Returns the spans of the matches, or `None` if there is a diagnostic.
fn collect_spans(search: Search) -> Option<Vec<(u32, u32)>> {
    let (mut spans, mut is_clean) = (Vec::new(), true);
    let handle_event = |event: Event<FileMatches<'_>>| {
        match event {
            Event::Found(file) => spans.extend(file.iter().map(|found| (found.span().start, found.span().end))),
            Event::Diagnostic(diagnostic) => {
                assert_ne!(diagnostic.code, Code::InternalError, "{diagnostic:?}");
                is_clean = false;
            }
        }
        ControlFlow::Continue(())
    };
    search.run(handle_event).ok()?;
    is_clean.then_some(spans)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&selector, text)) = input.split_first() else { return };
    let name = FILE_NAMES[usize::from(selector) % FILE_NAMES.len()];
    let (files, plan) = (select_files(&write_temp_file(name, text)), || Plan::parse(QUERY).unwrap());
    let expected = collect_spans(Search::new_unoptimized(plan(), files.clone()).unwrap());
    let actual = collect_spans(Search::new(plan(), files.clone()).unwrap());
    assert!(expected.is_none() || actual == expected, "{actual:?} {expected:?}");

    let rewrite = Rewrite::new(Plan::parse(r#"pattern("f($A)")"#).unwrap(), r#"g("\\", $A)"#, files).unwrap();
    let is_json = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).is_ok();
    match rewrite.run().map(|result| result.changes) {
        Ok(Ok(changes)) => {
            assert!(changes.files().iter().all(|file| is_json(file.new_bytes()) || !is_json(text) || name != "a.ipynb"))
        }
        Ok(Err(errors)) => assert!(errors.iter().all(|error| error.code != Code::InternalError), "{errors:?}"),
        Err(_) => {}
    }
});

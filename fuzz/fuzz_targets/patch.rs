//! Checks that any input parses to blocks or an error, and that applying blocks changes the file or returns errors.
#![no_main]

use std::path::Path;

use ast_find_edit::{DiffPath, apply_blocks, read_json_patch, read_patch};
use bstr::ByteSlice;

// `input` is `patch`, a form feed, then `file`. Without a form feed, `file` is `None` (a nonexistent file).
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (patch, file) = input.split_once_str("\x0c").map_or((input, None), |(patch, file)| (patch, Some(file)));
    for blocks in [read_patch(patch), read_json_patch(patch)].into_iter().flatten() {
        assert!(!blocks.is_empty());
        match apply_blocks(file, &blocks) {
            Ok(applied) => {
                assert_ne!(Some(applied.spliced.bytes()), file);
                assert!(applied.placements.len() >= blocks.len());
                assert!(!applied.spliced.format_diff(DiffPath::Relative(Path::new("a")), file).is_empty());
            }
            Err(errors) => assert!(!errors.is_empty()),
        }
    }
});

//! Helpers shared by the fuzz targets: temporary files and language selection from the input.

use std::fs;
use std::path::{Path, PathBuf};

use ast_find_engine::{Files, LANGUAGES};
use ast_find_syntax::{Grammar, ParseError, Tree};

pub const PYTHON_SOURCE: &str = "import requests as r\nfrom os import *\n\nclass Café:\n    @cached\n    def load(self, url):\n        return r.get(url, 'é').json()\n\ndef main():\n    print(getcwd())\n";

/// Writes `bytes` to `name` in a per-process temporary directory, which is kept for debugging after a crash.
pub fn write_temp_file(name: &str, bytes: &[u8]) -> PathBuf {
    let directory = std::env::temp_dir().join(format!("ast-find-fuzz-{}", std::process::id()));
    fs::create_dir_all(&directory).unwrap();
    fs::write(directory.join(name), bytes).unwrap();
    directory.join(name)
}

pub fn select_files(path: &Path) -> Files {
    Files { paths: vec![path.to_owned()], threads: 1, ..Files::default() }
}

/// Returns the grammar selected by the low five bits of `input[0]`, and the remaining bytes.
pub fn split_grammar_and_text(input: &[u8]) -> Option<(&'static Grammar, &[u8])> {
    let (selector, text) = input.split_first()?;
    Some((Grammar::from_language(LANGUAGES.get(usize::from(selector % 32))?)?, text))
}

/// Returns `None` if `parsed` is a nesting-depth error, the only valid error for a small input. Panics on other errors.
pub fn allow_depth_error(parsed: Result<Tree, ParseError>) -> Option<Tree> {
    parsed.inspect_err(|error| assert_eq!(*error, ParseError::TooDeep)).ok()
}

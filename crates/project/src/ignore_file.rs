//! Reads and compiles one file in gitignore syntax.

use std::path::Path;
use std::sync::{Arc, Mutex};

use bstr::ByteSlice;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::sync::lock_ignoring_poison;

const MAX_CACHED_FILES: usize = 1024;

pub(crate) struct IgnoreFile {
    pub content_hash: u64,
    pub matcher: Gitignore,
    /// A message for each invalid pattern.
    pub errors: Vec<String>,
}

/// Compiled files by the hash of their content.
#[derive(Default)]
pub(crate) struct IgnoreFileCache(Mutex<FxHashMap<u64, Arc<IgnoreFile>>>);

impl IgnoreFile {
    /// Returns `None` if `path` is not a readable regular file. `cache` saves only the compilation, never the read.
    pub fn load(path: &Path, cache: Option<&IgnoreFileCache>) -> Option<Arc<IgnoreFile>> {
        let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
        let content_hash = xxh3_64(&bytes);
        let compile = || Arc::new(IgnoreFile::compile(&bytes, content_hash));
        let Some(mut files) = cache.map(|cache| lock_ignoring_poison(&cache.0)) else { return Some(compile()) };
        if files.len() > MAX_CACHED_FILES {
            files.clear();
        }
        Some(files.entry(content_hash).or_insert_with(compile).clone())
    }

    fn compile(bytes: &[u8], content_hash: u64) -> IgnoreFile {
        let (mut builder, mut errors) = (GitignoreBuilder::new("."), Vec::new());
        for (line, number) in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).lines().zip(1..) {
            let error = builder.add_line(None, &line.to_str_lossy()).err();
            errors.extend(error.map(|error| format!("line {number}: {error}")));
        }
        let matcher = builder.build().unwrap_or_else(|error| {
            errors.push(error.to_string());
            Gitignore::empty()
        });
        IgnoreFile { content_hash, matcher, errors }
    }
}

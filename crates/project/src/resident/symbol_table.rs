//! Decoded symbols of recently resolved files. An entry is validated by its file's fingerprint, as in the cache on disk.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ast_find_grammars::Language;
use ast_find_symbols::Symbols;
use rustc_hash::FxHashMap;

use crate::cache::Fingerprint;
use crate::sync::lock_ignoring_poison;

/// The table is cleared when it reaches this size.
const MAX_BYTES: usize = 128 << 20;

type DecodedSymbols = (&'static Language, Arc<Symbols>);

#[derive(Default)]
pub(crate) struct SymbolTable(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    by_path: FxHashMap<PathBuf, (Fingerprint, DecodedSymbols)>,
    /// Includes replaced entries.
    byte_count: usize,
}

impl SymbolTable {
    pub fn find_symbols(&self, path: &Path, fingerprint: Fingerprint) -> Option<DecodedSymbols> {
        let entries = lock_ignoring_poison(&self.0);
        entries.by_path.get(path).filter(|(stored, _)| *stored == fingerprint).map(|(_, symbols)| symbols.clone())
    }

    /// `fingerprint` must be stable.
    pub fn add_symbols(&self, path: &Path, fingerprint: Fingerprint, symbols: DecodedSymbols) {
        let mut entries = lock_ignoring_poison(&self.0);
        if entries.byte_count > MAX_BYTES {
            *entries = Entries::default();
        }
        entries.byte_count += symbols.1.estimate_memory();
        entries.by_path.insert(path.to_owned(), (fingerprint, symbols));
    }
}

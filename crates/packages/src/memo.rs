//! A generic, thread-safe memoization table that computes each value once.

use std::ffi::{OsStr, OsString};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

pub struct Memo<V>(RwLock<FxHashMap<OsString, Arc<OnceLock<V>>>>);

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Memo(RwLock::default())
    }
}

impl<V: Clone> Memo<V> {
    /// Returns the value for `key` if it has been computed.
    pub fn get(&self, key: impl AsRef<OsStr>) -> Option<V> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(key.as_ref())?.get().cloned()
    }

    /// Returns the value for `key`, calling `compute` on first use. `compute` runs with the table unlocked; it may
    /// request other keys, but must not request `key`, even indirectly.
    pub fn get_or_compute(&self, key: impl AsRef<OsStr>, compute: impl FnOnce() -> V) -> V {
        let key = key.as_ref();
        if let Some(value) = self.get(key) {
            return value;
        }
        let cell = self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}

//! Locking that survives a panic in another worker, which costs only that worker's file.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

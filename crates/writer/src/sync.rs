//! Flushes temporary files to the storage device, so that a power failure after a rename cannot leave an empty file.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The threads wait for the device, not the CPU, and a journaling file system commits concurrent requests together.
const MAX_THREADS: usize = 16;

/// Flushes `file`, unless its file system has no such operation.
pub(crate) fn sync_file(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        result => result,
    }
}

/// Flushes the files at `paths` concurrently. On failure, returns the index of a failed path with its error.
pub(crate) fn sync_files(paths: &[&Path]) -> Result<(), (usize, io::Error)> {
    let next_index = AtomicUsize::new(0);
    let sync_remaining = || loop {
        let index = next_index.fetch_add(1, Ordering::Relaxed);
        let Some(path) = paths.get(index) else { return Ok(()) };
        File::options().write(true).open(path).and_then(|file| sync_file(&file)).map_err(|error| (index, error))?;
    };
    thread::scope(|scope| {
        // If a thread cannot be spawned, the others process its share.
        let spawn_worker = |_| thread::Builder::new().spawn_scoped(scope, sync_remaining).ok();
        let workers: Vec<_> = (1..paths.len().min(MAX_THREADS)).filter_map(spawn_worker).collect();
        sync_remaining()?;
        workers.into_iter().try_for_each(|worker| worker.join().expect("`sync_remaining` does not panic"))
    })
}

//! Finds the nearest enclosing project of a directory, and caches the data read from it.

use std::path::Path;
use std::sync::Arc;

use crate::disk::Disk;
use crate::memo::Memo;

/// Caches, per directory, the data read from the nearest enclosing project.
#[derive(Default)]
pub struct ProjectCache<T>(Memo<Arc<T>>);

impl<T: Default> ProjectCache<T> {
    /// Returns `read(root)` for the nearest project root at or above `directory`. A project root is a repository root
    /// or a directory with an entry whose name ends in one of `markers`.
    pub fn find_nearest(&self, disk: &Disk, directory: &Path, markers: &[&str], read: &impl Fn(&Path) -> T) -> Arc<T> {
        self.0.get_or_compute(directory, || {
            let listing = disk.list_directory(directory);
            let is_marker = |name: &String| markers.iter().any(|it| name.ends_with(it));
            if listing.files.iter().chain(&listing.directories).any(is_marker) || disk.is_repository(directory) {
                return Arc::new(read(directory));
            }
            disk.find_parent_in_project(directory)
                .map(|it| self.find_nearest(disk, it, markers, read))
                .unwrap_or_default()
        })
    }
}

//! Applies a set of file changes as one transaction, with rollback on failure.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use ast_find_source::Diagnostic;

use crate::change::{Change, ExpectedContent};
use crate::error::{ErrorCause, add_rollback_failures, run_with_path_context};
use crate::paths::{FileId, canonicalize_allowing_missing, read_metadata};
use crate::signals;
use crate::staged::{Target, Undo};
use crate::sync::sync_files;

/// Performs the checks of [`write_changes`] without modifying any file, for a dry run.
pub fn check_changes(changes: &[Change]) -> Result<(), Diagnostic> {
    resolve_targets(changes)?
        .iter()
        .try_for_each(|target| run_with_path_context(target.change.path, || target.lock_and_verify_file().map(drop)))
}

/// Applies all `changes` or none. Changes to the same file through different paths are merged if their `after` bytes
/// are equal.
///
/// On Unix, a terminating signal such as `SIGINT` is deferred until the commit or rollback completes.
pub fn write_changes(changes: &[Change]) -> Result<(), Diagnostic> {
    write_in_steps(changes, &mut signals::check_pending)
}

/// Applies `changes`, calling `checkpoint` before staging and before committing each file. An error aborts the write.
pub(crate) fn write_in_steps(
    changes: &[Change],
    checkpoint: &mut dyn FnMut() -> Result<(), ErrorCause>,
) -> Result<(), Diagnostic> {
    let targets = resolve_targets(changes)?;
    signals::run_with_deferred_signals(|| {
        let mut journal = Journal::default();
        journal
            .apply_changes(&targets, checkpoint)
            .map_err(|error| add_rollback_failures(error, &journal.roll_back(&targets)))
    })
}

fn resolve_targets<'a>(changes: &'a [Change]) -> Result<Vec<Target<'a>>, Diagnostic> {
    let mut seen = HashMap::new();
    let mut targets = Vec::new();
    for change in changes {
        run_with_path_context(change.path, || {
            let target = Target { change, canonical_path: canonicalize_allowing_missing(change.path)? };
            match seen.entry(FileId::new(&target.canonical_path, read_metadata(&target.canonical_path)?.as_ref())) {
                Entry::Vacant(entry) => {
                    entry.insert(change);
                    targets.push(target);
                }
                Entry::Occupied(first) if first.get().after == change.after => drop(target.lock_and_verify_file()?),
                Entry::Occupied(first) => return Err(ErrorCause::SameFile(first.get().path.to_owned())),
            }
            Ok(())
        })?;
    }
    // With a global path order, the second of two concurrent writers of the same files fails before modifying any.
    targets.sort_by(|a, b| a.canonical_path.cmp(&b.canonical_path));
    Ok(targets)
}

/// The file system changes made so far, recorded for rollback.
#[derive(Default)]
struct Journal {
    created_directories: Vec<PathBuf>,
    /// The undo action for each committed target, in target order.
    commits: Vec<Undo>,
}

impl Journal {
    fn apply_changes(
        &mut self,
        targets: &[Target],
        checkpoint: &mut dyn FnMut() -> Result<(), ErrorCause>,
    ) -> Result<(), Diagnostic> {
        let mut all_staged = Vec::with_capacity(targets.len());
        for target in targets {
            all_staged.push(run_with_path_context(target.change.path, || {
                checkpoint()?;
                if target.change.before == ExpectedContent::Absent {
                    self.create_directories(target.directory())?;
                }
                target.stage_change()
            })?);
        }
        let (temp_paths, paths): (Vec<_>, Vec<_>) = (all_staged.iter().zip(targets))
            .filter_map(|(staged, target)| Some((staged.temp_path()?, target.change.path)))
            .unzip();
        sync_files(&temp_paths).or_else(|(index, error)| run_with_path_context(paths[index], || Err(error.into())))?;
        for (target, staged) in targets.iter().zip(all_staged) {
            let mut undo = None;
            let result = run_with_path_context(target.change.path, || {
                checkpoint().and_then(|()| target.commit_change(staged, &mut undo))
            });
            self.commits.extend(undo);
            result?;
        }
        Ok(())
    }

    fn create_directories(&mut self, directory: &Path) -> io::Result<()> {
        let missing: Vec<_> = directory.ancestors().take_while(|directory| !directory.exists()).collect();
        for directory in missing.into_iter().rev() {
            match fs::create_dir(directory) {
                Ok(()) => self.created_directories.push(directory.to_owned()),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Reverts all recorded changes. Returns the paths of the files that could not be restored.
    fn roll_back(self, targets: &[Target]) -> Vec<PathBuf> {
        let commits = targets.iter().zip(self.commits).rev();
        let failed =
            commits.filter_map(|(target, undo)| target.undo_commit(undo).err().map(|_| target.change.path.to_owned()));
        let not_restored = failed.collect();
        for directory in self.created_directories.iter().rev() {
            // `remove_dir` fails, as intended, if another process has created a file in `directory`.
            let _ = fs::remove_dir(directory);
        }
        not_restored
    }
}

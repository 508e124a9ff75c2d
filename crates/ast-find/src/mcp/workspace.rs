//! The environment of a tool call: the root, the hashes of files shown to the agent, and what all calls share.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ast_find_engine::project::ResidentTree;
use ast_find_engine::{Code, CompiledPlan, DEFAULT_MAX_FILE_BYTES, Diagnostic, FileChange, Root};
use blake3::Hash;

use super::sessions::{FileHashes, HashUpdates};

const MAX_CACHED_PLANS: usize = 16;

/// Compiled plans with their cache keys, most recently used last.
type PlanCache = VecDeque<(String, Arc<CompiledPlan>)>;

pub struct Workspace {
    root: Root,
    is_hosted: bool,
    resident_tree: Arc<ResidentTree>,
    plan_cache: Arc<Mutex<PlanCache>>,
    /// The canonical paths that the host has approved for writing. `None` allows every path.
    writable_paths: Option<HashSet<PathBuf>>,
    /// The hashes from before the call. The first table that contains a path takes precedence.
    known_hashes: Vec<Arc<FileHashes>>,
    hash_updates: Mutex<HashUpdates>,
}

pub fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Hashes the file at `path`. Returns `None` if it is missing or cannot be read for editing.
pub fn hash_file(path: &Path) -> Option<Hash> {
    Some(blake3::hash(&ast_find_writer::read_file(path, DEFAULT_MAX_FILE_BYTES).ok()??))
}

impl Workspace {
    /// Makes `root` the working directory for relative paths and globs. Paths are confined to it unless `is_hosted` is
    /// set, for a host whose own tools access any path and report their reads.
    pub fn new(root: &Path, is_hosted: bool) -> Result<Workspace, Diagnostic> {
        let directory = Root::new(root)?;
        std::env::set_current_dir(directory.path()).map_err(|error| Diagnostic::from_read_error(&error, root))?;
        let resident_tree = Arc::new(ResidentTree::from_environment());
        let (plan_cache, writable_paths, known_hashes, hash_updates) = Default::default();
        Ok(Workspace {
            root: directory,
            is_hosted,
            resident_tree,
            plan_cache,
            writable_paths,
            known_hashes,
            hash_updates,
        })
    }

    /// Returns the workspace for one call.
    pub fn begin_call(
        &self,
        known_hashes: Vec<Arc<FileHashes>>,
        writable_paths: Option<HashSet<PathBuf>>,
    ) -> Workspace {
        // The root may have been replaced by another directory. If it is missing, the call reports that for its paths.
        let _ = std::env::set_current_dir(self.root.path());
        Workspace {
            root: self.root.clone(),
            is_hosted: self.is_hosted,
            resident_tree: self.resident_tree.clone(),
            plan_cache: self.plan_cache.clone(),
            writable_paths,
            known_hashes,
            hash_updates: Mutex::default(),
        }
    }

    pub fn is_hosted(&self) -> bool {
        self.is_hosted
    }

    /// Fails if the host has not approved `file`, which happens if the set of files has changed since the dry run.
    pub fn check_write_allowed(&self, file: &FileChange) -> Result<(), Diagnostic> {
        if self.writable_paths.as_ref().is_none_or(|paths| paths.contains(&file.resolve_target())) {
            return Ok(());
        }
        let message = "the file was not part of the change when its permissions were checked; repeat the call";
        Err(Diagnostic::error(Code::Stale, message).with_path(&file.path))
    }

    pub fn resident_tree(&self) -> &Arc<ResidentTree> {
        &self.resident_tree
    }

    pub fn root(&self) -> &Root {
        &self.root
    }

    /// Returns the root that confines `path`: the workspace root, or the file system root if hosted.
    pub fn find_root(&self, path: &Path) -> Result<Root, Diagnostic> {
        if !self.is_hosted {
            return Ok(self.root.clone());
        }
        Root::new(self.root.path().join(path).ancestors().last().unwrap_or(path))
    }

    /// Returns the canonical form of `path`, which need not exist. Fails if it is outside the root.
    pub fn resolve_path(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        self.find_root(path)?.resolve_path(&self.root.path().join(path)).map_err(|error| error.with_path(path))
    }

    /// Returns `path` relative to the working directory if possible, without a leading `./`.
    pub fn shorten_path<'p>(&self, path: &'p Path) -> &'p Path {
        let relative_path = path.strip_prefix(self.root.path()).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
        if relative_path.as_os_str().is_empty() { Path::new(".") } else { relative_path }
    }

    /// Records `hash` as the content of `path` last shown to the agent.
    pub fn record_hash(&self, path: &Path, hash: Hash) {
        if let Ok(canonical_path) = self.resolve_path(path) {
            lock_ignoring_poison(&self.hash_updates).insert(canonical_path, Some(hash));
        }
    }

    /// Records the current hash of `path`, or removes its entry if the file is missing or unreadable.
    pub fn record_current_hash(&self, path: &Path) {
        let Ok(canonical_path) = self.resolve_path(path) else { return };
        let hash = hash_file(&canonical_path);
        lock_ignoring_poison(&self.hash_updates).insert(canonical_path, hash);
    }

    /// Returns the hash of `path` as last shown to the agent before this call.
    pub fn get_known_hash(&self, path: &Path) -> Option<Hash> {
        let canonical_path = self.resolve_path(path).ok()?;
        self.known_hashes.iter().find_map(|hashes| hashes.get(&canonical_path)).copied()
    }

    /// Removes and returns the hashes that this call has recorded.
    pub fn take_hash_updates(&self) -> HashUpdates {
        std::mem::take(&mut lock_ignoring_poison(&self.hash_updates))
    }

    /// Returns the plan cached under `cache_key`, or the result of `compile` on a cache miss.
    pub fn get_or_compile_plan(
        &self,
        cache_key: String,
        compile: impl FnOnce() -> Result<CompiledPlan, Diagnostic>,
    ) -> Result<Arc<CompiledPlan>, Diagnostic> {
        let cached_entry = {
            let mut plans = lock_ignoring_poison(&self.plan_cache);
            plans.iter().position(|(key, _)| *key == cache_key).and_then(|index| plans.remove(index))
        };
        let plan = cached_entry.map_or_else(|| compile().map(Arc::new), |(_, plan)| Ok(plan))?;
        let mut plans = lock_ignoring_poison(&self.plan_cache);
        plans.push_back((cache_key, plan.clone()));
        if plans.len() > MAX_CACHED_PLANS {
            plans.pop_front();
        }
        Ok(plan)
    }
}

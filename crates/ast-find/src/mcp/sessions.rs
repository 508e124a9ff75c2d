//! The hashes of the files that each conversation has seen.
//!
//! Since MCP 2026-07-28 one process may serve many conversations, and state that spans requests needs an explicit
//! identifier. That is the `session` argument. Calls without it share one table.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use blake3::Hash;

/// The limit on the sessions that were passed back, and separately on those that were only issued.
const MAX_SESSIONS: usize = 64;

/// The content hash of each file as last shown to the model, keyed by canonical path.
pub type FileHashes = HashMap<PathBuf, Hash>;
/// Changes to [`FileHashes`]. `None` removes the entry.
pub type HashUpdates = HashMap<PathBuf, Option<Hash>>;

type SessionList = VecDeque<(String, Arc<FileHashes>)>;

#[derive(Default)]
pub struct Sessions {
    /// Updated by the calls without a session.
    shared_hashes: Arc<FileHashes>,
    /// The most recently used session is last.
    active_sessions: SessionList,
    /// Separate from `active_sessions`, so that a client that never passes a session evicts none of those.
    issued_sessions: SessionList,
}

impl Sessions {
    /// Returns the tables to look up a file in, in order. The shared table covers a call that omitted `session_id`.
    pub fn get_tables(&self, session_id: Option<&str>) -> Vec<Arc<FileHashes>> {
        let mut sessions = self.active_sessions.iter().chain(&self.issued_sessions);
        let session_hashes = sessions.find(|(id, _)| Some(&id[..]) == session_id).map(|(_, hashes)| hashes);
        session_hashes.into_iter().chain([&self.shared_hashes]).cloned().collect()
    }

    /// An unknown `session_id` starts a session, because an earlier process may have issued it.
    pub fn apply_updates(&mut self, session_id: Option<&str>, updates: &HashUpdates) {
        let Some(session_id) = session_id else { return update_hashes(&mut self.shared_hashes, updates) };
        let remove_session = |list: &mut SessionList| list.remove(list.iter().position(|(id, _)| id == session_id)?);
        let session = remove_session(&mut self.active_sessions).or_else(|| remove_session(&mut self.issued_sessions));
        let mut hashes = session.map(|(_, hashes)| hashes).unwrap_or_default();
        update_hashes(&mut hashes, updates);
        push_session(&mut self.active_sessions, session_id.to_owned(), hashes);
    }

    /// Starts a session with the hashes in `updates`, and returns its ID.
    pub fn issue_session(&mut self, updates: &HashUpdates) -> String {
        let (session_id, mut hashes) = (format!("{:08x}", RandomState::new().hash_one(()) as u32), Arc::default());
        update_hashes(&mut hashes, updates);
        push_session(&mut self.issued_sessions, session_id.clone(), hashes);
        session_id
    }
}

fn push_session(list: &mut SessionList, session_id: String, hashes: Arc<FileHashes>) {
    if list.len() == MAX_SESSIONS {
        list.pop_front();
    }
    list.push_back((session_id, hashes));
}

/// Copies `hashes` only if a concurrent call is using them.
fn update_hashes(hashes: &mut Arc<FileHashes>, updates: &HashUpdates) {
    for (path, hash) in updates {
        match hash {
            Some(hash) => Arc::make_mut(hashes).insert(path.clone(), *hash),
            None => Arc::make_mut(hashes).remove(path),
        };
    }
}

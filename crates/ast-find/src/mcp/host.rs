//! The `_meta` fields that the server exchanges with an agent host such as the pi package.
//!
//! The host keeps the file hashes of its conversation, so they survive a restart of the server.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use blake3::Hash;
use rmcp::model::MetaObject;
use serde::Deserialize;
use serde_json::json;

use super::call::ToolCall;
use super::sessions::FileHashes;
use crate::printer::safe;

const META_KEY: &str = "ast-find/host";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HostRequest {
    /// The hexadecimal hash of each file as last shown to the model, keyed by canonical path.
    shown: HashMap<PathBuf, String>,
    /// The canonical paths that the call may write. All paths if absent.
    pub writable: Option<HashSet<PathBuf>>,
}

impl HostRequest {
    pub fn from_meta(meta: &MetaObject) -> Result<HostRequest, serde_json::Error> {
        meta.0.get(META_KEY).map_or_else(|| Ok(HostRequest::default()), HostRequest::deserialize)
    }

    pub fn parse_hashes(&self) -> Result<FileHashes, blake3::HexError> {
        self.shown.iter().map(|(path, hex)| Ok((path.clone(), Hash::from_hex(hex)?))).collect()
    }
}

/// Returns the hashes that `call` recorded, and the files that it modifies.
pub fn build_response_meta(call: &ToolCall<'_>) -> MetaObject {
    let updates = call.workspace.take_hash_updates().into_iter();
    let shown: BTreeMap<_, _> =
        updates.map(|(path, hash)| (safe::decode_path(&path).to_string(), hash.map(|it| it.to_string()))).collect();
    let files: Vec<_> = call.files.iter().map(|path| safe::decode_path(path)).collect();
    MetaObject([(META_KEY.to_owned(), json!({"shown": shown, "files": files}))].into_iter().collect())
}

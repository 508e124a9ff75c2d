//! Replaces `inotify.rs` on other platforms, where nothing is watched. Their notifications are asynchronous, so a
//! request could not know that it has received every earlier change.

use std::ffi::OsString;
use std::fs::Metadata;
use std::io;
use std::path::Path;

pub(crate) type WatchId = i32;

pub(super) enum Inotify {}

pub(crate) struct FileSystem(());

pub(super) fn read_watch_limit() -> usize {
    0
}

impl Inotify {
    pub fn new() -> Option<Inotify> {
        None
    }

    pub fn watch_directory(&self, _: &Path) -> io::Result<WatchId> {
        match *self {}
    }

    pub fn watch_file(&self, _: &Path) -> io::Result<WatchId> {
        match *self {}
    }

    pub fn remove_watch(&self, _: WatchId) {
        match *self {}
    }

    pub fn drain_events(&mut self) -> Option<Vec<(WatchId, Option<OsString>)>> {
        match *self {}
    }
}

impl FileSystem {
    pub fn detect(_: &Path) -> Option<FileSystem> {
        None
    }

    pub fn reports_changes_of(&self, _: &Path, _: &Metadata) -> bool {
        false
    }
}

//! Change notification on Linux, and the conditions under which it reports every change.

use std::ffi::{OsStr, OsString};
use std::fs::Metadata;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

/// `MASK_ADD` keeps an existing watch active: the kernel clears a mask that it replaces, and could miss an event.
const COMMON_FLAGS: WatchFlags = WatchFlags::ATTRIB
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::DONT_FOLLOW)
    .union(WatchFlags::MASK_ADD);
/// Bounds a drain while other processes keep adding events.
const MAX_DRAINED_EVENTS: usize = 1 << 20;

const OVERLAY_MAGIC: u32 = 0x794c_7630;
/// The `statfs` types of the file systems that change only through this kernel's own system calls: ext2 to ext4, XFS,
/// Btrfs, F2FS, bcachefs, tmpfs and overlayfs. Network and FUSE file systems do not, nor does ZFS, which can roll back.
const LOCAL_MAGICS: [u32; 7] = [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0xca45_1a4e, 0x0102_1994, OVERLAY_MAGIC];

pub(crate) type WatchId = i32;

pub(super) struct Inotify {
    descriptor: OwnedFd,
    /// A new mount hides files without an event.
    mount_table: Vec<u8>,
}

/// A file system on which inotify reports every change.
pub(crate) struct FileSystem {
    device: u64,
    is_overlay: bool,
}

/// Returns the number of watches that all of the user's programs may have together.
pub(super) fn read_watch_limit() -> usize {
    let text = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches");
    text.ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
}

fn read_mount_table() -> Option<Vec<u8>> {
    std::fs::read("/proc/self/mountinfo").ok()
}

impl Inotify {
    pub fn new() -> Option<Inotify> {
        let descriptor = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        Some(Inotify { descriptor, mount_table: read_mount_table()? })
    }

    pub fn watch_directory(&self, path: &Path) -> io::Result<WatchId> {
        let flags = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE | WatchFlags::ONLYDIR;
        Ok(inotify::add_watch(&self.descriptor, path, COMMON_FLAGS | flags)?)
    }

    /// The watch ends with its first event. `CLOSE_WRITE` is the only event for a write through a memory mapping.
    pub fn watch_file(&self, path: &Path) -> io::Result<WatchId> {
        let flags = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ONESHOT;
        Ok(inotify::add_watch(&self.descriptor, path, COMMON_FLAGS | flags)?)
    }

    pub fn remove_watch(&self, watch_id: WatchId) {
        // Fails only if the kernel has already removed the watch.
        let _ = inotify::remove_watch(&self.descriptor, watch_id);
    }

    /// Returns each queued event's watch, and the name of the changed entry unless the watched object itself changed.
    /// Returns `None` if a change may be missing.
    pub fn drain_events(&mut self) -> Option<Vec<(WatchId, Option<OsString>)>> {
        let (mut buffer, mut events) = ([MaybeUninit::uninit(); 16 << 10], Vec::new());
        let mut reader = inotify::Reader::new(&self.descriptor, &mut buffer);
        while events.len() < MAX_DRAINED_EVENTS {
            match reader.next() {
                Ok(event) if !event.events().contains(ReadFlags::QUEUE_OVERFLOW) => {
                    events.push((event.wd(), event.file_name().map(|it| OsStr::from_bytes(it.to_bytes()).to_owned())));
                }
                Err(Errno::AGAIN) => return (read_mount_table()? == self.mount_table).then_some(events),
                _ => break,
            }
        }
        None
    }
}

impl FileSystem {
    /// Returns the file system of `path`, or `None` if inotify may miss its changes.
    pub fn detect(path: &Path) -> Option<FileSystem> {
        let (magic, device) = (rustix::fs::statfs(path).ok()?.f_type as u32, path.metadata().ok()?.dev());
        LOCAL_MAGICS.contains(&magic).then_some(FileSystem { device, is_overlay: magic == OVERLAY_MAGIC })
    }

    /// Returns whether a watch reports every change of the file at `path`, whose directory is on this file system.
    pub fn reports_changes_of(&self, path: &Path, metadata: &Metadata) -> bool {
        // A file can be a mount point. Overlayfs may use several inodes for a file with hard links in a lower layer.
        metadata.is_file()
            && !(self.is_overlay && metadata.nlink() > 1)
            && (metadata.dev() == self.device || FileSystem::detect(path).is_some())
    }
}

//! Cache file format: a sequence of segments. Each has a header, its entries, then their data in the same order.
//!
//! Segments are self-contained, so any process can append a segment. The header checksum covers the entries and is
//! seeded with the program version and the source directory. Each entry stores the checksums of its data.

use std::fs::File;
use std::io;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Entry;

const HEADER_BYTES: usize = 12;
/// Size of the initial read, large enough to include both the header and the entries of most segments.
const READ_AHEAD_BYTES: u64 = 8192;

/// Returns the segment header followed by `entries`. The caller appends their data.
pub(super) fn encode_header_and_entries(entries: &[u8], seed: u64) -> Vec<u8> {
    [&(entries.len() as u32).to_le_bytes()[..], &xxh3_64_with_seed(entries, seed).to_le_bytes(), entries].concat()
}

pub(super) fn push_entry(entries: &mut Vec<u8>, entry: &Entry<'_>) {
    postcard::to_io(entry, entries).expect("writing to memory cannot fail");
}

/// Decodes the first entry and advances `entries` past it.
pub(super) fn take_entry<'a>(entries: &mut &'a [u8]) -> Option<Entry<'a>> {
    let (entry, rest) = postcard::take_from_bytes(entries).ok()?;
    *entries = rest;
    Some(entry)
}

/// Returns the entries of the segment at `offset` and the offset of their data, or `None` if the segment is corrupt.
pub(super) fn read_segment(file: &File, file_len: u64, offset: u64, seed: u64) -> Option<(Vec<u8>, u64)> {
    let available = file_len.checked_sub(offset)?;
    let mut bytes = read_bytes_at(file, offset, available.min(READ_AHEAD_BYTES) as usize).ok()?;
    let (len, rest) = bytes.split_first_chunk()?;
    let (end, checksum) = (HEADER_BYTES + u32::from_le_bytes(*len) as usize, u64::from_le_bytes(*rest.first_chunk()?));
    if end as u64 > available {
        return None;
    }
    if end > bytes.len() {
        bytes = read_bytes_at(file, offset, end).ok()?;
    }
    bytes.truncate(end);
    bytes.drain(..HEADER_BYTES);
    (xxh3_64_with_seed(&bytes, seed) == checksum).then_some((bytes, offset + end as u64))
}

pub(super) fn read_bytes_at(file: &File, offset: u64, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, offset)?;
    // A short read leaves trailing zeros, which fail the checksum.
    #[cfg(windows)]
    std::os::windows::fs::FileExt::seek_read(file, &mut bytes, offset)?;
    Ok(bytes)
}

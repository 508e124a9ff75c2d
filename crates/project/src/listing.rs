//! The entries of one directory, classified by name. Answers existence checks for marker files without a system call.

use std::ffi::OsStr;
use std::fs::{self, FileType};
use std::io;
use std::path::Path;

use ast_find_grammars::{Language, detect_by_file_name};
use ast_find_packages::VERSION_CONTROL_DIRECTORIES;
use xxhash_rust::xxh3::xxh3_64;

/// Extensions of files that are never scripts, and are therefore not opened to check for a shebang.
const NON_SCRIPT_EXTENSIONS: &str = "a avif bin bmp class csv dll eot gif gz ico jar jpeg jpg json lock log map md mo mp3 mp4 o otf \
    pdf pem png po pyc rlib rmeta rst snap so svg toml ttf txt wasm webp woff woff2 xml yaml yml zip";

pub(crate) struct ListedEntry {
    pub name: Box<OsStr>,
    /// The result of [`hash_name`].
    pub name_hash: u64,
    /// The language that the name of a file implies.
    pub language: Option<&'static Language>,
    /// The type of the target, if the entry is a followed symbolic link.
    pub file_type: FileType,
    pub is_followed_link: bool,
    /// False for a file whose extension rules out code.
    pub may_contain_code: bool,
    /// Whether the entry is version control metadata or a staged write.
    pub is_always_excluded: bool,
}

pub(crate) struct Listing {
    /// Sorted so that full paths are in byte order: `a.js` before `a/b.js`.
    pub entries: Vec<ListedEntry>,
    /// The union of [`compute_name_signature`] for all entries.
    name_signatures: u128,
}

/// Returns whether `error` means that a listed path was deleted or renamed.
pub(crate) fn is_missing_path_error(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::StaleNetworkFileHandle
    )
}

/// Returns whether the extension of `path` allows the file to contain code.
pub(crate) fn is_possible_script(path: &Path) -> bool {
    path.extension().is_none_or(|extension| {
        !NON_SCRIPT_EXTENSIONS.split_ascii_whitespace().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// Returns whether `name` is that of a file that a concurrent or interrupted write has staged.
pub(crate) fn is_temporary_file(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".ast-find-") && name.as_encoded_bytes().ends_with(b".tmp")
}

pub(crate) fn hash_name(name: &OsStr) -> u64 {
    xxh3_64(name.as_encoded_bytes())
}

/// Returns one bit that depends on the length and the first byte of `name`.
fn compute_name_signature(name: &[u8]) -> u128 {
    1 << ((name.len() * 27 + usize::from(name.first().copied().unwrap_or(0))) % 128)
}

fn iter_sort_key(name: &OsStr, is_directory: bool) -> impl Iterator<Item = &u8> {
    name.as_encoded_bytes().iter().chain(is_directory.then_some(&b'/'))
}

impl ListedEntry {
    fn new(name: Box<OsStr>, file_type: FileType, is_followed_link: bool) -> ListedEntry {
        let language = if file_type.is_dir() { None } else { detect_by_file_name(name.as_encoded_bytes()) };
        ListedEntry {
            name_hash: hash_name(&name),
            language,
            file_type,
            is_followed_link,
            may_contain_code: language.is_some() || file_type.is_dir() || is_possible_script(Path::new(&name)),
            is_always_excluded: VERSION_CONTROL_DIRECTORIES.iter().any(|it| *name == **it) || is_temporary_file(&name),
            name,
        }
    }

    fn iter_sort_key(&self) -> impl Iterator<Item = &u8> {
        iter_sort_key(&self.name, self.file_type.is_dir())
    }
}

impl Listing {
    pub fn read(directory: &Path, follow_links: bool) -> io::Result<Listing> {
        let (mut entries, mut name_signatures) = (Vec::new(), 0);
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            let file_type = match entry.file_type() {
                Err(error) if is_missing_path_error(&error) => continue,
                file_type => file_type?,
            };
            let target = if follow_links && file_type.is_symlink() { entry.path().metadata().ok() } else { None };
            let (name, target_type) = (entry.file_name(), target.map(|target| target.file_type()));
            name_signatures |= compute_name_signature(name.as_encoded_bytes());
            entries.push(ListedEntry::new(name.into(), target_type.unwrap_or(file_type), target_type.is_some()));
        }
        entries.sort_unstable_by(|a, b| a.iter_sort_key().cmp(b.iter_sort_key()));
        Ok(Listing { entries, name_signatures })
    }

    pub fn contains(&self, name: &str) -> bool {
        self.name_signatures & compute_name_signature(name.as_bytes()) != 0
            && self.entries.iter().any(|entry| *entry.name == *name)
    }

    pub fn find_index(&self, name: &OsStr, is_directory: bool) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.iter_sort_key().cmp(iter_sort_key(name, is_directory))).ok()
    }
}

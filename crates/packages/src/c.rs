//! Resolves C and C++ includes. Compiler flags are not read.

use std::path::{Path, PathBuf};

use ast_find_semantic::ImportBase;

use crate::disk::Disk;
use crate::names::{NameSet, is_explicit_path, take_segments};
use crate::project_cache::ProjectCache;
use crate::{Importer, Origin, Provenance, Resolve};

/// ISO C, POSIX and platform header names without `.h`, and their directories.
static SYSTEM_HEADERS: NameSet = NameSet::new(
    "aio alloca arm_neon arpa asm assert bits byteswap complex conio cpio cpuid ctype direct dirent dlfcn elf emmintrin
     endian err errno execinfo fcntl features fenv float fmtmsg fnmatch ftw getopt glob grp iconv ifaddrs immintrin intrin
     inttypes io iso646 langinfo libgen limits linux locale mach malloc math memory monetary mqueue net netdb netinet
     nl_types paths poll process pthread pty pwd regex sched search semaphore setjmp signal spawn stdalign stdarg
     stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string strings sys sysexits syslog tar
     tchar termios tgmath threads time uchar unistd utime utmpx wchar wctype windows winsock2 wordexp ws2tcpip x86intrin
     xmmintrin",
);
const PROJECT_MARKERS: [&str; 6] =
    ["CMakeLists.txt", "Makefile", "meson.build", "configure.ac", "WORKSPACE", "MODULE.bazel"];

#[derive(Default)]
pub struct C {
    source_roots: ProjectCache<Vec<PathBuf>>,
}

impl C {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, file: &Importer) -> impl Resolve + use<'a> {
        let read = |directory: &Path| {
            let is_build_root = |it: &&Path| {
                PROJECT_MARKERS.iter().any(|name| disk.list_directory(it).has_file(name)) || disk.is_repository(it)
            };
            let build_roots = disk.iter_project_ancestors(directory).filter(is_build_root);
            build_roots.flat_map(|it| disk.expand_patterns(it, &[".", "include", "inc", "src", "lib"])).collect()
        };
        let roots = self.source_roots.find_nearest(disk, file.directory, &PROJECT_MARKERS, &read);
        let directory = file.directory.to_owned();
        let sibling_include = directory.with_file_name("include");
        let bracketed = file.collect_modules(ImportBase::SearchPath);
        move |header: &str| {
            let is_quoted = !bracketed.contains(header);
            if is_explicit_path(header) || is_quoted && disk.has_file(&directory, header) {
                return Provenance::RELATIVE;
            }
            let first_segment = take_segments(header, '/', 1);
            let name = take_segments(first_segment, '.', 1);
            let is_standard = SYSTEM_HEADERS.contains(first_segment.strip_suffix(".h").unwrap_or(first_segment))
            // Only C++ standard library headers have lowercase names without an extension.
            || !is_quoted && header.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == b'_');
            let is_local = || roots.iter().chain([&sibling_include]).any(|it| disk.has_file(it, header));
            if is_standard && !(is_quoted && is_local()) {
                Provenance::new_stdlib(name)
            } else if is_quoted && first_segment == header || is_local() {
                Provenance::from_origin(Origin::Local)
            } else {
                Provenance::new_external(name)
            }
        }
    }
}

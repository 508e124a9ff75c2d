//! Resolves Lua's `require`.

use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::names::{NameSet, is_explicit_path, take_segments};
use crate::project_cache::ProjectCache;
use crate::{Importer, Provenance, Resolve};

/// Standard library modules, including LuaJIT's.
static STDLIB: NameSet = NameSet::new("bit bit32 coroutine debug ffi io jit math os package string table utf8");

#[derive(Default)]
pub struct Lua {
    source_roots: ProjectCache<Vec<PathBuf>>,
}

impl Lua {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, file: &Importer) -> impl Resolve + use<'a> {
        let read = |top_level: &Path| disk.expand_patterns(top_level, &[".", "lua", "src", "lib"]);
        let roots = self.source_roots.find_nearest(disk, file.directory, &[".rockspec", ".luarc.json"], &read);
        let source_root = file
            .directory
            .ancestors()
            .find(|candidate| candidate.ends_with("lua"))
            .unwrap_or(file.directory)
            .to_owned();
        move |module: &str| {
            if is_explicit_path(module) {
                return Provenance::RELATIVE;
            }
            let path = module.replace('.', "/");
            let top_level = take_segments(&path, '/', 1);
            let sources = [format!("{path}.lua"), format!("{path}/init.lua")];
            if STDLIB.contains(top_level) {
                Provenance::new_stdlib(top_level)
            } else if roots
                .iter()
                .chain([&source_root])
                .any(|root| sources.iter().any(|candidate| disk.has_file(root, candidate)))
            {
                Provenance::new_local(top_level)
            } else {
                Provenance::new_external(top_level)
            }
        }
    }
}

//! Resolves Ruby's `require` and `require_relative`.

use std::path::{Path, PathBuf};

use ast_find_semantic::ImportBase;

use crate::disk::Disk;
use crate::names::{NameSet, is_explicit_path, take_segments};
use crate::project_cache::ProjectCache;
use crate::{Importer, Provenance, Resolve};

static STDLIB: NameSet = NameSet::new(
    "English abbrev base64 benchmark bigdecimal bundler cgi continuation coverage csv date delegate did_you_mean digest
     drb erb etc expect fcntl fiber fiddle fileutils find forwardable getoptlong io/console io/nonblock io/wait ipaddr
     irb json logger mkmf monitor mutex_m net/http net/https net/protocol nkf objspace observer open-uri open3 openssl
     optparse ostruct pathname pp prettyprint prism pstore psych pty random rbconfig rdoc readline reline resolv rinda
     ripper rubygems securerandom set shellwords singleton socket stringio strscan syslog tempfile thread time timeout
     tmpdir tsort un uri weakref win32ole yaml zlib",
);
const PROJECT_MARKERS: [&str; 2] = ["Gemfile", ".gemspec"];

#[derive(Default)]
pub struct Ruby {
    source_roots: ProjectCache<Vec<PathBuf>>,
}

impl Ruby {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, file: &Importer) -> impl Resolve + use<'a> {
        let read = |root: &Path| {
            let projects = disk.iter_project_ancestors(root).filter(|path| {
                *path == root || disk.list_directory(path).filter_files_by_suffix(&PROJECT_MARKERS).next().is_some()
            });
            projects.flat_map(|path| disk.expand_patterns(path, &["lib", "test", "spec", "app/*", "*/lib"])).collect()
        };
        let roots = self.source_roots.find_nearest(disk, file.directory, &PROJECT_MARKERS, &read);
        let source_root =
            file.directory.ancestors().find(|path| roots.is_empty() && path.ends_with("lib")).map(Path::to_owned);
        let relative = file.collect_modules(ImportBase::Directory);
        move |module: &str| {
            if is_explicit_path(module) || relative.contains(module) {
                return Provenance::RELATIVE;
            }
            let feature = module.strip_suffix(".rb").unwrap_or(module);
            let (root, source) = (take_segments(feature, '/', 1), format!("{feature}.rb"));
            if roots.iter().chain(&source_root).any(|path| disk.has_file(path, &source)) {
                return Provenance::new_local(root);
            }
            match [root, take_segments(feature, '/', 2)].into_iter().find(|path| STDLIB.contains(path)) {
                Some(name) => Provenance::new_stdlib(name),
                None => Provenance::new_external(root),
            }
        }
    }
}

//! Resolves Solidity imports using remappings and the project's files.

use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::manifests;
use crate::names::{is_explicit_path, split_url, take_segments};
use crate::npm::extract_package;
use crate::project_cache::ProjectCache;
use crate::{Importer, Origin, Provenance, Resolve};

const INSTALL_DIRECTORIES: [&str; 3] = ["lib/", "node_modules/", "dependencies/"];

#[derive(Default)]
struct Project {
    root: Option<PathBuf>,
    remappings: Vec<(String, String)>,
}

impl Project {
    fn from_directory(disk: &Disk, root: &Path) -> Project {
        let remappings_text = disk.manifests.read_text(&root.join("remappings.txt")).unwrap_or_default();
        let foundry = disk.manifests.read_toml(&root.join("foundry.toml")).unwrap_or_default();
        let lines =
            remappings_text.lines().chain(manifests::iter_strings(&foundry["profile"]["default"]["remappings"]));
        let pairs = lines.filter_map(|line| line.trim().split_once('='));
        let remappings = pairs.map(|(from, to)| (from.to_owned(), to.trim_start_matches("./").to_owned())).collect();
        Project { root: Some(root.to_owned()), remappings }
    }
}

#[derive(Default)]
pub struct Solidity {
    projects: ProjectCache<Project>,
}

impl Solidity {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, file: &Importer) -> impl Resolve + use<'a> {
        let markers = ["foundry.toml", "remappings.txt", "package.json"];
        let project =
            self.projects.find_nearest(disk, file.directory, &markers, &|root| Project::from_directory(disk, root));
        move |module: &str| {
            if let Some((host, _)) = split_url(module) {
                return Provenance::new_external(host);
            }
            if is_explicit_path(module) {
                return Provenance::RELATIVE;
            }
            let remapping =
                project.remappings.iter().filter(|it| module.starts_with(&it.0)).max_by_key(|it| it.0.len());
            let path =
                remapping.map_or_else(|| module.to_owned(), |(from, to)| format!("{to}{}", &module[from.len()..]));
            let strip_install_prefix = |path| INSTALL_DIRECTORIES.iter().find_map(|it| str::strip_prefix(path, it));
            if strip_install_prefix(&path).is_none() && project.root.as_ref().is_some_and(|it| disk.has_file(it, &path))
            {
                return Provenance::from_origin(Origin::Local);
            }
            let name = strip_install_prefix(module).unwrap_or(module);
            Provenance::new_external(extract_package(name).unwrap_or(take_segments(name, '/', 1)))
        }
    }
}

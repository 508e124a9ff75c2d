//! Resolves Elixir's `alias`, `import`, `require` and `use`, assuming that modules are named after their application.

use std::path::Path;

use ast_find_source::is_word_char;

use crate::disk::Disk;
use crate::names::{NameSet, iter_prefixes, take_segments};
use crate::project_cache::ProjectCache;
use crate::{Importer, Provenance, Resolve};

static STDLIB: NameSet = NameSet::new(
    "Access Agent Application Atom Base Bitwise Calendar Code Collectable Config Date DateTime Duration DynamicSupervisor
     EEx Enum Enumerable ExUnit Exception File Float Function GenServer IEx IO Inspect Integer JSON Kernel Keyword List
     Logger Macro Map MapSet Mix Module NaiveDateTime Node OptionParser PartitionSupervisor Path Port Process Protocol
     Range Record Regex Registry Stream String StringIO Supervisor System Task Time Tuple URI Version",
);

#[derive(Default)]
struct Project {
    dependencies: Vec<(String, Provenance)>,
    /// The normalized names of the entries in `lib`.
    local_names: Vec<String>,
}

impl Project {
    fn from_directory(disk: &Disk, root: &Path) -> Project {
        let manifest = disk.manifests.read_text(&root.join("mix.exs")).unwrap_or_default();
        let dependencies = manifest.split("{:").skip(1).filter_map(|tuple| {
            let (name, options) = take_segments(tuple, '}', 1).split_once(',')?;
            let is_local = options.contains("path:") || options.contains("in_umbrella:");
            Some((
                normalize_name(name),
                if is_local { Provenance::new_local(name) } else { Provenance::new_external(name) },
            ))
        });
        let listing = disk.list_directory(&root.join("lib"));
        let local_names = listing
            .files
            .iter()
            .chain(&listing.directories)
            .map(|entry| normalize_name(take_segments(entry, '.', 1)))
            .collect();
        Project { dependencies: dependencies.collect(), local_names }
    }
}

#[derive(Default)]
pub struct Elixir {
    projects: ProjectCache<Project>,
}

impl Elixir {
    pub fn create_resolver(&self, disk: &Disk, file: &Importer) -> impl Resolve + use<> {
        let project =
            self.projects.find_nearest(disk, file.directory, &["mix.exs"], &|root| Project::from_directory(disk, root));
        let current_module = file.facts.namespace.clone();
        move |module: &str| {
            let root = take_segments(module, '.', 1);
            if root == "__MODULE__" {
                return Provenance::RELATIVE;
            }
            let dependency = |name: String| project.dependencies.iter().find(|entry| entry.0 == name);
            if let Some((_, provenance)) = iter_prefixes(module, '.').rev().map(normalize_name).find_map(dependency) {
                provenance.clone()
            } else if STDLIB.contains(root) || root.starts_with(':') {
                Provenance::new_stdlib(root)
            } else if root == take_segments(&current_module, '.', 1)
                || project.local_names.contains(&normalize_name(root))
            {
                Provenance::new_local(root)
            } else {
                Provenance::new_external(root)
            }
        }
    }
}

/// Lowercases `name` and removes separators, so that `Phoenix.LiveView` equals `phoenix_live_view`.
fn normalize_name(name: &str) -> String {
    name.chars().filter(|&c| is_word_char(c) && c != '_').map(|c| c.to_ascii_lowercase()).collect()
}

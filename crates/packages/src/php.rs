//! Resolves PHP's `use` and `require` using the autoload tables of `composer.json` and `composer.lock`.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::disk::Disk;
use crate::manifests::{as_elements, iter_entries};
use crate::names::{iter_prefixes, take_segments};
use crate::project_cache::ProjectCache;
use crate::{Importer, Origin, Provenance, Resolve};

type Namespaces = FxHashMap<String, Provenance>;

fn read_namespaces(disk: &Disk, root: &Path) -> Namespaces {
    let [manifest, lock] =
        ["composer.json", "composer.lock"].map(|name| disk.manifests.read_json(&root.join(name)).unwrap_or_default());
    let mut namespaces = Namespaces::default();
    for package in as_elements(&lock["packages"]).iter().chain(as_elements(&lock["packages-dev"])).chain([&manifest]) {
        let is_local = std::ptr::eq(package, &manifest) || package["dist"]["type"] == "path";
        let origin = if is_local { Origin::Local } else { Origin::External };
        let provenance = Provenance::new(origin, package["name"].as_str().unwrap_or(""));
        let sections = if is_local { &["autoload", "autoload-dev"][..] } else { &["autoload"] };
        let tables = sections.iter().flat_map(|name| [&package[name]["psr-4"], &package[name]["psr-0"]]);
        for (prefix, _) in tables.flat_map(iter_entries) {
            namespaces.insert(prefix.trim_matches('\\').to_owned(), provenance.clone());
        }
    }
    namespaces
}

#[derive(Default)]
pub struct Php {
    projects: ProjectCache<Namespaces>,
}

impl Php {
    pub fn create_resolver(&self, disk: &Disk, file: &Importer) -> impl Resolve + use<> {
        let namespaces =
            self.projects.find_nearest(disk, file.directory, &["composer.json"], &|root| read_namespaces(disk, root));
        let current_namespace = file.facts.namespace.clone();
        move |module: &str| {
            if module.contains(['/', '.']) {
                return Provenance::RELATIVE;
            }
            let name = module.trim_start_matches('\\');
            let root = take_segments(name, '\\', 1);
            if let Some(provenance) = iter_prefixes(name, '\\').rev().find_map(|prefix| namespaces.get(prefix)) {
                provenance.clone()
            } else if root == name || matches!(root, "Random" | "Dom" | "Pdo" | "FFI" | "BcMath") {
                Provenance::new_stdlib(root)
            } else if namespaces.is_empty() && root == take_segments(&current_namespace, '\\', 1) {
                Provenance::new_local(root)
            } else {
                Provenance::new_external(root)
            }
        }
    }
}

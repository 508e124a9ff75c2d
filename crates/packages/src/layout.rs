//! Where the modules of a project are on disk. Name resolution uses these lookups. All paths are absolute.

use std::path::{Path, PathBuf};

use crate::disk::get_file_name;
use crate::{Origin, Packages};

/// The target of a crate name.
pub enum CargoCrate {
    /// A crate of the project, with its root file.
    Local(PathBuf),
    External,
}

impl Packages {
    /// Returns whether the `/`-separated `path` is a file under `directory`.
    pub fn has_file(&self, directory: &Path, path: &str) -> bool {
        self.disk.has_file(directory, path)
    }

    /// Returns whether `path` is a directory, from the cached listing of its parent.
    pub fn is_directory(&self, path: &Path) -> bool {
        path.parent().is_none_or(|parent| self.disk.list_directory(parent).has_directory(get_file_name(path)))
    }

    /// Returns the sorted paths of the files in `directory` whose names end in `suffix`.
    pub fn list_files(&self, directory: &Path, suffix: &str) -> Vec<PathBuf> {
        self.disk.list_directory(directory).filter_files_by_suffix(&[suffix]).map(|name| directory.join(name)).collect()
    }

    /// Returns the project file that the JavaScript or TypeScript file `importer` loads with `specifier`.
    pub fn resolve_npm_file(&self, importer: &Path, specifier: &str) -> Option<PathBuf> {
        self.npm.resolve_file(&self.disk, importer, specifier)
    }

    /// Returns a text that each specifier of the JavaScript or TypeScript file `module` contains, if there is one.
    pub fn find_npm_import_stem<'a>(&self, module: &'a Path) -> Option<&'a str> {
        crate::npm::find_import_stem(&self.disk, module)
    }

    /// Returns the directories in which `importer` searches for the absolute `module`, or `None` if `module` is not
    /// part of the project. `root` is searched only if no manifest or repository contains `importer`.
    pub fn find_python_search_path(&self, importer: &Path, module: &str, root: &Path) -> Option<Vec<PathBuf>> {
        self.python.create_resolver(&self.disk, importer).find_search_path(module, root)
    }

    /// Returns the path and the directory of the Go module that contains `directory`.
    pub fn find_go_module(&self, directory: &Path) -> Option<(String, PathBuf)> {
        self.go.find_module(&self.disk, directory)
    }

    /// Returns whether the Go files in `directory` take the package `import_path` from the project.
    pub fn is_local_go_package(&self, directory: &Path, import_path: &str) -> bool {
        crate::Resolve::resolve(&self.go.create_resolver(&self.disk, directory), import_path).origin == Origin::Local
    }

    /// Returns the crate name and the directory of the Cargo package that contains `directory`.
    pub fn find_cargo_package(&self, directory: &Path) -> Option<(String, PathBuf)> {
        self.cargo.find_manifest(&self.disk, directory)?.describe_package()
    }

    /// Finds the crate that the Rust files in `directory` refer to as `name`.
    pub fn find_cargo_crate(&self, directory: &Path, name: &str) -> Option<CargoCrate> {
        let manifest = self.cargo.find_manifest(&self.disk, directory)?;
        let is_snake_case = !name.contains(char::is_uppercase);
        let by_library_name = || is_snake_case.then(|| manifest.find_crate_by_library_name(&self.disk, name)).flatten();
        let provenance = manifest.get_crate(name).cloned().or_else(by_library_name)?;
        if provenance.origin != Origin::Local {
            return Some(CargoCrate::External);
        }
        let directories = std::iter::once(directory).chain(manifest.iter_path_dependencies());
        let mut candidates = directories.filter_map(|candidate| self.cargo.find_manifest(&self.disk, candidate));
        let package = candidates.find(|candidate| candidate.has_name(provenance.package.as_deref()))?;
        Some(CargoCrate::Local(package.locate_library_root()))
    }
}

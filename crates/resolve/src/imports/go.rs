//! The imports of Go, each of which depends on a directory and on all its files except tests.

use std::path::PathBuf;

use super::{ImportRules, ModuleUse};
use crate::resolver::Resolver;

pub(super) struct Go;

impl ImportRules for Go {
    fn locate_files(&self, resolver: &Resolver, module: ModuleUse<'_>) -> Vec<PathBuf> {
        let Some(package) = resolver.find_module(module, module.specifier) else { return Vec::new() };
        let directory = resolver.get_module_path(&package);
        let mut paths = resolver.store.project.packages().list_files(&directory, ".go");
        paths.retain(|path| !path.as_os_str().as_encoded_bytes().ends_with(b"_test.go"));
        paths.insert(0, directory);
        paths
    }
}

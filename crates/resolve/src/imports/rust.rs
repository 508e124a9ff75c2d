//! The imports of Rust. A path depends on the file of the last module that it names.

use std::path::{Path, PathBuf};

use ast_find_project::Project;
use ast_find_symbols::ScopeId;

use super::{ImportRules, ModuleUse};
use crate::resolver::Resolver;
use crate::value::Module;

pub(super) struct Rust;

fn find_last_module(resolver: &Resolver, module: ModuleUse<'_>) -> Option<Module> {
    let (store, mut evaluator) = (&resolver.store, resolver.create_evaluator());
    let file = store.load_file(module.importer)?;
    let mut current = Module::Scope(file, ScopeId::default());
    for name in module.enclosing_modules {
        current = evaluator.find_module_member(file, &current, name)?;
    }
    let mut segments = module.specifier.trim_start_matches("::").split("::");
    let (root, system) = (segments.next()?, resolver.systems.get(module.language));
    let find_crate = |name: &str| system.resolve_specifier(store, file, name)?.into_module();
    let is_in_scope = root != "crate" && !module.specifier.starts_with("::");
    let declared = if is_in_scope { evaluator.find_module_member(file, &current, root) } else { None };
    current = match declared {
        Some(declared) => declared,
        None if system.find_ambient_name(store, file, root).is_some() || root == "crate" => find_crate(root)?,
        // In the 2015 edition, a path starts at the crate root.
        None => evaluator.find_module_member(file, &find_crate("crate")?, root)?,
    };
    for name in segments {
        let Some(member) = evaluator.find_module_member(file, &current, name) else { break };
        current = member;
    }
    Some(current)
}

impl ImportRules for Rust {
    fn locate_files(&self, resolver: &Resolver, module: ModuleUse<'_>) -> Vec<PathBuf> {
        let path = find_last_module(resolver, module).map(|found| resolver.get_module_path(&found));
        // `use super::*` in an inline module is not a dependency between files.
        Vec::from_iter(path.filter(|path| path != module.importer))
    }

    fn has_absolute_name(&self, resolver: &Resolver, module: ModuleUse<'_>, is_match: &dyn Fn(&str) -> bool) -> bool {
        if !module.is_relative {
            return false;
        }
        let Some(file) = resolver.store.load_file(module.importer) else { return false };
        let prefix = resolver.systems.get(module.language).format_symbol_prefix(&resolver.store, file);
        let mut path: Vec<&str> =
            prefix.split_terminator("::").chain(module.enclosing_modules.iter().copied()).collect();
        for segment in module.specifier.split("::") {
            match segment {
                "crate" | "$crate" => path.truncate(1),
                "super" => _ = path.pop(),
                "self" => {}
                name => path.push(name),
            }
        }
        is_match(&path.join("::"))
    }

    fn format_implied_words(&self, project: &Project, importer: &Path) -> String {
        let package = importer.parent().and_then(|directory| project.packages().find_cargo_package(directory));
        let path = importer.display().to_string();
        format!("{path} {} {}", path.replace('-', "_"), package.map_or_else(|| "crate".to_owned(), |(name, _)| name))
    }
}

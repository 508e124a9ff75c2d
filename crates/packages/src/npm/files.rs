//! Maps an import specifier to a source file of the project, in the order in which TypeScript tries candidates.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Npm;
use super::specifier::{Specifier, extract_package, find_best_match};
use crate::Origin;
use crate::disk::{Disk, get_file_name, join_path};
use crate::manifests::{as_elements, iter_entries};
use crate::names::{is_explicit_path, take_segments};

const EXTENSIONS: [&str; 11] = ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts", "d.mts", "d.cts"];
const OUTPUT_EXTENSIONS: [&str; 7] = [".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"];
const OUTPUT_DIRECTORIES: [&str; 9] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types", "src"];
const CONDITIONS: [&str; 7] = ["source", "development", "import", "node", "require", "default", "types"];
const ENTRY_FIELDS: [&str; 5] = ["source", "main", "module", "types", "typings"];

impl Npm {
    pub fn resolve_file(&self, disk: &Disk, importer: &Path, specifier: &str) -> Option<PathBuf> {
        let (directory, specifier) = (importer.parent()?, take_segments(specifier.rsplit('!').next()?, '?', 1));
        let finder =
            FileFinder { disk, prefers_typescript: get_file_name(importer).rsplit('.').next()?.contains("ts") };
        if is_explicit_path(specifier) {
            let path = join_path(directory, specifier);
            let is_directory = matches!(specifier.rsplit('/').next(), Some("" | "." | ".."));
            return if is_directory { finder.find_in_directory(&path) } else { finder.find_module(&path) };
        }
        let Specifier::Bare(name) = Specifier::from_module(specifier) else { return None };
        let scope = self.load_scope(disk, directory);
        let find_alias = || {
            let mut candidates = scope.load_aliases(disk).iter().flat_map(|aliases| aliases.list_candidates(name));
            // A declaration file for a package does not make that package part of the project.
            let is_package = scope.resolve(disk, name).origin != Origin::Local;
            candidates
                .find_map(|candidate| finder.find_module(&candidate))
                .filter(|_| !is_package || name.starts_with('#'))
        };
        let find_subpath_import = || {
            let (manifest, target) =
                scope.manifests.iter().find_map(|it| Some((it, it.resolve_subpath_import(name)?)))?;
            finder.find_build_input(manifest.directory(), &target)
        };
        let find_in_workspace = || {
            let package = extract_package(name)?;
            if scope.find_declared_package(disk, package)?.origin != Origin::Local {
                return None;
            }
            let linked = scope.manifests.iter().find_map(|manifest| manifest.find_linked_directory(package));
            let package_directory = linked.or_else(|| scope.find_member(disk, package).map(Path::to_owned))?;
            finder.find_export(&package_directory, &format!(".{}", &name[package.len()..]))
        };
        scope.files.get_or_compute(name, || find_subpath_import().or_else(find_alias).or_else(find_in_workspace))
    }
}

struct FileFinder<'a> {
    disk: &'a Disk,
    /// Whether `./a.js` means `a.ts` when both exist.
    prefers_typescript: bool,
}

impl FileFinder<'_> {
    fn find_file(&self, path: &Path) -> Option<PathBuf> {
        let (listing, name) = (self.disk.list_directory(path.parent()?), get_file_name(path));
        let output_stem = OUTPUT_EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension));
        let mut extensions = EXTENSIONS;
        if !self.prefers_typescript {
            extensions[..4].rotate_left(2);
        }
        let find_with_extension = |stem: &str| {
            let mut names = extensions.iter().map(|extension| format!("{stem}.{extension}"));
            names.find(|candidate| listing.has_file(candidate))
        };
        let typescript_source = output_stem.filter(|_| self.prefers_typescript && name.ends_with(".js"));
        let found = typescript_source
            .and_then(find_with_extension)
            .or_else(|| (name.contains('.') && listing.has_file(name)).then(|| name.to_owned()))
            .or_else(|| find_with_extension(name))
            .or_else(|| find_with_extension(output_stem?))
            .or_else(|| Some(format!("{name}.json")).filter(|candidate| listing.has_file(candidate)))?;
        Some(path.with_file_name(found))
    }

    fn find_module(&self, path: &Path) -> Option<PathBuf> {
        self.find_file(path).or_else(|| self.find_in_directory(path))
    }

    fn find_in_directory(&self, directory: &Path) -> Option<PathBuf> {
        let find_entry_point = || {
            let manifest = self.disk.manifests.read_json(&directory.join("package.json"))?;
            ENTRY_FIELDS.iter().find_map(|field| self.find_build_input(directory, manifest[field].as_str()?))
        };
        let entry_point = if self.disk.has_file(directory, "package.json") { find_entry_point() } else { None };
        entry_point.or_else(|| self.find_file(&directory.join("index")))
    }

    /// Finds `target` in `package`. The path of a build output, such as `dist/a.js`, maps to its source, `src/a.ts`.
    fn find_build_input(&self, package: &Path, target: &str) -> Option<PathBuf> {
        let find = |path: PathBuf| self.find_file(&path).or_else(|| self.find_file(&path.join("index")));
        let is_output =
            |segment: &&str| segment.starts_with('.') || OUTPUT_DIRECTORIES.contains(&take_segments(segment, '-', 1));
        let segments: Vec<_> = target.trim_start_matches("./").split('/').collect();
        let output_depth = segments[..segments.len() - 1].iter().copied().take_while(is_output).count();
        let find_source = |depth| find(join_path(&package.join("src"), &segments[depth..].join("/")));
        let exact = find(join_path(package, target));
        if exact.is_some() && !matches!(take_segments(segments[0], '-', 1), "dist" | "build" | "out") {
            return exact;
        }
        (1..=output_depth).find_map(find_source).or(exact)
    }

    /// Finds the entry point `subpath` (`.` or `./name`) of the package in `directory`.
    fn find_export(&self, directory: &Path, subpath: &str) -> Option<PathBuf> {
        let manifest = self.disk.manifests.read_json(&directory.join("package.json")).unwrap_or_default();
        let exports = &manifest["exports"];
        let (entry, wildcard_text) = match find_best_match(exports, subpath) {
            Some(found) => found,
            None if subpath == "." => (exports, ""),
            None => (&Value::Null, ""),
        };
        let mut targets = Vec::new();
        collect_targets(entry, &mut targets);
        let exported = targets.iter().find_map(|it| self.find_build_input(directory, &it.replace('*', wildcard_text)));
        exported.or_else(|| match subpath {
            "." => self.find_in_directory(directory).or_else(|| self.find_file(&directory.join("src/index"))),
            _ => self.find_build_input(directory, subpath).or_else(|| self.find_module(&join_path(directory, subpath))),
        })
    }
}

/// Appends the paths of an `exports` entry, those of the usual conditions first.
fn collect_targets<'a>(entry: &'a Value, targets: &mut Vec<&'a str>) {
    match entry {
        Value::String(target) => targets.push(target),
        Value::Array(_) => as_elements(entry).iter().for_each(|element| collect_targets(element, targets)),
        _ => {
            let mut conditions: Vec<_> = iter_entries(entry).filter(|(key, _)| !key.starts_with('.')).collect();
            conditions.sort_by_key(|(key, _)| CONDITIONS.iter().position(|it| it == key).unwrap_or(CONDITIONS.len()));
            conditions.into_iter().for_each(|(_, value)| collect_targets(value, targets));
        }
    }
}

/// Returns the name of `module` without its extensions, unless the file is the index of its directory, or a manifest or
/// a configuration above it mentions that name and may therefore map another specifier to it.
pub fn find_import_stem<'a>(disk: &Disk, module: &'a Path) -> Option<&'a str> {
    let stem = take_segments(get_file_name(module), '.', 1);
    let has_mention = |directory: &Path| {
        let listing = disk.list_directory(directory);
        let is_config = |name: &&String| *name == "package.json" || name.contains("sconfig");
        let mut configs = listing.filter_files_by_suffix(&[".json"]).filter(is_config);
        configs.any(|name| disk.manifests.read_text(&directory.join(name)).is_some_and(|text| text.contains(stem)))
    };
    (!matches!(stem, "" | "index") && !disk.iter_project_ancestors(module.parent()?).any(has_mention)).then_some(stem)
}

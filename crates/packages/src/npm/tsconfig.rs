//! Resolves `paths` and `baseUrl` of a `tsconfig.json` or `jsconfig.json`. Does not consider dependencies.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::specifier::{extract_package, find_best_match};
use crate::disk::{self, Disk};
use crate::manifests;
use crate::names::is_explicit_path;

const SOURCE_EXTENSIONS: [&str; 11] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "svelte", "astro"];
const MAX_EXTENDED_FILES: usize = 32;

/// The confidence that a specifier is a path alias, in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AliasMatch {
    None,
    /// A pattern matches but no source file exists: the target is generated or has only type declarations.
    PatternOnly,
    Source,
}

/// Returns the directory of the workspace member with the given package name.
type MemberLookup<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

#[derive(Default)]
pub struct Aliases {
    directory: PathBuf,
    base_url: Option<PathBuf>,
    /// The `paths` option and the directory of the file that declares it.
    paths: Option<(Value, PathBuf)>,
}

impl Aliases {
    /// Reads `config` and the configurations it references, such as `tsconfig.app.json`. Skips a referenced
    /// `tsconfig.json`, which is already the nearest configuration for the files it covers.
    pub fn read_configs(disk: &Disk, config: &Path, members: MemberLookup) -> Vec<Aliases> {
        let directory = config.parent().unwrap_or(config);
        let json = disk.manifests.read_json(config).unwrap_or_default();
        let referenced_configs = manifests::as_elements(&json["references"])
            .iter()
            .filter_map(|it| Some(disk::join_path(directory, it["path"].as_str()?)))
            .filter(|it| disk::get_file_name(it).ends_with(".json") && disk::get_file_name(it) != "tsconfig.json")
            .filter_map(|it| Some((disk.manifests.read_json(&it)?, it)));
        let load = |json: &Value, path: &Path| {
            let mut aliases = Aliases { directory: path.parent().unwrap_or(path).to_owned(), ..Aliases::default() };
            aliases.inherit_options(disk, json, path, members, &mut Vec::new());
            aliases
        };
        referenced_configs.map(|(json, path)| load(&json, &path)).chain([load(&json, config)]).collect()
    }

    /// Fills unset options from `json` and its `extends` chain, visiting files in descending precedence.
    fn inherit_options(
        &mut self,
        disk: &Disk,
        json: &Value,
        path: &Path,
        members: MemberLookup,
        seen: &mut Vec<PathBuf>,
    ) {
        let directory = path.parent().unwrap_or(path);
        let options = &json["compilerOptions"];
        if self.base_url.is_none() {
            self.base_url = options["baseUrl"].as_str().map(|it| self.resolve_path(directory, it));
        }
        if self.paths.is_none() {
            self.paths = options.get("paths").map(|it| (it.clone(), directory.to_owned()));
        }
        for name in manifests::as_elements(&json["extends"]).iter().rev().filter_map(Value::as_str) {
            if seen.len() < MAX_EXTENDED_FILES
                && let Some(base) = find_extended_config(directory, name, members).filter(|it| !seen.contains(it))
            {
                seen.push(base.clone());
                self.inherit_options(disk, &disk.manifests.read_json(&base).unwrap_or_default(), &base, members, seen);
            }
        }
    }

    fn resolve_path(&self, base_directory: &Path, path: &str) -> PathBuf {
        match path.strip_prefix("${configDir}") {
            Some(rest) => disk::join_path(&self.directory, rest.trim_start_matches('/')),
            None => disk::join_path(base_directory, path),
        }
    }

    /// Returns the targets of the pattern in `paths` that matches `module`, and the text that its `*` matches.
    fn expand_paths<'a>(&'a self, module: &'a str) -> Option<(Vec<PathBuf>, &'a str)> {
        let (paths, declared_in) = self.paths.as_ref()?;
        let (targets, wildcard_text) = find_best_match(paths, module)?;
        let base = self.base_url.as_ref().unwrap_or(declared_in);
        let targets = manifests::iter_strings(targets).filter(|it| !it.contains("node_modules"));
        Some((targets.map(|it| self.resolve_path(base, &it.replace('*', wildcard_text))).collect(), wildcard_text))
    }

    /// Returns the paths that `module` can refer to, in descending precedence.
    pub fn list_candidates(&self, module: &str) -> Vec<PathBuf> {
        let base_url = self.base_url.as_ref().filter(|it| !it.ends_with("node_modules"));
        let mut candidates = self.expand_paths(module).unwrap_or_default().0;
        candidates.extend(base_url.map(|it| disk::join_path(it, module)));
        candidates
    }

    pub fn match_module(&self, disk: &Disk, module: &str) -> AliasMatch {
        if self.list_candidates(module).iter().any(|candidate| is_source(disk, candidate)) {
            return AliasMatch::Source;
        }
        // The patterns `*` and `@*` also match package names, so they do not indicate an alias.
        let is_alias = self.expand_paths(module).is_some_and(|(targets, wildcard_text)| {
            !targets.is_empty() && wildcard_text != module && Some(wildcard_text) != module.strip_prefix('@')
        });
        if is_alias { AliasMatch::PatternOnly } else { AliasMatch::None }
    }
}

fn find_extended_config(directory: &Path, name: &str, members: MemberLookup) -> Option<PathBuf> {
    let find_config_file = |path: PathBuf| {
        let mut with_extension = path.clone().into_os_string();
        with_extension.push(".json");
        [with_extension.into(), path.join("tsconfig.json"), path]
            .into_iter()
            .find(|candidate: &PathBuf| candidate.is_file())
    };
    if is_explicit_path(name) {
        return find_config_file(disk::join_path(directory, name));
    }
    let package = extract_package(name)?;
    let in_member = members(package).and_then(|candidate| {
        find_config_file(disk::join_path(&candidate, name[package.len()..].trim_start_matches('/')))
    });
    in_member.or_else(|| {
        directory.ancestors().find_map(|candidate| find_config_file(candidate.join("node_modules").join(name)))
    })
}

/// Returns whether importing `path` loads source code. A `.d.ts` file does not count: it only declares types.
fn is_source(disk: &Disk, path: &Path) -> bool {
    let Some(listing) = path.parent().map(|it| disk.list_directory(it)) else { return false };
    let has_module =
        |listing: &disk::Listing, stem| listing.find_extensions(stem).any(|it| SOURCE_EXTENSIONS.contains(&it));
    let name = disk::get_file_name(path);
    listing.has_file(name) && name.contains('.') && !name.ends_with(".d.ts")
        || has_module(&listing, name)
        || name.strip_suffix(".js").is_some_and(|stem| has_module(&listing, stem))
        || listing.has_directory(name) && {
            let children = disk.list_directory(path);
            has_module(&children, "index") || children.has_file("package.json")
        }
}

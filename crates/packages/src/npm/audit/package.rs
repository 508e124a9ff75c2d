//! One audited `package.json`: its role in the workspace, and which of its files are production code.

use std::path::Path;
use std::sync::Arc;

use super::tables::BUNDLING_FRAMEWORKS;
use crate::audit::ledger::Need;
use crate::audit::paths::{is_development_path, is_fixture_path};
use crate::audit::words::{WordSource, Words};
use crate::manifests::{iter_entries, visit_strings};
use crate::names::take_segments;
use crate::npm::manifest::Manifest;

/// The fields of a manifest that name packages without using them.
const IGNORED_FIELDS: &str = "name description keywords author contributors maintainers repository homepage bugs funding \
    license dependencies devDependencies peerDependencies optionalDependencies peerDependenciesMeta dependenciesMeta \
    overrides resolutions pnpm workspaces catalog catalogs engines files exports main module types typings \
    trustedDependencies packageManager renovate";
const ENTRY_FIELDS: [&str; 6] = ["main", "module", "browser", "bin", "exports", "files"];

pub struct Package {
    pub manifest: Arc<Manifest>,
    /// Whether the package is a workspace member that is published, and so cannot rely on the root's dependencies.
    pub is_isolated: bool,
    /// The first path segments of the entry points and the published files, without extensions.
    entry_roots: Vec<String>,
    /// Whether the package is an application that is never installed without its development dependencies.
    bundles_dependencies: bool,
}

fn extract_root(path: &str) -> &str {
    take_segments(take_segments(path.trim_start_matches(['.', '/']), '/', 1), '.', 1)
}

impl Package {
    pub fn new(manifest: Arc<Manifest>, is_workspace_member: bool) -> Package {
        let (json, mut entry_roots) = (manifest.json(), Vec::new());
        for field in ENTRY_FIELDS {
            visit_strings(&json[field], false, &mut |path| entry_roots.push(extract_root(path).to_ascii_lowercase()));
        }
        let is_private = json["private"] == true;
        let is_bundled_application =
            entry_roots.is_empty() && BUNDLING_FRAMEWORKS.iter().any(|name| manifest.find_dependency(name).is_some());
        let bundles_dependencies = is_bundled_application || (is_private && json["dependencies"].is_null());
        Package { is_isolated: is_workspace_member && !is_private, entry_roots, bundles_dependencies, manifest }
    }

    pub fn name(&self) -> Option<&str> {
        self.manifest.json()["name"].as_str()
    }

    pub fn directory(&self) -> &Path {
        self.manifest.directory()
    }

    /// Returns what the imports of the file at `relative_path` require of this manifest.
    pub fn classify_file(&self, relative_path: &str) -> Need {
        let root = extract_root(relative_path);
        let is_published = self.entry_roots.is_empty()
            || matches!(root, "src" | "source" | "lib" | "app" | "pages")
            || self.entry_roots.iter().any(|entry_root| entry_root == root);
        let is_tool_file = ["gulpfile", "gruntfile", "webpack", "rollup", "karma", "build", "esbuild"].contains(&root);
        if is_fixture_path(relative_path) {
            Need::None
        } else if !is_published || is_tool_file || self.bundles_dependencies || is_development_path(relative_path) {
            Need::Development
        } else {
            Need::Production
        }
    }

    /// Returns the words of the scripts and of the tool configurations in the manifest.
    pub fn collect_words(&self) -> Words {
        let mut words = Words::new(WordSource::Config);
        for (field, value) in iter_entries(self.manifest.json()) {
            if !IGNORED_FIELDS.split_ascii_whitespace().any(|ignored| ignored == field) {
                words.add_word(field.strip_suffix("Config").unwrap_or(field));
                visit_strings(value, field != "scripts", &mut |text| words.add_tokens(text.as_bytes()));
            }
        }
        words
    }
}

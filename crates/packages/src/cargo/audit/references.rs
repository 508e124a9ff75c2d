//! Finds the crates that are needed although no code names them, and the unused entries of a workspace.

use std::cell::LazyCell;

use serde_json::Value;

use super::{Auditor, to_crate_name};
use crate::audit::conventions::{Conventions, ReferenceRules};
use crate::audit::ledger::Scope;
use crate::audit::words::{WordSource, Words};
use crate::manifests::{iter_entries, iter_strings, visit_strings};

/// In the format of [`Conventions`]. Most rows list the crates that another crate's macros or generated code name.
const CONVENTIONS: &str = "
    *_sys *_src *workspace_hack* workspace_root getrandom* idna_adapter compiler_builtins rustc_std_workspace_* <- always;
    serde <- serde_derive serde_repr serde_with schemars tauri pbjson* progenitor typify cynic graphql_client;
    serde_json <- tauri progenitor typify;
    prost prost_types tonic tonic_prost <- tonic* prost_build pbjson* protoc_gen_*;
    pbjson pbjson_types <- pbjson_build;
    protobuf <- protobuf_codegen*;
    capnp <- capnpc;
    lalrpop_util <- lalrpop;
    phf <- phf_codegen;
    pest <- pest_derive;
    strum <- strum_macros;
    num_traits <- num_derive;
    wasm_bindgen wasm_bindgen_futures js_sys <- wasm_bindgen*;
    napi <- napi_derive;
    futures <- async_stream rstest;
    bytemuck <- bytemuck_derive;
    zerocopy <- zerocopy_derive;
    defmt <- defmt_*;
    cortex_m <- cortex_m_*;
    openssl <- native_tls reqwest git2;
";
/// Features that select how a transitive dependency is built, and that are the usual reason to list it.
const BUILD_FEATURES: [&str; 7] =
    ["vendored", "bundled", "static", "js", "wasm_js", "wasm-bindgen", "release_max_level"];

impl Auditor<'_> {
    pub(super) fn find_references(&mut self) {
        for member in 0..self.manifests.len() {
            if !self.ledger.members[member].collect_unneeded_keys().is_empty() {
                self.find_manifest_reasons(member);
                self.find_macro_requirements(member);
                self.find_feature_selections(member);
            }
        }
        let collect_manifest_words = |member: usize| {
            let (toml, mut words) = (self.manifests[member].toml(), Words::new(WordSource::Config));
            // The lists of cargo-machete, cargo-shear and cargo-udeps, which exempt a crate from those tools.
            let tools = [&toml["package"], &toml["workspace"]].into_iter().flat_map(|it| iter_entries(&it["metadata"]));
            for (_, settings) in tools.filter(|(tool, _)| tool.starts_with("cargo-")) {
                visit_strings(settings, false, &mut |name| words.add_word(name));
            }
            words
        };
        self.ledger.find_references(&ReferenceRules {
            conventions: &Conventions::parse(CONVENTIONS),
            list_names: &|_, _| Vec::new(),
            collect_manifest_words: &collect_manifest_words,
            is_evidence: &|path| path.extension().is_some_and(|extension| extension == "rs" || extension == "md"),
        });
        (0..self.manifests.len()).for_each(|member| self.declare_uninherited(member));
    }

    fn find_manifest_reasons(&mut self, index: usize) {
        let (manifest, member) = (&self.manifests[index], &mut self.ledger.members[index]);
        for (feature, values) in iter_entries(&manifest.toml()["features"]) {
            for value in iter_strings(values) {
                let name = value.trim_start_matches("dep:").split(['/', '?']).next().unwrap_or_default();
                member.add_reason(&to_crate_name(name), &format!("enabled by the feature {feature}"), None);
            }
        }
        if member.source_files.is_empty() && self.disk.list_directory(&member.directory).has_directory("src") {
            let reason = "the source files are ignored or behind a link";
            member.declarations.values_mut().for_each(|declaration| declaration.add_reason(reason, None));
        }
        let is_hack = manifest.toml()["package"]["name"].as_str().is_some_and(|name| name.contains("workspace-hack"));
        for (_, name, source) in manifest.iter_dependencies() {
            let is_build_feature =
                |feature: &str| BUILD_FEATURES.iter().any(|it| feature.starts_with(it) && feature != "json");
            let is_own_package = source["path"] == ".";
            if is_hack || is_own_package || iter_strings(&source["features"]).any(is_build_feature) {
                member.add_reason(&to_crate_name(name), "selects features", None);
            } else if source["optional"] == true {
                member.add_reason(&to_crate_name(name), "is a feature", None);
            } else if source["artifact"] != Value::Null {
                member.add_reason(&to_crate_name(name), "provides an artifact", None);
            }
        }
    }

    /// Adds a reason to each dependency of `index` that enables features of a crate that another dependency requires.
    fn find_feature_selections(&mut self, index: usize) {
        let (manifest, member) = (&self.manifests[index], &mut self.ledger.members[index]);
        let lock_text =
            LazyCell::new(|| self.disk.manifests.read_text(&manifest.workspace_directory().join("Cargo.lock")));
        for (_, name, source) in manifest.iter_dependencies() {
            let key = to_crate_name(name);
            // A derive macro is of use only to code that names its crate.
            if member.declarations[&key].is_needed() || iter_strings(&source["features"]).all(|it| it == "derive") {
                continue;
            }
            let entries = lock_text.iter().flat_map(|text| text.split("[[package]]\nname = \""));
            let mut dependents =
                entries.filter(|entry| [" ", "\""].iter().any(|end| entry.contains(&format!("\n \"{name}{end}"))));
            let is_declared = |dependent: &&str| member.declarations.contains_key(&to_crate_name(dependent));
            if let Some(dependent) = dependents.find_map(|entry| entry.split('"').next().filter(is_declared)) {
                member.add_reason(&key, &format!("selects features for {dependent}"), None);
            }
        }
    }

    /// Adds a reason to each dependency of `member` that the macros of a dependency in this project name.
    fn find_macro_requirements(&mut self, member: usize) {
        let (keys, mut reachable) = (self.ledger.members[member].collect_unneeded_keys(), vec![member]);
        let mut visited_count = 0;
        while let Some(&current) = reachable.get(visited_count) {
            visited_count += 1;
            for directory in self.manifests[current].iter_path_dependencies() {
                let dependency =
                    self.ledger.members.iter().position(|it| it.directory.as_os_str() == directory.as_os_str());
                reachable.extend(dependency.filter(|dependency| !reachable.contains(dependency)));
            }
        }
        for key in keys {
            if let Some(&provider) = reachable.iter().find(|&&index| self.template_roots[index].contains(&*key)) {
                let manifest = self.ledger.members[provider].manifest.clone();
                self.ledger.members[member].add_reason(&key, "named by a macro of", Some(&manifest));
            }
        }
    }

    /// Declares each entry of `[workspace.dependencies]` that no member inherits, so that it is reported as unused.
    fn declare_uninherited(&mut self, root: usize) {
        let (manifest, path) = (self.manifests[root].clone(), self.ledger.members[root].manifest.clone());
        let shared = &manifest.toml()["workspace"]["dependencies"];
        if !shared.is_object() {
            return;
        }
        let members = self.manifests.iter().filter(|it| it.workspace_directory() == manifest.workspace_directory());
        let inherited: Vec<&str> = members.flat_map(|it| it.iter_dependencies()).map(|(_, name, _)| name).collect();
        let has_unreadable_member =
            self.ledger.members.iter().any(|it| self.disk.manifests.find_error(&it.manifest).is_some());
        let mut exempt = Vec::new();
        visit_strings(&manifest.toml()["workspace"]["metadata"], false, &mut |name| exempt.push(name.to_owned()));
        for (name, source) in iter_entries(shared).filter(|(name, _)| !inherited.contains(&name.as_str())) {
            // Workspaces list their own members whether or not another member depends on them.
            if !has_unreadable_member && source["path"].is_null() && !exempt.contains(name) {
                self.ledger.members[root].declare(&to_crate_name(name), &path, name, Scope::Production);
            }
        }
    }
}

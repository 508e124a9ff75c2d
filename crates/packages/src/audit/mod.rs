//! Compares the dependencies that manifests declare with those that code uses. `docs/deps.md` documents the rules.
//!
//! [`extract`] reduces each file to a [`FileUsage`], which depends on that file alone and can be cached. Each ecosystem
//! then records its declarations and uses in a [`ledger::Ledger`].

pub(crate) mod conventions;
pub(crate) mod extract;
pub(crate) mod ledger;
pub(crate) mod paths;
pub(crate) mod report;
pub(crate) mod usage;
pub(crate) mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ast_find_grammars::{Ecosystem, Language};
use ast_find_source::{Code, Diagnostic};

pub use self::conventions::matches_wildcard;
pub use self::extract::{extract_code_usage, extract_text_usage, is_code_language, is_relevant_file, may_have_imports};
pub use self::paths::{is_fixture, is_manifest_name};
pub use self::report::{Audit, Dependency, Status};
pub use self::usage::{AuditFile, FileUsage, ImportKind, ImportUse};
use crate::disk::get_file_name;
use crate::{Packages, cargo, go, npm, python};

/// Patterns for the file names of manifests that are not audited.
const OTHER_MANIFESTS: &str = "pom.xml build.gradle build.gradle.kts build.sbt Gemfile *.gemspec composer.json *.csproj \
    *.fsproj mix.exs Package.swift Podfile *.cabal *.rockspec deno.json deno.jsonc pubspec.yaml environment.yml \
    environment.yaml conanfile.txt vcpkg.json bower.json foundry.toml";

impl Packages {
    /// Audits the manifests among `files`, which must include every file below those manifests. A manifest of a test
    /// fixture is audited only if one of the canonical `search_directories` is inside that fixture.
    pub fn audit_dependencies(&self, files: &[AuditFile], search_directories: &[PathBuf]) -> Audit {
        let mut audit = Audit::default();
        let create_ledger = |ecosystem| ledger::Ledger::new(ecosystem, files, search_directories);
        npm::audit::audit_members(&self.npm, &self.disk, create_ledger(Ecosystem::Npm)).write_report(&mut audit);
        python::audit::audit_members(&self.python, &self.disk, create_ledger(Ecosystem::Python))
            .write_report(&mut audit);
        go::audit::audit_members(&self.disk, create_ledger(Ecosystem::Go)).write_report(&mut audit);
        cargo::audit::audit_members(&self.cargo, &self.disk, create_ledger(Ecosystem::Cargo)).write_report(&mut audit);
        audit.diagnostics.extend(build_other_manifest_warnings(files));
        audit.dependencies.sort_by_cached_key(|dependency| {
            (
                dependency.manifest.clone().into_os_string(),
                dependency.package.to_lowercase(),
                dependency.package.clone(),
            )
        });
        audit
    }
}

/// Returns one warning for each kind of manifest that is not audited.
fn build_other_manifest_warnings(files: &[AuditFile]) -> impl Iterator<Item = Diagnostic> {
    let patterns: Vec<&str> = OTHER_MANIFESTS.split_ascii_whitespace().collect();
    let mut manifests: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
    for file in files.iter().filter(|file| file.is_selected && file.usage.ecosystem().is_none()) {
        let name = get_file_name(&file.path);
        if let Some(pattern) = patterns.iter().find(|pattern| matches_wildcard(pattern, name)) {
            manifests.entry(pattern).or_default().push(&file.path);
        }
    }
    manifests.into_iter().map(|(pattern, paths)| {
        let others =
            if paths.len() > 1 { format!(", nor are {} more {pattern}", paths.len() - 1) } else { String::new() };
        let message = format!("not audited{others}: only npm, Python, Go and Cargo manifests are supported");
        Diagnostic::warning(Code::NotAudited, message).with_path(paths[0])
    })
}

/// How the files of one language form a module graph.
#[derive(Clone, Copy)]
pub struct GraphRules {
    /// Whether a node is a directory, and not a file.
    pub has_directory_nodes: bool,
    /// Whether the target of an import depends on declarations, and not on file names alone.
    pub needs_symbols: bool,
    /// The suffix of the files that no other file can import, so that their imports close no cycle.
    pub leaf_file_suffix: Option<&'static str>,
}

impl GraphRules {
    pub fn from_language(language: &Language) -> GraphRules {
        let ecosystem = language.modules.ecosystem;
        GraphRules {
            has_directory_nodes: ecosystem == Some(Ecosystem::Go),
            needs_symbols: matches!(ecosystem, Some(Ecosystem::Cargo | Ecosystem::Jvm)),
            leaf_file_suffix: (ecosystem == Some(Ecosystem::Go)).then_some("_test.go"),
        }
    }
}

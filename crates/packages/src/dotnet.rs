//! Resolves C# `using` directives using the names in the project, its references and its solution.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::disk::{self, Disk};
use crate::memo::Memo;
use crate::names::{NameSet, is_within, iter_prefixes, take_segments};
use crate::{Importer, Origin, Provenance, Resolve};

static PLATFORM: NameSet = NameSet::new("System Windows Microsoft.CSharp Microsoft.VisualBasic Microsoft.Win32");
/// Namespaces that the web SDK and `FrameworkReference` add to the platform.
static WEB_PLATFORM: NameSet =
    NameSet::new("Microsoft.AspNetCore Microsoft.Extensions Microsoft.JSInterop Microsoft.Net");
/// First namespace segments shared by many unrelated packages.
static VENDORS: NameSet = NameSet::new("Amazon Azure Google Microsoft System");
const PROJECT_EXTENSIONS: [&str; 3] = [".csproj", ".fsproj", ".vbproj"];

#[derive(Default)]
pub struct Dotnet {
    scopes: Memo<Arc<Scope>>,
    projects: Memo<Arc<Project>>,
}

/// The data read from one project file or `.props` file.
#[derive(Default)]
struct Project {
    namespaces: Vec<String>,
    packages: Vec<String>,
    references: Vec<PathBuf>,
    is_web: bool,
}

#[derive(Default)]
struct Scope {
    /// The nearest project, its transitive references, and the shared `.props` files in ancestor directories.
    referenced_projects: Vec<Arc<Project>>,
    solution: Vec<Arc<Project>>,
    prefix_cache: Memo<Option<(usize, Provenance)>>,
}

pub struct DotnetResolver {
    scope: Arc<Scope>,
    namespace: String,
}

impl Dotnet {
    pub fn create_resolver(&self, disk: &Disk, file: &Importer) -> DotnetResolver {
        DotnetResolver { scope: self.load_scope(disk, file.directory), namespace: file.facts.namespace.clone() }
    }

    fn load_scope(&self, disk: &Disk, directory: &Path) -> Arc<Scope> {
        self.scopes.get_or_compute(directory, || {
            let parent_scope =
                disk.find_parent_in_project(directory).map(|it| self.load_scope(disk, it)).unwrap_or_default();
            let listing = disk.list_directory(directory);
            let shared_file_names = ["Directory.Build.props", "Directory.Packages.props", "packages.config"];
            let project_files = listing
                .filter_files_by_suffix(&PROJECT_EXTENSIONS)
                .chain(listing.filter_files_by_suffix(&shared_file_names));
            let mut pending: Vec<_> = project_files.map(|it| directory.join(it)).collect();
            let solutions: Vec<_> =
                listing.filter_files_by_suffix(&[".sln", ".slnx"]).map(|it| directory.join(it)).collect();
            if pending.is_empty() && solutions.is_empty() {
                return parent_scope;
            }
            let mut scope = Scope {
                referenced_projects: parent_scope.referenced_projects.clone(),
                solution: parent_scope.solution.clone(),
                ..Scope::default()
            };
            let mut seen = FxHashSet::default();
            while let Some(path) = pending.pop() {
                if seen.insert(path.clone()) {
                    let project = self.load_project(disk, &path);
                    pending.extend_from_slice(&project.references);
                    scope.referenced_projects.push(project);
                }
            }
            for text in solutions.iter().filter_map(|it| disk.manifests.read_text(it)) {
                // Both `.sln` and `.slnx` enclose each project path in double quotes.
                let paths =
                    text.split('"').filter(|it| PROJECT_EXTENSIONS.iter().any(|extension| it.ends_with(extension)));
                scope.solution.extend(paths.map(|it| self.load_project(disk, &disk::join_path(directory, it))));
            }
            Arc::new(scope)
        })
    }

    fn load_project(&self, disk: &Disk, path: &Path) -> Arc<Project> {
        self.projects.get_or_compute(path, || Arc::new(Project::from_file(disk, path)))
    }
}

impl Project {
    fn from_file(disk: &Disk, path: &Path) -> Project {
        let parse =
            |text: String| roxmltree::Document::parse(&text).map(|document| Project::from_document(&document, path));
        let mut project = disk.manifests.parse_file(path, parse).unwrap_or_default();
        let stem = PROJECT_EXTENSIONS.iter().find_map(|extension| disk::get_file_name(path).strip_suffix(extension));
        project.namespaces.extend(stem.map(str::to_owned));
        project
    }

    fn from_document(document: &roxmltree::Document, path: &Path) -> Project {
        let mut project = Project::default();
        for node in document.descendants() {
            let include = node.attribute("Include");
            match node.tag_name().name() {
                "Project" => project.is_web |= node.attribute("Sdk").is_some_and(|value| value.contains("Sdk.Web")),
                "FrameworkReference" => project.is_web |= include == Some("Microsoft.AspNetCore.App"),
                "RootNamespace" | "AssemblyName" => {
                    project.namespaces.extend(node.text().map(|value| value.trim().to_owned()))
                }
                "PackageReference" | "PackageVersion" => project.packages.extend(include.map(str::to_owned)),
                "package" => project.packages.extend(node.attribute("id").map(str::to_owned)),
                "ProjectReference" => {
                    project.references.extend(include.map(|value| disk::join_path(path, &format!("../{value}"))))
                }
                _ => {}
            }
        }
        project
    }
}

impl Scope {
    /// Returns the length and provenance of the longest prefix of `namespace` that names a project or package.
    fn find_longest_prefix(&self, namespace: &str) -> Option<(usize, Provenance)> {
        iter_prefixes(namespace, '.').rev().find_map(|prefix| {
            let is_local = self
                .referenced_projects
                .iter()
                .chain(&self.solution)
                .flat_map(|it| &it.namespaces)
                .any(|it| it == prefix);
            // Package names are case-insensitive: `xunit` provides `Xunit`.
            let package = || {
                self.iter_packages().find(|it| it.eq_ignore_ascii_case(prefix)).map(|it| Provenance::new_external(it))
            };
            Some((prefix.len(), is_local.then(|| Provenance::new_local(prefix)).or_else(package)?))
        })
    }

    fn iter_packages(&self) -> impl Iterator<Item = &String> {
        self.referenced_projects.iter().flat_map(|project| &project.packages)
    }
}

impl Resolve for DotnetResolver {
    fn resolve(&self, module: &str) -> Provenance {
        let module = take_segments(module.strip_prefix("global::").unwrap_or(module), '<', 1);
        let prefix_match = self.scope.prefix_cache.get_or_compute(module, || self.scope.find_longest_prefix(module));
        let root_namespace =
            take_segments(module, '.', if VENDORS.contains(take_segments(module, '.', 1)) { 2 } else { 1 });
        let is_platform = PLATFORM.contains(take_segments(module, '.', 1)) || PLATFORM.contains(root_namespace);
        // A test project often extends the namespace of a package that it depends on.
        let is_own_namespace = !self.namespace.is_empty() && is_within(module, &self.namespace, '.');
        match prefix_match {
            Some((length, it))
                if it.origin == Origin::External && is_own_namespace && self.namespace.len() > length =>
            {
                Provenance::new_local(&self.namespace)
            }
            Some((_, provenance)) => provenance,
            None if is_platform
                || WEB_PLATFORM.contains(root_namespace)
                    && self.scope.referenced_projects.iter().any(|it| it.is_web) =>
            {
                Provenance::new_stdlib(take_segments(module, '.', 2))
            }
            None => {
                // A package name can extend the namespace: `Microsoft.Extensions.Logging.Abstractions` provides
                // `Microsoft.Extensions.Logging`.
                let nested_package =
                    self.scope.iter_packages().filter(|it| is_within(it, module, '.')).min_by_key(|it| (it.len(), *it));
                let is_web_namespace = WEB_PLATFORM.contains(root_namespace);
                let root_namespace = if is_web_namespace { take_segments(module, '.', 3) } else { root_namespace };
                let mut local_namespaces =
                    self.scope.referenced_projects.iter().flat_map(|it| &it.namespaces).chain([&self.namespace]);
                match nested_package {
                    Some(package) => Provenance::new_external(package),
                    None if local_namespaces.any(|it| is_within(it, root_namespace, '.')) => {
                        Provenance::new_local(root_namespace)
                    }
                    None => Provenance::new_external(take_segments(module, '.', if is_web_namespace { 3 } else { 2 })),
                }
            }
        }
    }
}

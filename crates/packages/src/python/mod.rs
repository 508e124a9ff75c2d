//! Resolves Python imports by inferring the importing file's `sys.path` and searching those directories.

pub mod audit;
mod distributions;
mod project;
mod requirements;
mod setup_script;
mod stdlib;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::project::Project;
use crate::disk::{self, Disk, Listing};
use crate::memo::Memo;
use crate::names::{NameSet, take_segments};
use crate::{Origin, Provenance, Resolve};

/// Directories whose files are run as scripts and import from the parent directory.
static SCRIPT_DIRECTORIES: NameSet =
    NameSet::new("benchmarks bin doc docs example examples script scripts test tests tools");
/// Modules loaded before `sys.path` is searched, which local files cannot shadow.
static UNSHADOWABLE: NameSet =
    NameSet::new("__future__ __main__ abc builtins codecs io itertools os site stat sys time");

#[derive(Default)]
pub struct Python {
    scopes: Memo<Arc<Scope>>,
    standalone_scopes: Memo<Arc<Scope>>,
}

/// The import context of the files in a directory. Subpackages share the scope of their top-level package.
#[derive(Default)]
struct Scope {
    /// The outermost directory in the contiguous chain of packages that ends at this directory.
    package: Option<PathBuf>,
    /// The names of the top-level packages that contain this directory.
    enclosing_packages: Vec<String>,
    /// The enclosing projects, nearest first.
    projects: Vec<Arc<Project>>,
    roots: Vec<Root>,
}

#[derive(Clone)]
struct Root {
    directory: PathBuf,
    listing: Arc<Listing>,
    /// `false` if the directory could instead be a namespace package, whose modules shadow nothing.
    is_on_sys_path: bool,
}

pub struct PythonResolver<'a> {
    disk: &'a Disk,
    scope: Arc<Scope>,
    path: PathBuf,
}

impl Python {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, importer: &Path) -> PythonResolver<'a> {
        let directory = importer.parent().unwrap_or(importer);
        let mut scope = self.load_scope(disk, directory);
        if scope.projects.is_empty() {
            let directory = scope.package.as_deref().unwrap_or(directory);
            scope = self.load_standalone_scope(disk, directory, &scope);
        }
        PythonResolver { disk, scope, path: importer.to_owned() }
    }

    fn load_scope(&self, disk: &Disk, directory: &Path) -> Arc<Scope> {
        self.scopes.get_or_compute(directory, || {
            let is_package = directory.join("__init__.py").exists() || directory.join("__init__.pyi").exists();
            let parent = directory.parent().filter(|path| !disk::is_install_directory(disk::get_file_name(path)));
            let parent_scope = parent.map(|path| self.load_scope(disk, path)).unwrap_or_default();
            if is_package && parent_scope.package.is_some() {
                return parent_scope;
            }
            let parent_scope = if disk.is_repository(directory) { Arc::default() } else { parent_scope };
            let project = Project::read_from_directory(disk, directory).map(Arc::new);
            let package = is_package.then(|| directory.to_owned());
            let mut scope =
                Scope { package, enclosing_packages: parent_scope.enclosing_packages.clone(), ..Scope::default() };
            scope.projects = project.iter().chain(&parent_scope.projects).cloned().collect();
            let name = disk::get_file_name(directory);
            if let Some(project) = &project {
                scope.roots.extend(project.roots.iter().map(|path| Root::new(disk, path, true)));
            } else if !is_package && !scope.projects.is_empty() {
                scope.roots.push(Root::new(disk, directory, SCRIPT_DIRECTORIES.contains(name)));
            }
            if is_package && parent_scope.enclosing_packages.is_empty() {
                scope.enclosing_packages.push(name.to_owned());
            }
            scope.roots.extend_from_slice(&parent_scope.roots);
            Arc::new(scope)
        })
    }

    /// Returns the scope for a `directory` outside any project. With no project root, only nearby ancestors are roots.
    fn load_standalone_scope(&self, disk: &Disk, directory: &Path, scope: &Scope) -> Arc<Scope> {
        self.standalone_scopes.get_or_compute(directory, || {
            let mut non_packages =
                disk.iter_project_ancestors(directory).filter(|path| self.load_scope(disk, path).package.is_none());
            let nearest = non_packages.next();
            let mut roots =
                Vec::from_iter(nearest.map(|path| Root::new(disk, path, scope.enclosing_packages.is_empty())));
            let package_parent = disk
                .iter_project_ancestors(directory)
                .find(|path| self.load_scope(disk, path).enclosing_packages.is_empty());
            let scripts = disk
                .iter_project_ancestors(directory)
                .take(3)
                .find(|path| SCRIPT_DIRECTORIES.contains(disk::get_file_name(path)));
            let scripts_parent =
                scripts.and_then(Path::parent).filter(|path| self.load_scope(disk, path).package.is_none());
            let sources = scripts_parent.map(|path| path.join("src"));
            let extra_roots = [package_parent, scripts_parent, sources.as_deref()];
            roots.extend(
                extra_roots
                    .into_iter()
                    .flatten()
                    .filter(|path| Some(*path) != nearest)
                    .map(|path| Root::new(disk, path, false)),
            );
            let (package, enclosing_packages) = (scope.package.clone(), scope.enclosing_packages.clone());
            Arc::new(Scope { package, enclosing_packages, roots, projects: Vec::new() })
        })
    }
}

impl Root {
    fn new(disk: &Disk, directory: &Path, is_on_sys_path: bool) -> Root {
        Root { directory: directory.to_owned(), listing: disk.list_directory(directory), is_on_sys_path }
    }
}

/// How a directory provides a module, in ascending precedence.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum ModuleKind {
    Missing,
    /// A directory without `__init__.py`. Any installed package of the same name takes precedence.
    Namespace,
    Regular,
}

impl Resolve for PythonResolver<'_> {
    fn resolve(&self, module: &str) -> Provenance {
        if module.starts_with('.') {
            return Provenance::RELATIVE;
        }
        let top_level_name = take_segments(module, '.', 1);
        let Scope { enclosing_packages, projects, roots, .. } = &*self.scope;
        let find = |root: &Root| self.find_module(&root.directory, &root.listing, module);
        let is_on_path = || roots.iter().any(|it| it.is_on_sys_path && find(it) == ModuleKind::Regular);
        if stdlib::CURRENT.contains(top_level_name) {
            return if !UNSHADOWABLE.contains(top_level_name) && is_on_path() {
                Provenance::new_local(top_level_name)
            } else {
                Provenance::new_stdlib(top_level_name)
            };
        }
        let is_required = || projects.iter().any(|it| it.has_requirement(top_level_name));
        let is_local = enclosing_packages.iter().any(|it| it == top_level_name)
            && (projects.is_empty() || !is_required())
            || is_on_path()
            || projects.iter().any(|it| it.has_local_name(top_level_name))
            || roots.iter().any(|it| find(it) != ModuleKind::Missing) && !is_required();
        if is_local {
            Provenance::new_local(top_level_name)
        } else if stdlib::VERSION_SPECIFIC.contains(top_level_name) && !is_required() {
            Provenance::new_stdlib(top_level_name)
        } else {
            Provenance::new_external(top_level_name)
        }
    }

    fn find_distribution(&self, module: &str, names: &[&str]) -> Option<String> {
        let candidates = match self.resolve(module).origin {
            Origin::External => distributions::list_candidates(module, names),
            // A member of the workspace is required under the name of its project.
            Origin::Local => vec![requirements::normalize_requirement(take_segments(module, '.', 1))],
            Origin::Relative | Origin::Stdlib => return None,
        };
        let find = |name: &String| self.scope.projects.iter().find_map(|project| project.find_requirement(name));
        candidates.iter().find_map(find).map(str::to_owned)
    }

    fn qualify_relative_name(&self, name: &str) -> Option<String> {
        let rest = name.trim_start_matches('.');
        let directory = self.path.ancestors().nth(name.len() - rest.len()).filter(|_| rest.len() < name.len())?;
        let packages = directory.strip_prefix(self.scope.package.as_ref()?.parent()?).ok()?;
        let segments: Option<Vec<&str>> = packages.iter().map(|segment| segment.to_str()).chain([Some(rest)]).collect();
        Some(segments?.join("."))
    }
}

impl PythonResolver<'_> {
    /// Returns the directories that can provide `module`, or `None` if `module` is not local.
    pub fn find_search_path(&self, module: &str, project_root: &Path) -> Option<Vec<PathBuf>> {
        let is_provider =
            |root: &&Root| self.find_module(&root.directory, &root.listing, module) != ModuleKind::Missing;
        let roots = self.scope.roots.iter().filter(is_provider).map(|root| &*root.directory);
        let directories = self.scope.package.as_deref().and_then(Path::parent).into_iter().chain(roots);
        let is_in_root =
            || self.find_module(project_root, &self.disk.list_directory(project_root), module) != ModuleKind::Missing;
        match self.resolve(module).origin {
            Origin::Local => Some(directories.map(Path::to_owned).collect()),
            Origin::External if self.scope.projects.is_empty() && is_in_root() => Some(vec![project_root.to_owned()]),
            _ => None,
        }
    }

    fn find_module(&self, directory: &Path, listing: &Listing, module: &str) -> ModuleKind {
        let (name, rest) = module.split_once('.').unwrap_or((module, ""));
        // `import flask` in `examples/flask.py` does not refer to the importing file.
        let is_importer =
            || self.path.file_stem().is_some_and(|entry| entry == name) && self.path.parent() == Some(directory);
        if has_module(listing, name) && !is_importer() {
            return ModuleKind::Regular;
        }
        if !listing.has_directory(name) {
            return ModuleKind::Missing;
        }
        let directory = directory.join(name);
        let children = self.disk.list_directory(&directory);
        if has_module(&children, "__init__") {
            return ModuleKind::Regular;
        }
        let has_python_files = |listing: &Listing| listing.filter_files_by_suffix(&[".py", ".pyi"]).next().is_some();
        let is_namespace = match rest {
            "" => {
                has_python_files(&children)
                    || children
                        .iter_source_directories()
                        .any(|entry| has_python_files(&self.disk.list_directory(&directory.join(entry))))
            }
            _ => self.find_module(&directory, &children, rest) != ModuleKind::Missing,
        };
        if is_namespace { ModuleKind::Namespace } else { ModuleKind::Missing }
    }
}

fn has_module(listing: &Listing, name: &str) -> bool {
    listing.find_extensions(name).any(|extension| {
        matches!(extension, "py" | "pyi" | "pyx") || extension.ends_with("so") || extension.ends_with("pyd")
    })
}

//! Builds the graph of the imports between a project's files.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ast_find_grammars::Language;
use ast_find_packages::audit::{AuditFile, GraphRules, ImportKind};
use ast_find_project::{Project, SymbolPlan};
use ast_find_resolve::{ModuleUse, ResolverPool};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cycles::find_cycles;
use super::inventory::Inventory;

/// Bounds the walk to a crate root, because module declarations can form a cycle.
const MAX_MODULE_DEPTH: usize = 64;

/// The imports between the files of a project.
#[derive(Default)]
pub struct Graph {
    /// The files and directories that have an edge, in byte order, spelled like the search paths.
    pub nodes: Vec<PathBuf>,
    /// Sorted, with one edge for each pair of distinct nodes.
    pub edges: Vec<Edge>,
}

/// The imports of one node by another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// The index of the importer in [`Graph::nodes`].
    pub from: usize,
    /// The index of the imported node.
    pub to: usize,
    /// Whether only a type checker loads `to`, in all of the imports.
    pub is_type_only: bool,
    /// Whether one of the imports can be a part of a cycle.
    closes_cycles: bool,
}

/// A shortest cycle of a strongly connected component.
pub struct Cycle {
    /// Indexes into [`Graph::nodes`]. Each imports the next, and the last imports the first.
    pub nodes: Vec<usize>,
    /// The number of nodes in the component.
    pub component_size: usize,
}

/// One imported file or directory.
struct Target {
    path: PathBuf,
    is_type_only: bool,
    is_declaration: bool,
}

/// Loads symbols only where the target of an import depends on them.
struct GraphSymbolPlan;

impl SymbolPlan for GraphSymbolPlan {
    fn needs_symbols(&self, language: &'static Language) -> bool {
        GraphRules::from_language(language).needs_symbols
    }

    fn find_anchors(&self, _: &'static Language, _: &[u8]) -> Option<Vec<u32>> {
        Some(Vec::new())
    }
}

fn locate_targets(pool: &ResolverPool, file: &AuditFile, language: &'static Language) -> Vec<Target> {
    let (resolver, rules, mut targets) = (pool.acquire_resolver(), GraphRules::from_language(language), Vec::new());
    for import in &file.usage.imports {
        let specifier = match import.kind {
            ImportKind::Dynamic | ImportKind::Mock => continue,
            ImportKind::PathReference if !import.module.starts_with(['.', '/']) => &format!("./{}", import.module),
            _ => &import.module,
        };
        let mut paths = resolver.locate_imported_files(ModuleUse {
            names: &import.names.iter().map(String::as_str).collect_vec(),
            enclosing_modules: &import.enclosing_modules.iter().map(String::as_str).collect_vec(),
            ..ModuleUse::new(&file.path, language, specifier)
        });
        if rules.has_directory_nodes {
            paths.truncate(1);
        } else {
            paths.retain(|path| path.extension().is_some());
        }
        let (is_type_only, is_declaration) = (import.is_type_only, import.kind == ImportKind::Declaration);
        targets.extend(paths.into_iter().map(|path| Target { path, is_type_only, is_declaration }));
    }
    targets
}

/// Returns the first `depth` components of `path` below `base`, or below its leading `.` and `..` components.
fn truncate_path(path: &Path, base: &Path, depth: usize) -> PathBuf {
    let is_prefix = |component: &Component<'_>| !matches!(component, Component::Normal(_));
    let base_len = if path.starts_with(base) { base.components().count() } else { 0 };
    path.components().take(base_len.max(path.components().take_while(is_prefix).count()) + depth).collect()
}

impl Graph {
    /// Builds the graph of the selected files. With `depth`, each node is cut to that many path components.
    pub(super) fn build(project: &Arc<Project>, inventory: &Inventory, depth: Option<usize>) -> Graph {
        let pool = ResolverPool::new(project.clone(), Arc::new(GraphSymbolPlan));
        let has_links = project.files().traversal_rules.visits_file_links;
        let files = inventory.files.iter().filter(|file| file.is_selected && !(has_links && file.path.is_symlink()));
        let files = files.filter_map(|file| Some((file, file.usage.language()?))).collect_vec();
        let targets = project.map_in_parallel(&files, |&(file, language)| locate_targets(&pool, file, language));

        let mut parents: FxHashMap<&OsStr, Vec<&OsStr>> = FxHashMap::default();
        for ((file, _), targets) in files.iter().zip(&targets) {
            for target in targets.iter().filter(|target| target.is_declaration) {
                parents.entry(target.path.as_os_str()).or_default().push(file.path.as_os_str());
            }
        }
        let is_ancestor = |ancestor: &OsStr, module: &OsStr| {
            let list_parents = |level: &Vec<&OsStr>| {
                let level = level.iter().filter_map(|module| parents.get(module)).flatten().copied().unique();
                Some(level.collect_vec()).filter(|level| !level.is_empty())
            };
            let levels = std::iter::successors(parents.get(module).cloned(), list_parents);
            levels.take(MAX_MODULE_DEPTH).any(|level| level.contains(&ancestor))
        };

        let mut indexes: FxHashMap<&OsStr, usize> = FxHashMap::default();
        let mut edges = Vec::new();
        for ((file, language), targets) in files.iter().zip(&targets) {
            let rules = GraphRules::from_language(language);
            let importer =
                if rules.has_directory_nodes { file.path.parent().unwrap_or(&file.path) } else { &file.path };
            let is_leaf = rules.leaf_file_suffix.is_some_and(|suffix| file.path.to_string_lossy().ends_with(suffix));
            for Target { path, is_type_only, is_declaration } in targets {
                let [from, to] = [importer, path].map(|path| {
                    let count = indexes.len();
                    *indexes.entry(path.as_os_str()).or_insert(count)
                });
                let is_structural = is_leaf || *is_declaration || is_ancestor(path.as_os_str(), importer.as_os_str());
                edges.push(Edge {
                    from,
                    to,
                    is_type_only: *is_type_only,
                    closes_cycles: !is_type_only && !is_structural,
                });
            }
        }

        let base = project.files().paths.first().filter(|path| path.is_absolute()).map_or(Path::new(""), |path| path);
        let mut names = vec![OsString::new(); indexes.len()];
        for (path, index) in indexes {
            let spelled = inventory.spell_path(Path::new(path));
            names[index] = depth.map(|depth| truncate_path(&spelled, base, depth)).unwrap_or(spelled).into();
        }
        Graph::from_named_edges(&names, edges)
    }

    /// Merges the nodes that have equal `names`, and the edges between the same nodes.
    fn from_named_edges(names: &[OsString], mut edges: Vec<Edge>) -> Graph {
        edges.retain(|edge| names[edge.from] != names[edge.to]);
        let mut has_edge = vec![false; names.len()];
        edges.iter().for_each(|edge| (has_edge[edge.from], has_edge[edge.to]) = (true, true));
        let (mut nodes, mut new_indexes) = (Vec::<PathBuf>::new(), vec![0; names.len()]);
        for index in (0..names.len()).filter(|&index| has_edge[index]).sorted_by_key(|&index| &names[index]) {
            if nodes.last().is_none_or(|last| last.as_os_str() != names[index]) {
                nodes.push(names[index].clone().into());
            }
            new_indexes[index] = nodes.len() - 1;
        }
        edges.iter_mut().for_each(|edge| (edge.from, edge.to) = (new_indexes[edge.from], new_indexes[edge.to]));
        edges.sort_unstable();
        edges.dedup_by(|later, first| {
            let is_same_pair = (later.from, later.to) == (first.from, first.to);
            first.closes_cycles |= is_same_pair && later.closes_cycles;
            is_same_pair
        });
        Graph { nodes, edges }
    }

    /// Returns a shortest cycle for each strongly connected component, in path order. Ignores type-only imports, and
    /// the edges that a language's module tree implies.
    pub fn find_cycles(&self) -> Vec<Cycle> {
        let mut successors = vec![Vec::new(); self.nodes.len()];
        self.edges.iter().filter(|edge| edge.closes_cycles).for_each(|edge| successors[edge.from].push(edge.to));
        find_cycles(&successors).into_iter().map(|(nodes, component_size)| Cycle { nodes, component_size }).collect()
    }
}

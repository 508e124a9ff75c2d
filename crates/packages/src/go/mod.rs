//! Resolves Go imports using `go.mod` and `go.work`.

pub mod audit;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::disk::{self, Disk};
use crate::memo::Memo;
use crate::names::{NameSet, is_explicit_path, iter_prefixes, take_segments};
use crate::{Origin, Provenance, Resolve};

static STDLIB_ROOTS: NameSet = NameSet::new(
    "C archive arena bufio builtin bytes cmd cmp compress container context crypto database debug embed encoding errors
     expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp
     runtime simd slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid vendor
     weak",
);

/// Maps each module path visible from a directory to its origin.
type Modules = FxHashMap<String, Origin>;

#[derive(Default)]
pub struct Go {
    modules: Memo<Arc<Modules>>,
    workspaces: Memo<Arc<Modules>>,
    enclosing_modules: Memo<Option<(String, PathBuf)>>,
}

pub struct GoResolver {
    modules: Arc<Modules>,
    own_module: Option<String>,
    /// The importing file's directory if there is no `go.mod`. The GOPATH layout then identifies local import paths.
    gopath_directory: Option<String>,
}

impl Go {
    pub fn create_resolver(&self, disk: &Disk, directory: &Path) -> GoResolver {
        let modules = self.load_modules(disk, directory);
        let own_module = self.find_module(disk, directory).map(|(path, _)| path);
        let directory = || format!("{}/", directory.to_string_lossy().replace('\\', "/"));
        GoResolver { gopath_directory: modules.is_empty().then(directory), modules, own_module }
    }

    pub fn find_module(&self, disk: &Disk, directory: &Path) -> Option<(String, PathBuf)> {
        self.enclosing_modules.get_or_compute(directory, || match read_module_path(disk, directory) {
            Some(path) => Some((path, directory.to_owned())),
            None => self.find_module(disk, directory.parent()?),
        })
    }

    fn load_modules(&self, disk: &Disk, directory: &Path) -> Arc<Modules> {
        self.modules.get_or_compute(directory, || match disk.manifests.read_text(&directory.join("go.mod")) {
            Some(text) => {
                let mut modules = read_modules(disk, directory, &text);
                modules
                    .extend(self.load_workspace(disk, directory).iter().map(|(path, origin)| (path.clone(), *origin)));
                Arc::new(modules)
            }
            None => directory.parent().map(|parent| self.load_modules(disk, parent)).unwrap_or_default(),
        })
    }

    fn load_workspace(&self, disk: &Disk, directory: &Path) -> Arc<Modules> {
        self.workspaces.get_or_compute(directory, || match disk.manifests.read_text(&directory.join("go.work")) {
            Some(text) => Arc::new(read_modules(disk, directory, &text)),
            None => directory.parent().map(|parent| self.load_workspace(disk, parent)).unwrap_or_default(),
        })
    }
}

fn read_module_path(disk: &Disk, directory: &Path) -> Option<String> {
    let text = disk.manifests.read_text(&directory.join("go.mod"))?;
    let (_, arguments) = parse_directives(&text).find(|(keyword, _)| *keyword == "module")?;
    Some(parse_first_argument(arguments).to_owned())
}

/// Parses the `text` of a `go.mod` or `go.work` file; both have the same syntax.
fn read_modules(disk: &Disk, directory: &Path, text: &str) -> Modules {
    let mut modules = Modules::default();
    for (keyword, arguments) in parse_directives(text) {
        let path = parse_first_argument(arguments);
        match keyword {
            "module" => _ = modules.insert(path.to_owned(), Origin::Local),
            "require" => _ = modules.entry(path.to_owned()).or_insert(Origin::External),
            "replace"
                if arguments.split_once("=>").is_some_and(|(_, to)| is_directory_path(parse_first_argument(to))) =>
            {
                modules.insert(path.to_owned(), Origin::Local);
            }
            "use" => {
                let member = read_module_path(disk, &disk::join_path(directory, path));
                modules.extend(member.map(|member| (member, Origin::Local)));
            }
            _ => {}
        }
    }
    modules
}

fn is_directory_path(replacement: &str) -> bool {
    is_explicit_path(replacement) || Path::new(replacement).is_absolute()
}

/// Returns the keyword and arguments of each directive. Each line of a `keyword ( … )` block is one directive.
fn parse_directives(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut block = None;
    text.lines().filter_map(move |line| {
        let line = line.split("//").next()?.trim();
        if let Some(keyword) = line.strip_suffix('(') {
            block = Some(keyword.trim_end());
            return None;
        }
        if line == ")" {
            block = None;
        }
        block.filter(|_| !line.is_empty()).map(|keyword| (keyword, line)).or_else(|| line.split_once([' ', '\t']))
    })
}

fn parse_first_argument(text: &str) -> &str {
    let text = text.trim_start();
    let word = match text.strip_prefix(['"', '`']) {
        Some(quoted) => quoted.split(['"', '`']).next(),
        None => text.split([' ', '\t', '=']).next(),
    };
    word.unwrap_or(text)
}

impl Resolve for GoResolver {
    fn find_distribution(&self, module: &str, _names: &[&str]) -> Option<String> {
        let path = iter_prefixes(module, '/').rev().find(|prefix| self.modules.contains_key(*prefix))?;
        (self.own_module.as_deref() != Some(path)).then(|| path.to_owned())
    }

    fn resolve(&self, module: &str) -> Provenance {
        if is_explicit_path(module) {
            return Provenance::RELATIVE;
        }
        if let Some((path, origin)) = iter_prefixes(module, '/').rev().find_map(|it| self.modules.get_key_value(it)) {
            return Provenance::new(*origin, path);
        }
        let root = take_segments(module, '/', 1);
        if STDLIB_ROOTS.contains(root) {
            return Provenance::new_stdlib(module);
        }
        // A path without a host name cannot be downloaded, so the module is local.
        if !root.contains('.') {
            return Provenance::new_local(root);
        }
        let package = infer_module_path(module);
        let is_local = self.gopath_directory.as_ref().is_some_and(|it| it.contains(&format!("/{package}/")));
        Provenance::new(if is_local { Origin::Local } else { Origin::External }, package)
    }
}

/// Infers the module path of an `import` that no manifest lists, from the path conventions of its host.
fn infer_module_path(import: &str) -> &str {
    let segment = |index| import.split('/').nth(index).unwrap_or("");
    let segment_count = match segment(0) {
        "github.com" | "gitlab.com" | "bitbucket.org" | "codeberg.org" | "gitee.com" | "git.sr.ht" | "golang.org" => 3,
        "gopkg.in" if !segment(1).contains(".v") => 3,
        "honnef.co" | "gonum.org" => 3,
        "go.opencensus.io" | "gocloud.dev" | "gotest.tools" | "go.starlark.net" => 1,
        _ => 2,
    };
    let major = segment(segment_count).strip_prefix('v').and_then(|version| version.parse::<u32>().ok());
    take_segments(import, '/', segment_count + usize::from(major.is_some_and(|version| version >= 2)))
}

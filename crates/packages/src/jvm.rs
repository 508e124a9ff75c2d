//! Resolves Java, Kotlin and Scala imports using the package directories under the build's source roots.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::disk::{self, Disk};
use crate::memo::Memo;
use crate::names::{NameSet, is_within, iter_prefixes, take_segments};
use crate::{Importer, Provenance, Resolve};

/// Packages provided by the JDK or the language, including their subpackages.
static PLATFORM: NameSet = NameSet::new(
    "java jdk sun kotlin scala netscape.javascript org.ietf.jgss org.w3c.dom org.xml.sax com.sun.crypto com.sun.imageio
     com.sun.jarsigner com.sun.java com.sun.jdi com.sun.jmx com.sun.jndi com.sun.management com.sun.media.sound
     com.sun.net com.sun.nio com.sun.org.apache com.sun.rowset com.sun.security com.sun.source com.sun.tools.attach
     com.sun.tools.javac com.sun.tools.jconsole javax.accessibility javax.annotation.processing javax.crypto
     javax.imageio javax.lang.model javax.management javax.naming javax.net javax.print javax.rmi.ssl javax.script
     javax.security.auth javax.security.cert javax.security.sasl javax.smartcardio javax.sound javax.sql javax.swing
     javax.tools javax.transaction.xa javax.xml",
);
/// Subpackages of `PLATFORM` entries that must be installed separately.
static NOT_PLATFORM: NameSet = NameSet::new(
    "javax.security.auth.message javax.xml.bind javax.xml.registry javax.xml.rpc javax.xml.soap javax.xml.ws kotlin.test
     org.w3c.dom.smil org.w3c.dom.svg scala.collection.parallel scala.meta scala.scalajs scala.swing scala.util.parsing
     scala.xml",
);
const BUILD_FILES: [&str; 6] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.sbt"];
const SOURCE_EXTENSIONS: [&str; 4] = [".java", ".kt", ".scala", ".groovy"];
/// The maximum number of directories without a build file between a module and its parent module.
const MAX_MODULE_GAP: usize = 2;
const MAX_MODULE_DEPTH: usize = 8;

#[derive(Default)]
pub struct Jvm {
    /// Keyed by source root.
    trees: Memo<Arc<SourceTree>>,
    /// The source roots of each build, keyed by the build's root directory.
    builds: Memo<Arc<Vec<PathBuf>>>,
}

struct SourceTree {
    root: PathBuf,
    build_roots: OnceLock<Arc<Vec<PathBuf>>>,
    /// Caches whether the build contains a package, keyed by package name.
    packages: Memo<bool>,
}

pub struct JvmResolver<'a> {
    jvm: &'a Jvm,
    disk: &'a Disk,
    package: String,
    /// The length of the prefix of `package` that has no corresponding directories, as Kotlin's conventions allow.
    omitted_prefix_len: usize,
    tree: Arc<SourceTree>,
}

impl Jvm {
    pub fn create_resolver<'a>(&'a self, disk: &'a Disk, file: &Importer) -> JvmResolver<'a> {
        let package = file.facts.namespace.clone();
        let (mut root, mut omitted_prefix_len) = (file.directory, package.len());
        for segment in package.rsplit('.') {
            let Some(parent) = root.parent().filter(|_| disk::get_file_name(root) == segment) else { break };
            (root, omitted_prefix_len) = (parent, omitted_prefix_len.saturating_sub(segment.len() + 1));
        }
        let tree = || SourceTree { root: root.to_owned(), build_roots: OnceLock::new(), packages: Memo::default() };
        JvmResolver {
            jvm: self,
            disk,
            package,
            omitted_prefix_len,
            tree: self.trees.get_or_compute(root, || Arc::new(tree())),
        }
    }

    /// Returns the source roots of the outermost build that contains `root`.
    fn load_build_roots(&self, disk: &Disk, root: &Path) -> Arc<Vec<PathBuf>> {
        let outermost = disk.iter_project_ancestors(root).filter(|ancestor| has_build_file(ancestor)).last();
        let src_parent = || root.ancestors().take(3).find(|ancestor| ancestor.ends_with("src"))?.parent();
        let Some(build_root) = outermost.or_else(src_parent) else { return Arc::default() };
        self.builds.get_or_compute(build_root, || Arc::new(find_source_roots(disk, build_root)))
    }
}

fn has_build_file(directory: &Path) -> bool {
    BUILD_FILES.iter().any(|name| directory.join(name).is_file())
}

/// Finds the source roots under `build_root` by directory layout, because Gradle and sbt declare modules in code.
fn find_source_roots(disk: &Disk, build_root: &Path) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    let mut pending = vec![(build_root.to_owned(), 0, 0)];
    while let Some((directory, depth, gap)) = pending.pop() {
        let listing = disk.list_directory(&directory);
        if listing.has_directory("src") {
            roots.extend(disk.expand_patterns(&directory, &["src", "src/*"]));
            let is_language_directory = |entry: &PathBuf| {
                ["java", "kotlin", "scala", "groovy"].iter().any(|name| disk::get_file_name(entry).starts_with(name))
            };
            let source_set_patterns = ["src/*/*"];
            roots.extend(
                disk.expand_patterns(&directory, &source_set_patterns).into_iter().filter(is_language_directory),
            );
        }
        let is_module = listing.filter_files_by_suffix(&["pom.xml", ".gradle", ".gradle.kts", ".sbt"]).next().is_some();
        let gap = if is_module { 0 } else { gap + 1 };
        if gap <= MAX_MODULE_GAP && depth < MAX_MODULE_DEPTH {
            let subdirectories = listing
                .iter_source_directories()
                .filter(|entry| !matches!(entry.as_str(), "src" | "build" | "target" | "out"));
            pending.extend(subdirectories.map(|entry| (directory.join(entry), depth + 1, gap)));
        }
    }
    roots
}

impl Resolve for JvmResolver<'_> {
    fn resolve(&self, module: &str) -> Provenance {
        let module = module.strip_prefix("_root_.").unwrap_or(module);
        let package = extract_package(module);
        let is_listed = |list: &NameSet| iter_prefixes(module, '.').take(4).any(|prefix| list.contains(prefix));
        if let Some(platform) = iter_prefixes(module, '.').take(4).find(|prefix| PLATFORM.contains(prefix))
            && !is_listed(&NOT_PLATFORM)
        {
            return Provenance::new_stdlib(if platform.contains('.') {
                platform
            } else {
                take_segments(package, '.', 2)
            });
        }
        if package.is_empty() {
            return Provenance::RELATIVE;
        }
        let omitted_prefix = &self.package[..self.omitted_prefix_len];
        let is_local = package == self.package
            || self.is_in_build(package)
            || omitted_prefix.contains('.') && is_within(package, omitted_prefix, '.');
        if is_local { Provenance::new_local(package) } else { Provenance::new_external(package) }
    }
}

impl JvmResolver<'_> {
    fn is_in_build(&self, package: &str) -> bool {
        let tree = &self.tree;
        tree.packages.get_or_compute(package, || {
            let other_roots = || tree.build_roots.get_or_init(|| self.jvm.load_build_roots(self.disk, &tree.root));
            self.has_package_sources(&tree.root, package)
                || other_roots().iter().any(|root| self.has_package_sources(root, package))
        })
    }

    /// Returns whether `package` or an ancestor package has source files under `root`. Ancestors count because
    /// generated code is in subpackages of handwritten code.
    fn has_package_sources(&self, root: &Path, package: &str) -> bool {
        let (mut directory, mut listing) = (root.to_owned(), self.disk.list_directory(root));
        for segment in package.split('.') {
            if !listing.has_directory(segment) {
                break;
            }
            directory.push(segment);
            listing = self.disk.list_directory(&directory);
            if listing.filter_files_by_suffix(&SOURCE_EXTENSIONS).next().is_some() {
                return true;
            }
        }
        false
    }
}

/// Returns the prefix of `module` before the first class or wildcard, or else before the last segment (a function).
fn extract_package(module: &str) -> &str {
    let is_member = |rest: &str| rest == "_" || rest.starts_with(|c: char| c.is_uppercase() || matches!(c, '*' | '{'));
    if is_member(module) {
        return "";
    }
    let member = module.match_indices('.').map(|(offset, _)| offset).find(|offset| is_member(&module[offset + 1..]));
    &module[..member.or_else(|| module.rfind('.')).unwrap_or(module.len())]
}

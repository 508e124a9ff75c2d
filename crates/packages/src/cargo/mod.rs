//! Resolves Rust paths by classifying the first segment as a crate or as a name declared in the importing file.

pub mod audit;
mod crate_root;
mod declarations;
mod manifest;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::declarations::{Declarations, ModuleBody, extract_first_segment};
use self::manifest::Manifest;
use crate::disk::Disk;
use crate::memo::Memo;
use crate::names::NameSet;
use crate::{Importer, Origin, Provenance, Resolve};

static SYSROOT: NameSet = NameSet::new("std core alloc proc_macro test");
static PRELUDE_TYPES: NameSet = NameSet::new(
    "Option Result Box String Vec bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize",
);
/// The iteration limit that terminates cyclic `use` declarations.
const MAX_ALIAS_STEPS: usize = 8;

#[derive(Default)]
pub struct Cargo {
    manifests: Memo<Option<Arc<Manifest>>>,
}

pub struct CargoResolver<'a> {
    disk: &'a Disk,
    directory: PathBuf,
    manifest: Option<Arc<Manifest>>,
    declarations: Declarations,
}

impl Cargo {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, file: &Importer) -> CargoResolver<'a> {
        let (manifest, declarations) =
            (self.find_manifest(disk, file.directory), Declarations::from_facts(file.facts, file.text));
        CargoResolver { disk, directory: file.directory.to_owned(), manifest, declarations }
    }

    pub fn find_manifest(&self, disk: &Disk, directory: &Path) -> Option<Arc<Manifest>> {
        self.manifests.get_or_compute(directory, || {
            let find_parent = || self.find_manifest(disk, directory.parent()?);
            Manifest::read_from_directory(disk, directory, find_parent).map(Arc::new).or_else(find_parent)
        })
    }
}

impl Resolve for CargoResolver<'_> {
    fn find_distribution(&self, module: &str, _names: &[&str]) -> Option<String> {
        let Provenance { package, origin } = self.resolve(module);
        let key = self.manifest.as_ref()?.find_dependency_key(&package?, extract_first_segment(module))?;
        (origin != Origin::Stdlib).then(|| key.to_owned())
    }

    fn resolve(&self, module: &str) -> Provenance {
        let mut path = module;
        for _ in 0..MAX_ALIAS_STEPS {
            let first_segment = extract_first_segment(path);
            if matches!(first_segment, "crate" | "$crate" | "self" | "Self" | "super" | "*" | "") {
                break;
            }
            let body = if path.starts_with("::") { None } else { self.declarations.get_module(first_segment) };
            if body == Some(ModuleBody::File) {
                break;
            }
            // Inside `mod serde { … }`, `serde` still refers to the crate.
            if let Some(provenance) = self.find_known_crate(first_segment) {
                return provenance;
            }
            if body.is_some() {
                break;
            }
            let in_root = || self.manifest.as_ref()?.load_root(self.disk).find_extern_crate(first_segment);
            match self.declarations.find_import_root(first_segment).or_else(in_root) {
                Some(source) if source != first_segment => path = source,
                source => return self.infer_provenance(first_segment, source.is_some()),
            }
        }
        Provenance::RELATIVE
    }
}

impl CargoResolver<'_> {
    fn find_known_crate(&self, name: &str) -> Option<Provenance> {
        let declared = self.manifest.as_ref().and_then(|it| it.get_crate(name));
        let is_sysroot = |package: &str| package == name || package.starts_with("rustc-std-workspace");
        if SYSROOT.contains(name) && declared.and_then(|it| it.package.as_deref()).is_none_or(is_sysroot) {
            return Some(Provenance::new_stdlib(name));
        }
        declared.cloned()
    }

    /// Infers the provenance of a `name` that is not a declared dependency, nor a module or import of this file.
    fn infer_provenance(&self, name: &str, is_extern_crate: bool) -> Provenance {
        if PRELUDE_TYPES.contains(name) {
            return Provenance::new_stdlib("std");
        }
        if !is_extern_crate && !name.starts_with(|c: char| c.is_lowercase() || c == '_') {
            return Provenance::RELATIVE;
        }
        if let Some(provenance) =
            self.manifest.as_ref().and_then(|manifest| manifest.find_crate_by_library_name(self.disk, name))
        {
            return provenance;
        }
        // `name` may come from a glob import or, in the 2015 edition, from the crate root.
        let is_module = || match self.manifest.as_ref().filter(|manifest| manifest.is_package()) {
            Some(manifest) => self.declarations.has_local_glob || manifest.load_root(self.disk).has_declaration(name),
            None => {
                self.declarations.has_local_glob
                    && self.disk.list_directory(&self.directory).has_file(&format!("{name}.rs"))
            }
        };
        if !is_extern_crate && is_module() {
            return Provenance::RELATIVE;
        }
        let find_dependency = |manifest: &Manifest| {
            let preludes = if is_extern_crate { &[] } else { self.declarations.find_prelude_crates(name) };
            manifest
                .find_crate_by_suffix(name)
                .or_else(|| preludes.iter().find_map(|it| manifest.get_crate(it)).cloned())
        };
        self.manifest.as_deref().and_then(find_dependency).unwrap_or_else(|| Provenance::new_external(name))
    }
}

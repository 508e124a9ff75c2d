//! Resolves Haskell imports. A module name does not identify its package, so `base` is the only package reported.

use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::names::{NameSet, take_segments};
use crate::project_cache::ProjectCache;
use crate::{Importer, Origin, Provenance, Resolve};

static BASE_NAMESPACES: NameSet = NameSet::new("Foreign GHC");
static BASE_MODULES: NameSet = NameSet::new(
    "Control.Applicative Control.Arrow Control.Category Control.Concurrent Control.Concurrent.Chan
     Control.Concurrent.MVar Control.Concurrent.QSem Control.Concurrent.QSemN Control.Exception Control.Exception.Base
     Control.Monad Control.Monad.Fail Control.Monad.Fix Control.Monad.IO.Class Control.Monad.ST Control.Monad.ST.Lazy
     Control.Monad.ST.Strict Control.Monad.ST.Unsafe Control.Monad.Zip Data.Array.Byte Data.Bifoldable Data.Bifunctor
     Data.Bitraversable Data.Bits Data.Bool Data.Char Data.Coerce Data.Complex Data.Data Data.Dynamic Data.Either Data.Eq
     Data.Fixed Data.Foldable Data.Foldable1 Data.Function Data.Functor Data.Functor.Classes Data.Functor.Compose
     Data.Functor.Const Data.Functor.Contravariant Data.Functor.Identity Data.Functor.Product Data.Functor.Sum Data.IORef
     Data.Int Data.Ix Data.Kind Data.List Data.List.NonEmpty Data.Maybe Data.Monoid Data.Ord Data.Proxy Data.Ratio
     Data.STRef Data.STRef.Lazy Data.Semigroup Data.String Data.Traversable Data.Tuple Data.Type.Bool Data.Type.Coercion
     Data.Type.Equality Data.Type.Ord Data.Typeable Data.Unique Data.Version Data.Void Data.Word Debug.Trace Numeric
     Numeric.Natural Prelude System.CPUTime System.Console.GetOpt System.Environment System.Exit System.IO
     System.IO.Error System.IO.Unsafe System.Info System.Mem System.Mem.StableName System.Mem.Weak System.Posix.Internals
     System.Posix.Types System.Timeout Text.ParserCombinators.ReadP Text.ParserCombinators.ReadPrec Text.Printf Text.Read
     Text.Read.Lex Text.Show Type.Reflection Unsafe.Coerce",
);

#[derive(Default)]
pub struct Haskell {
    source_roots: ProjectCache<Vec<PathBuf>>,
}

impl Haskell {
    pub fn create_resolver<'a>(&self, disk: &'a Disk, file: &Importer) -> impl Resolve + use<'a> {
        let read = |project_root: &Path| disk.expand_patterns(project_root, &[".", "*"]);
        let roots = self.source_roots.find_nearest(disk, file.directory, &[".cabal", "package.yaml"], &read);
        let depth = file.facts.namespace.matches('.').count();
        let source_root = file.directory.ancestors().nth(depth).map(Path::to_owned);
        move |module: &str| {
            let sources = ["hs", "lhs", "hsc"].map(|extension| format!("{}.{extension}", module.replace('.', "/")));
            let is_local = || {
                source_root
                    .iter()
                    .chain(roots.iter())
                    .any(|root| sources.iter().any(|source| disk.has_file(root, source)))
            };
            if !BASE_MODULES.contains(module) && (module.starts_with("Paths_") || is_local()) {
                Provenance::from_origin(Origin::Local)
            } else if BASE_MODULES.contains(module) || BASE_NAMESPACES.contains(take_segments(module, '.', 1)) {
                Provenance::new_stdlib("base")
            } else {
                Provenance::from_origin(Origin::External)
            }
        }
    }
}

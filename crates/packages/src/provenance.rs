//! The ecosystem-independent result of resolving one import.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Relative,
    Stdlib,
    Local,
    External,
}

impl Origin {
    pub const fn as_str(self) -> &'static str {
        match self {
            Origin::Relative => "relative",
            Origin::Stdlib => "stdlib",
            Origin::Local => "local",
            Origin::External => "external",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provenance {
    /// The installable package name. `None` for relative imports and path aliases.
    pub package: Option<String>,
    pub origin: Origin,
}

impl Provenance {
    pub(crate) const RELATIVE: Provenance = Provenance::from_origin(Origin::Relative);

    pub(crate) const fn from_origin(origin: Origin) -> Provenance {
        Provenance { package: None, origin }
    }

    pub(crate) fn new(origin: Origin, package: &str) -> Provenance {
        Provenance { package: (!package.is_empty()).then(|| package.to_owned()), origin }
    }

    pub(crate) fn new_stdlib(package: &str) -> Provenance {
        Provenance::new(Origin::Stdlib, package)
    }

    pub(crate) fn new_local(package: &str) -> Provenance {
        Provenance::new(Origin::Local, package)
    }

    pub(crate) fn new_external(package: &str) -> Provenance {
        Provenance::new(Origin::External, package)
    }
}

//! The result of an audit.

use std::path::PathBuf;

use ast_find_source::Diagnostic;

#[derive(Default)]
pub struct Audit {
    /// Sorted by manifest, then by package without regard to case.
    pub dependencies: Vec<Dependency>,
    /// The number of manifests that were audited, counting the manifests of one directory once.
    pub member_count: usize,
    /// Their paths are absolute.
    pub diagnostics: Vec<Diagnostic>,
}

/// One package of one manifest.
pub struct Dependency {
    pub manifest: PathBuf,
    /// The name as the manifest spells it, or would.
    pub package: String,
    pub status: Status,
    /// The number of files that import the package.
    pub file_count: usize,
    /// The file and the line of the first import. For [`Status::Misplaced`], the first in production code.
    pub first_use: Option<(PathBuf, u32)>,
    /// For [`Status::Referenced`], the evidence, and the file that it ends with.
    pub reason: Option<(String, Option<PathBuf>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Used, and not declared.
    Undeclared,
    /// Declared for development only, and used by production code.
    Misplaced,
    /// Declared, with no trace of use.
    Unused,
    /// Declared and not imported, but needed or named elsewhere.
    Referenced,
    /// Declared and imported.
    Used,
}

impl Status {
    pub const fn name(self) -> &'static str {
        match self {
            Status::Undeclared => "undeclared",
            Status::Misplaced => "misplaced",
            Status::Unused => "unused",
            Status::Referenced => "referenced",
            Status::Used => "used",
        }
    }

    /// Returns whether the manifest should be changed.
    pub fn is_problem(self) -> bool {
        self <= Status::Unused
    }
}

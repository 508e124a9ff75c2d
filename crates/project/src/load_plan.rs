//! The interface through which a request selects the files and the facts to load.

use std::ffi::OsStr;
use std::path::Path;

use ast_find_grammars::{Embedding, Language};
use ast_find_semantic::{Demand, SharedFacts};
use ast_find_syntax::SubtreeFilter;

use crate::cache::may_have_invalid_utf8;

/// Selects the files that a request needs, and the demand for each. May over-approximate, never under-approximate.
pub trait LoadPlan: Sync {
    /// Returns the plan that replaces this one for the file `name` in the canonical `directory`, if there is one.
    fn select_file_plan(
        &self,
        _directory: &Path,
        _name: &OsStr,
        _language: &'static Language,
    ) -> Option<&dyn LoadPlan> {
        None
    }

    /// Returns whether a file in `language` can be relevant. `word_filter`, if present, is the file's filter for
    /// [`crate::WordHash::is_possibly_in`].
    fn may_need_file(&self, language: &'static Language, word_filter: Option<&[u8]>) -> bool;

    /// Returns the part of `code` to analyze, or `None` if `code` is irrelevant.
    fn select_demand(&self, language: &'static Language, code: &[u8]) -> Option<Demand<'_>>;

    /// Returns whether [`crate::ParsedSource::tree`] is required.
    fn needs_tree(&self) -> bool;

    /// Returns the filter for a cached tree of `code`. With a filter, the `node` of each fact is invalid.
    fn create_subtree_filter<'a>(
        &'a self,
        _language: &'static Language,
        _code: &'a [u8],
    ) -> Option<Box<SubtreeFilter<'a>>> {
        None
    }

    /// Returns whether [`crate::Document::bytes`] is required. Costs a copy of each file that is read.
    fn retains_source_bytes(&self) -> bool;

    /// Returns facts for the file at the absolute `path` if the request parses that file for another purpose anyway,
    /// and the hash of the code that they describe.
    fn load_shared_facts(&self, _path: &Path, _language: &'static Language) -> Option<(SharedFacts, u64)> {
        None
    }

    /// Returns the text in which the request looks for non-ASCII characters. Text of an unknown encoding cannot match.
    fn non_ascii_scope(&self) -> NonAsciiScope {
        NonAsciiScope::Nowhere
    }

    /// Returns whether `code` could be relevant if it contained the request's non-ASCII text.
    fn may_match_if_decoded(&self, _language: &'static Language, _code: &[u8]) -> bool {
        true
    }
}

/// Like [`LoadPlan::may_need_file`], but also considers the other languages that a file in `language` can contain.
pub(crate) fn may_need_host_file(plan: &dyn LoadPlan, language: &'static Language, word_filter: Option<&[u8]>) -> bool {
    let alternative = language.detection.ambiguous_with.map(|(alternative, _)| alternative);
    let mut candidates = std::iter::once(language).chain(alternative);
    match language.parsing.embedding {
        Some(Embedding::Notebook(kernel)) => plan.may_need_file(kernel, word_filter),
        Some(_) => true,
        None => candidates.any(|candidate| plan.may_need_file(candidate, word_filter)),
    }
}

/// Returns whether a file with `word_filter` can have neither a match nor an encoding warning for `plan`.
pub(crate) fn is_excluded_by_words(plan: &dyn LoadPlan, language: &'static Language, word_filter: &[u8]) -> bool {
    !may_need_host_file(plan, language, Some(word_filter))
        && (plan.non_ascii_scope() == NonAsciiScope::Nowhere || !may_have_invalid_utf8(word_filter))
}

/// The value of [`LoadPlan::non_ascii_scope`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NonAsciiScope {
    /// The request is ASCII.
    Nowhere,
    /// All tokens except comments.
    Code,
    /// All tokens.
    CodeAndComments,
}

/// A [`LoadPlan`] with the same demand for all code that can have facts.
pub struct FixedDemand {
    /// The part of each file to analyze.
    pub demand: fn() -> Demand<'static>,
    /// The value of [`LoadPlan::needs_tree`].
    pub needs_tree: bool,
    /// The value of [`LoadPlan::retains_source_bytes`].
    pub retains_source_bytes: bool,
}

impl FixedDemand {
    /// Creates a plan that retains neither the tree nor the bytes on disk.
    pub const fn new(demand: fn() -> Demand<'static>) -> FixedDemand {
        FixedDemand { demand, needs_tree: false, retains_source_bytes: false }
    }
}

impl LoadPlan for FixedDemand {
    fn may_need_file(&self, language: &'static Language, _: Option<&[u8]>) -> bool {
        self.needs_tree || !language.queries.is_empty()
    }

    fn select_demand(&self, language: &'static Language, _: &[u8]) -> Option<Demand<'_>> {
        self.may_need_file(language, None).then(self.demand)
    }

    fn needs_tree(&self) -> bool {
        self.needs_tree
    }

    fn retains_source_bytes(&self) -> bool {
        self.retains_source_bytes
    }
}

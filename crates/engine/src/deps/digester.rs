//! Parses as much of each file as its imports require, and reduces the file to a [`FileUsage`].

use std::path::Path;
use std::sync::OnceLock;

use ast_find_grammars::{LANGUAGES, Language};
use ast_find_packages::audit::{FileUsage, extract_code_usage, extract_text_usage, is_code_language};
use ast_find_project::{Digester, Document, LoadPlan};
use ast_find_query::Needle;
use ast_find_semantic::{Anchors, Demand, ExtractOptions, Facts};
use ast_find_source::Source;
use ast_find_syntax::{CandidateOffsets, ParseMode};

use crate::search::NeedleSet;
use crate::syntax_warning::build_syntax_warning;

pub(super) struct UsageDigester {
    /// Indexed by `Language::find_index`.
    anchors: Vec<OnceLock<ImportAnchors>>,
}

/// The tokens of which every import contains one.
struct ImportAnchors {
    in_code: NeedleSet,
    in_comments: NeedleSet,
}

fn build_word_needles<'w>(words: impl Iterator<Item = &'w str>) -> NeedleSet {
    NeedleSet::new(words.flat_map(|word| Needle::split_words(word, true, true)).collect())
}

impl Anchors for ImportAnchors {
    fn find_candidate_offsets(&self, code: &[u8], aliases: &[String]) -> CandidateOffsets {
        let mut in_code = self.in_code.find_offsets(code);
        if !aliases.is_empty() {
            in_code.extend(build_word_needles(aliases.iter().map(String::as_str)).find_offsets(code));
            in_code.sort_unstable();
        }
        let anywhere = self.in_comments.find_offsets(code);
        CandidateOffsets { in_code, anywhere, allows_truncation: true, ..CandidateOffsets::default() }
    }

    fn collect_aliases(&self, _: &Facts) -> Vec<String> {
        Vec::new()
    }

    fn guess_aliases(&self, _: &[u8]) -> Vec<String> {
        Vec::new()
    }
}

impl UsageDigester {
    pub fn new() -> UsageDigester {
        UsageDigester { anchors: LANGUAGES.iter().map(|_| OnceLock::new()).collect() }
    }

    fn load_anchors(&self, language: &Language) -> &ImportAnchors {
        self.anchors[language.find_index()].get_or_init(|| {
            let tokens = &language.prefilter;
            let words = tokens.import_keywords.iter().chain(tokens.loader_names).chain(tokens.root_keywords);
            let comment_tokens = tokens.comment_import_tokens.iter().map(|token| Needle::from_substring(token));
            ImportAnchors {
                in_code: build_word_needles(words.copied()),
                in_comments: NeedleSet::new(comment_tokens.collect()),
            }
        })
    }

    /// Returns the offset of the first syntax error in a range that could contain an import.
    fn find_relevant_error(&self, document: &Document) -> Option<u32> {
        document.parsed_sources().iter().filter(|code| !code.facts.errors.is_empty()).find_map(|code| {
            let candidates = self.load_anchors(code.language).find_candidate_offsets(document.source().text(), &[]);
            code.facts.errors.iter().find(|(_, range)| candidates.has_offset_in(*range)).map(|(offset, _)| *offset)
        })
    }
}

impl LoadPlan for UsageDigester {
    fn may_need_file(&self, language: &'static Language, _: Option<&[u8]>) -> bool {
        is_code_language(language)
    }

    fn select_demand(&self, language: &'static Language, _: &[u8]) -> Option<Demand<'_>> {
        let options = ExtractOptions { imports: true, ..ExtractOptions::default() };
        is_code_language(language).then(|| Demand::Candidates {
            mode: ParseMode::Facts,
            options,
            anchors: self.load_anchors(language),
        })
    }

    fn needs_tree(&self) -> bool {
        false
    }

    fn retains_source_bytes(&self) -> bool {
        false
    }
}

impl Digester for UsageDigester {
    type Digest = FileUsage;

    const CACHE_PREFIX: &str = "usage-";

    fn digest_document(&self, document: &Document) -> FileUsage {
        let (source, name) = (document.source(), document.path().file_name().unwrap_or_default().to_string_lossy());
        let parsed_code = document.parsed_sources().iter().map(|code| (code.language, &code.facts));
        let to_line = |offset| document.to_reported_line(source.lines().find_line(offset)).1;
        let mut usage = extract_code_usage(&name, source, parsed_code, to_line);
        usage.syntax_error =
            self.find_relevant_error(document).map(|offset| build_syntax_warning(document, offset).message);
        usage
    }

    fn digest_text(&self, path: &Path, source: &Source) -> FileUsage {
        extract_text_usage(&path.file_name().unwrap_or_default().to_string_lossy(), source.text())
    }
}

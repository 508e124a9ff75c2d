//! Loads a file by the cheapest equivalent method: skipping the file, reading the cache, or parsing.

mod cached;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use ast_find_grammars::{Embedding, Language};
use ast_find_semantic::{Analysis, Demand, Facts, analyze};
use ast_find_source::{Code, ContentKind, Diagnostic, RequestOption, Source};
use ast_find_syntax::{
    Grammar, LanguageSource, Layout, ParseError, Parser, Tree, find_style_blocks, split_by_language,
};

use crate::cache::{CacheSlot, Fingerprint, Session};
use crate::document::{Document, ParsedSource};
use crate::encoding_check::{find_encoding_warning, find_undecoded_text_warning};
use crate::listing::is_possible_script;
use crate::load_plan::{LoadPlan, is_excluded_by_words, may_need_host_file};
use crate::notebook::Notebook;
use crate::read::{
    FileContent, build_binary_warning, build_wide_text_error, detect_shebang_language, read_source_file,
};
use crate::selection::Files;
use crate::stats::Stats;
use crate::walk::{Job, Origin};

/// The facts of some code, and its tree if the plan needs one.
type LoadedCode = (Facts, Option<Tree>);

/// The most expensive stage reached for a file, counted in `Stats`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum LoadStage {
    Skipped,
    Cached,
    Parsed,
}

/// The state of one thread that loads files.
pub(crate) struct Loader<'a> {
    files: &'a Files,
    request_plan: &'a dyn LoadPlan,
    /// The plan for the current file.
    plan: &'a dyn LoadPlan,
    session: Option<Arc<Session>>,
    parser: Parser,
    stage: LoadStage,
    pub stats: Stats,
    /// Whether documents have only their text, and empty facts.
    pub skips_parsing: bool,
}

impl<'a> Loader<'a> {
    pub fn new(files: &'a Files, plan: &'a dyn LoadPlan, session: Option<Arc<Session>>) -> Loader<'a> {
        let mut parser = Parser::new(files.cancellation.clone());
        parser.set_memory_limit(files.max_parse_memory);
        Loader {
            files,
            request_plan: plan,
            plan,
            session,
            parser,
            stage: LoadStage::Skipped,
            stats: Stats::default(),
            skips_parsing: false,
        }
    }

    /// Loads the file of `job`. Returns `None` if the plan does not need the file, or if the request is cancelled.
    pub fn load_file(&mut self, job: &Job) -> Result<Option<Document>, Diagnostic> {
        let started = Instant::now();
        let Some(language) = self.detect_language(job)? else { return Ok(None) };
        self.stage = LoadStage::Skipped;
        let file_plan = self.request_plan.select_file_plan(&job.directory.absolute_path, job.file_name(), language);
        self.plan = file_plan.unwrap_or(self.request_plan);
        let loaded = self.load_with_language(job, language);
        match self.stage {
            LoadStage::Skipped => self.stats.skipped.record_file(started),
            LoadStage::Cached => self.stats.cached.record_file(started),
            LoadStage::Parsed => self.stats.parsed.record_file(started),
        }
        loaded
    }

    fn detect_language(&self, job: &Job) -> Result<Option<&'static Language>, Diagnostic> {
        let language = if job.language.is_some() { job.language } else { detect_shebang_language(job, self.files)? };
        let warning = match language {
            Some(language) if self.files.should_open_language(language) => return Ok(Some(language)),
            _ if !job.origin.is_explicit() => return Ok(None),
            Some(language) => {
                let message = format!("skipped: the file's language, {}, is not selected", language.name);
                Diagnostic::warning(Code::OtherLanguage, message)
            }
            None => {
                let message = format!("skipped: cannot detect the language of {:?}", job.file_name());
                Diagnostic::warning(Code::UnknownLanguage, message).with_hides_matches(is_possible_script(&job.path))
            }
        };
        Err(warning.with_option_help(RequestOption::Languages, "specify the language"))
    }

    fn load_with_language(&mut self, job: &Job, language: &'static Language) -> Result<Option<Document>, Diagnostic> {
        if !may_need_host_file(self.plan, language, None) {
            return Ok(None);
        }
        let (name, now, max_bytes) = (job.file_name().as_encoded_bytes(), SystemTime::now(), self.files.max_file_bytes);
        let session = if job.origin == Origin::Input { None } else { self.session.as_ref() };
        let shard = session.map(|session| job.directory.get_or_open_shard(session, self.files.encoding));
        let entry = shard.and_then(|shard| shard.find_entry(name));
        if let Some(entry) = entry
            && entry.fingerprint.is_stable
            && is_excluded_by_words(self.plan, language, entry.word_filter)
            && let Ok(metadata) = job.path.metadata()
            && metadata.len() <= max_bytes
            && Fingerprint::new(&metadata, now) == entry.fingerprint
        {
            self.stage = LoadStage::Cached;
            return Ok(None);
        }
        let Some(FileContent { bytes, metadata }) = read_source_file(job, self.files)? else { return Ok(None) };
        let can_write = self.session.as_ref().is_some_and(|session| session.can_write());
        let mut slot = match shard.zip(metadata) {
            Some((shard, metadata)) if can_write || entry.is_some() => {
                Some(CacheSlot::new(shard, entry, Fingerprint::new(&metadata, now), &bytes, can_write))
            }
            _ => None,
        };
        let source_bytes = self.plan.retains_source_bytes().then(|| bytes.clone());
        let source = Source::decode_with(bytes, self.files.encoding);
        if !self.check_is_text(&source, job, language)? {
            return Ok(None);
        }
        let (source, notebook) = match language.parsing.embedding {
            Some(Embedding::Notebook(kernel)) => {
                let may_match = |text: &[u8]| self.plan.select_demand(kernel, text).is_some();
                let Some(notebook) = Notebook::load(source, kernel, may_match)? else { return Ok(None) };
                (Source::decode(notebook.code().to_vec()), Some(notebook))
            }
            _ => (source, None),
        };
        let (mut parsed_sources, mut encoding_warning) = (Vec::from_iter(self.list_styles(language, &source)), None);
        for code in split_by_language(language, source.text()) {
            if self.files.is_language_selected(code.language) || self.files.is_language_selected(language) {
                encoding_warning = encoding_warning
                    .or_else(|| find_undecoded_text_warning(&mut self.parser, &source, &code, self.plan));
                let candidate_text = if code.layout.unsearched.is_empty() { &code.text } else { source.text() };
                let Some(demand) = self.plan.select_demand(code.language, candidate_text) else { continue };
                encoding_warning = encoding_warning.or_else(|| find_encoding_warning(&mut self.parser, &source, &code));
                // An entry has the data of one language, which is that of the embedded code if there is any.
                let slot = if code.language.parsing.embedding.is_some() { None } else { slot.as_mut() };
                match self.load_code(job, code, &demand, slot) {
                    Err(ParseError::Cancelled) => return Ok(None),
                    Err(error @ ParseError::MemoryLimit(_)) => {
                        return Err(
                            Diagnostic::from(error).with_option_help(RequestOption::MaxParseMemory, "raise the limit")
                        );
                    }
                    parsed_source => parsed_sources.push(parsed_source?),
                }
            }
        }
        if let Some(slot) = slot {
            slot.save_entry(name, source.text());
        }
        if parsed_sources.is_empty() {
            return encoding_warning.map_or(Ok(None), Err);
        }
        Ok(Some(
            Document::new(job, language, source_bytes, source, parsed_sources, encoding_warning)
                .with_notebook(notebook),
        ))
    }

    /// Returns the `<style>` elements of `source` as unsearched code, if the user selected their language.
    fn list_styles(&self, host: &Language, source: &Source) -> Option<ParsedSource> {
        let embedding = host.parsing.embedding?;
        let language = *self.files.languages.iter().find(|it| it.is_style_language() && embedding.can_contain(it))?;
        let mut unsearched = find_style_blocks(source.text());
        unsearched.retain(|block| self.plan.select_demand(language, block.slice(source.text())).is_some());
        let layout = (!unsearched.is_empty()).then(|| Layout { unsearched, ..Layout::default() })?;
        Some(ParsedSource::new(language, Facts::default(), None, None, layout))
    }

    fn load_code(
        &mut self,
        job: &Job,
        LanguageSource { language, text, layout }: LanguageSource<'_>,
        demand: &Demand<'_>,
        slot: Option<&mut CacheSlot<'_>>,
    ) -> Result<ParsedSource, ParseError> {
        if self.skips_parsing {
            return Ok(ParsedSource::new(language, Facts::default(), None, None, layout));
        }
        let needs_tree = self.plan.needs_tree();
        if slot.is_none()
            && !needs_tree
            && let Some(facts) = self.load_shared_facts(job, language, &text, demand)
        {
            return Ok(ParsedSource::new(language, facts, None, None, layout));
        }
        let (facts, tree) = match slot {
            Some(slot) if !needs_tree || demand.accepts_cached_tree() => {
                self.load_through_cache(language, &text, demand, slot)?
            }
            _ => self.parse_code(language, &text, demand)?,
        };
        let embedded_code = match text {
            Cow::Owned(code) if needs_tree => Some(code),
            _ => None,
        };
        Ok(ParsedSource::new(language, facts, tree, embedded_code, layout))
    }

    fn load_shared_facts(
        &mut self,
        job: &Job,
        language: &'static Language,
        code: &[u8],
        demand: &Demand<'_>,
    ) -> Option<Facts> {
        let (shared, code_hash) =
            self.plan.load_shared_facts(&job.directory.absolute_path.join(job.file_name()), language)?;
        self.stage = LoadStage::Parsed;
        let is_same_code = shared.language() == language && code_hash == xxhash_rust::xxh3::xxh3_64(code);
        is_same_code.then(|| shared.into_facts(&mut self.parser, code, demand))?
    }

    fn parse_code(
        &mut self,
        language: &'static Language,
        code: &[u8],
        demand: &Demand<'_>,
    ) -> Result<LoadedCode, ParseError> {
        let Analysis { tree, facts } = self.analyze_code(language, code, demand)?;
        Ok((facts, self.plan.needs_tree().then_some(tree)))
    }

    fn analyze_code(
        &mut self,
        language: &'static Language,
        code: &[u8],
        demand: &Demand<'_>,
    ) -> Result<Analysis, ParseError> {
        self.stage = LoadStage::Parsed;
        let grammar =
            Grammar::from_language(language).expect("`split_by_language` returns only languages with a grammar");
        analyze(&mut self.parser, grammar, code, demand)
    }

    /// Returns whether `source` is text. Binary data in a traversed file is reported only on request.
    fn check_is_text(&self, source: &Source, job: &Job, language: &'static Language) -> Result<bool, Diagnostic> {
        let may_match = || {
            let mut sources = split_by_language(language, source.text()).into_iter();
            sources.any(|code| self.plan.select_demand(code.language, &code.text).is_some())
        };
        match source.classify_content() {
            ContentKind::Text => Ok(true),
            ContentKind::Binary if job.origin.is_explicit() || (self.files.report_binary_files && may_match()) => {
                Err(build_binary_warning())
            }
            ContentKind::Binary => Ok(false),
            ContentKind::WideText => Err(build_wide_text_error()),
        }
    }
}

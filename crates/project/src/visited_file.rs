//! A file of a traversal whose caller decides what to read, and caches a value of its own for the file.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use ast_find_grammars::Language;
use ast_find_source::{ContentKind, Diagnostic, Source};
use xxhash_rust::xxh3::xxh3_64;

use crate::cache::{Cache, Entry, Fingerprint, Session, Shard};
use crate::document::Document;
use crate::listing::is_possible_script;
use crate::load_plan::LoadPlan;
use crate::loader::Loader;
use crate::read::{FileContent, build_binary_warning, build_wide_text_error, read_source_file};
use crate::selection::Files;
use crate::stats::Stats;
use crate::walk::{Job, Origin};

/// A named set of cached values, one for each file. Unlike facts, they are stored by the first run.
pub struct ValueStore {
    session: Arc<Session>,
    prefix: String,
}

/// One selected file. Nothing has been read.
pub struct VisitedFile<'a> {
    job: &'a Job,
    files: &'a Files,
    facts_session: Option<Arc<Session>>,
    /// `None` if the file has no cached value and cannot have one.
    store: Option<&'a ValueStore>,
    /// The metadata and the hash of the bytes that were read.
    read_state: Option<(Fingerprint, u64)>,
    is_parsed: bool,
    is_cached: bool,
    is_read: bool,
}

impl ValueStore {
    /// Returns `None` if `cache` cannot be used.
    pub fn open(cache: &Cache, name: &[u8]) -> Option<ValueStore> {
        Some(ValueStore { session: cache.begin_session(&[], true)?, prefix: format!("values-{:016x}-", xxh3_64(name)) })
    }

    /// Returns the value of the canonical `directory` itself, if it was stored with `key`.
    pub fn read_directory_value(&self, directory: &Path, key: u64) -> Option<Vec<u8>> {
        let shard = self.open_directory_shard(directory);
        shard.read_facts(&shard.find_entry(b".").filter(|entry| entry.content_hash == key)?)
    }

    /// Replaces the value of the canonical `directory` itself.
    pub fn write_directory_value(&self, directory: &Path, key: u64, value: &[u8]) {
        if let Ok(metadata) = directory.metadata() {
            let entry = Entry::new(b".", Fingerprint::new(&metadata, SystemTime::now()), key, None);
            self.open_directory_shard(directory).add_entry(entry, value);
        }
    }

    fn open_directory_shard(&self, directory: &Path) -> Shard {
        Shard::open(&self.session, &format!("{}directory-", self.prefix), directory, None)
    }
}

impl<'a> VisitedFile<'a> {
    /// Calls `visit` with the file of `job`, and counts the file in `stats`.
    pub(crate) fn visit_job(
        (job, files): (&Job, &Files),
        (store, facts_session): (Option<&ValueStore>, Option<Arc<Session>>),
        stats: &mut Stats,
        visit: impl FnOnce(&mut VisitedFile<'_>) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (started, store) = (Instant::now(), if job.origin == Origin::Input { None } else { store });
        let mut file = VisitedFile {
            job,
            files,
            facts_session,
            store,
            read_state: None,
            is_parsed: false,
            is_cached: false,
            is_read: false,
        };
        let result = visit(&mut file);
        match file {
            VisitedFile { is_parsed: true, .. } => stats.parsed.record_file(started),
            VisitedFile { is_cached: true, .. } => stats.cached.record_file(started),
            VisitedFile { is_read: true, .. } => stats.skipped.record_file(started),
            _ => {}
        }
        result
    }

    /// Returns the path, prefixed with the search path as specified by the user.
    pub fn path(&self) -> &'a Path {
        &self.job.path
    }

    /// Returns the canonical path of the file's directory, and the file's name.
    pub fn location(&self) -> (&'a Path, &'a OsStr) {
        (&self.job.directory.absolute_path, self.job.file_name())
    }

    /// Returns the language in which a search would read the file, unless only a shebang line can tell.
    pub fn language(&self) -> Option<&'static Language> {
        self.job.language
    }

    /// Returns whether the user specified this file, as opposed to a directory or a list.
    pub fn is_explicit(&self) -> bool {
        self.job.origin.is_explicit()
    }

    /// Returns whether the extension allows the file to contain code.
    pub fn is_possible_script(&self) -> bool {
        is_possible_script(&self.job.path)
    }

    /// Counts the file as parsed.
    pub fn record_parse(&mut self) {
        self.is_parsed = true;
    }

    /// Reads the file as text in `language`, without parsing it. Returns `None` if it is binary or was deleted.
    pub fn read_document(
        &mut self,
        language: &'static Language,
        retains_bytes: bool,
    ) -> Result<Option<Document>, Diagnostic> {
        let now = SystemTime::now();
        let Some(FileContent { bytes, metadata }) = read_source_file(self.job, self.files)? else { return Ok(None) };
        self.read_state = metadata.map(|metadata| (Fingerprint::new(&metadata, now), xxh3_64(&bytes)));
        self.is_read = true;
        let retained_bytes = retains_bytes.then(|| bytes.clone());
        let source = Source::decode_with(bytes, self.files.encoding);
        match source.classify_content() {
            ContentKind::WideText => Err(build_wide_text_error()),
            ContentKind::Binary if source.has_unknown_encoding() && self.is_explicit() => Err(build_binary_warning()),
            ContentKind::Binary if source.has_unknown_encoding() => Ok(None),
            _ => Ok(Some(Document::new(self.job, language, retained_bytes, source, Vec::new(), None))),
        }
    }

    /// Loads the file as a search with `plan` does.
    pub fn load_document(&mut self, plan: &dyn LoadPlan) -> Result<Option<Document>, Diagnostic> {
        let mut loader = Loader::new(self.files, plan, self.facts_session.clone());
        let document = loader.load_file(self.job);
        self.is_parsed |= loader.stats.parsed.files > 0;
        self.is_cached |= loader.stats.cached.files > 0;
        self.is_read |= loader.stats.skipped.files > 0;
        document
    }

    /// Returns the cached value if the file's bytes are those for which it was stored. Before
    /// [`VisitedFile::read_document`], only the metadata can show that.
    pub fn read_value(&mut self) -> Option<Vec<u8>> {
        let shard = self.open_shard()?;
        let entry = shard.find_entry(self.job.file_name().as_encoded_bytes())?;
        let is_current = match self.read_state {
            Some((_, content_hash)) => entry.content_hash == content_hash,
            None => {
                let (now, metadata) = (SystemTime::now(), self.job.path.metadata().ok()?);
                entry.fingerprint.is_stable
                    && metadata.len() <= self.files.max_file_bytes
                    && Fingerprint::new(&metadata, now) == entry.fingerprint
            }
        };
        self.is_cached |= is_current;
        is_current.then(|| shard.read_facts(&entry))?
    }

    /// Returns whether the cached value is for the bytes that [`VisitedFile::read_document`] has read.
    pub fn has_current_value(&self) -> bool {
        let entry = self.open_shard().and_then(|shard| shard.find_entry(self.job.file_name().as_encoded_bytes()));
        entry.zip(self.read_state).is_some_and(|(entry, (_, content_hash))| entry.content_hash == content_hash)
    }

    /// Stores the result of `encode_value` for the bytes that [`VisitedFile::read_document`] has read.
    pub fn write_value(&self, encode_value: impl FnOnce() -> Vec<u8>) {
        if let Some((shard, (fingerprint, content_hash))) = self.open_shard().zip(self.read_state)
            && self.store.is_some_and(|store| store.session.can_write())
        {
            shard.add_entry(
                Entry::new(self.job.file_name().as_encoded_bytes(), fingerprint, content_hash, None),
                &encode_value(),
            );
        }
    }

    fn open_shard(&self) -> Option<&'a Shard> {
        let store = self.store?;
        Some(self.job.directory.get_or_open_value_shard(&store.session, &store.prefix, self.files.encoding))
    }
}

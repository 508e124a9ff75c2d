//! Reduces each of many files to a small value that is cached, so that a repeated request opens none of them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Instant, SystemTime};

use ast_find_grammars::Language;
use ast_find_source::{ContentKind, Diagnostic, Source};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cache::{Entry, Fingerprint, Shard};
use crate::document::Document;
use crate::load_plan::LoadPlan;
use crate::loader::Loader;
use crate::pipeline::{self, Emitter, Event};
use crate::project::{Project, catch_panic};
use crate::read::{detect_shebang_language, read_file};
use crate::selection::{Files, TraversalRules};
use crate::stats::Stats;
use crate::walk::{Job, Origin, walk_files};

/// A larger file without code is data, and is not read.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// A file that a traversal has found, whatever its name.
pub struct ListedFile(Job);

/// Computes the digest of a file, which must depend only on the file's name and content.
pub trait Digester: LoadPlan {
    /// The value for one file.
    type Digest: Default + Send + Serialize + DeserializeOwned;

    /// Distinguishes the cache files of this digester.
    const CACHE_PREFIX: &str;

    /// Returns the digest of a file with code that the plan needs.
    fn digest_document(&self, document: &Document) -> Self::Digest;

    /// Returns the digest of any other text file.
    fn digest_text(&self, path: &Path, source: &Source) -> Self::Digest;
}

impl ListedFile {
    /// Lists the files that `files` selects, in any language or none, in path order. Fails on an invalid glob.
    pub fn list_all(files: &Files) -> Result<Vec<Result<ListedFile, Diagnostic>>, Diagnostic> {
        let traversal_rules = TraversalRules { visits_all_names: true, ..files.traversal_rules };
        let files = Files { traversal_rules, languages: Vec::new(), ..files.clone() };
        let walk = walk_files(&files)?.take_while(|_| !files.cancellation.is_cancelled());
        Ok(walk.map(|walked| walked.map(|job| ListedFile(Job { origin: Origin::Discovered(1), ..job }))).collect())
    }

    /// Returns the path, prefixed with the search path as specified by the user.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Returns the canonical path of the file's directory, joined with the file name.
    pub fn to_absolute_path(&self) -> PathBuf {
        self.0.directory.absolute_path.join(self.0.file_name())
    }

    /// Returns the language that the file's name indicates.
    pub fn language(&self) -> Option<&'static Language> {
        self.0.language
    }
}

impl Project {
    /// Returns the results of `convert` for `items`, in order, using the project's threads. Returns fewer results if
    /// the request is cancelled.
    pub fn map_in_parallel<T: Sync, R: Send>(&self, items: &[T], convert: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let (files, mut results) = (self.files(), Vec::with_capacity(items.len()));
        let mut receive = |event| {
            if let Event::Found(result) = event {
                results.push(result);
            }
            ControlFlow::Continue(())
        };
        let run_job = |(): &mut (), item, emitter: &mut Emitter<'_, '_, R>| _ = emitter.emit(convert(item), 0);
        pipeline::run_jobs(
            items.iter(),
            || files.resolve_thread_count(),
            &files.cancellation,
            || (),
            run_job,
            &mut receive,
        );
        results
    }

    /// Calls `receive` with the digest of each of `listed_files` and the key that accompanies that file, and with the
    /// diagnostics, in order. A file that cannot be read has no digest.
    pub fn load_digests<D: Digester>(
        &self,
        digester: &D,
        listed_files: Vec<(usize, ListedFile)>,
        mut receive: impl FnMut(Event<(usize, D::Digest)>) -> ControlFlow<()> + Send,
    ) -> Stats {
        let (files, session) = (&Files { languages: Vec::new(), ..self.files().clone() }, self.join_session(false));
        // Each shard is written and closed after the last file of its directory.
        let mut shards: FxHashMap<_, Arc<OnceLock<Shard>>> = FxHashMap::default();
        let attach_shard = |(key, ListedFile(job))| {
            let shard = shards.entry(Arc::as_ptr(&job.directory)).or_default().clone();
            (key, job, shard)
        };
        let jobs: Vec<(usize, Job, _)> = listed_files.into_iter().map(attach_shard).collect();
        drop(shards);
        let run_job = |loader: &mut Loader<'_>,
                       (key, mut job, shard): (usize, Job, Arc<OnceLock<Shard>>),
                       emitter: &mut Emitter<'_, '_, (usize, D::Digest)>| {
            let (started, directory) = (Instant::now(), job.directory.clone());
            let open_shard = |session| Shard::open(session, D::CACHE_PREFIX, &directory.absolute_path, files.encoding);
            let shard = session.as_ref().map(|session| shard.get_or_init(|| open_shard(session)));
            let name = job.file_name().as_encoded_bytes().to_vec();
            let can_write = session.as_ref().is_some_and(|session| session.can_write());
            let entry = shard.and_then(|shard| shard.find_entry(&name));
            let now = SystemTime::now();
            let metadata = if can_write || entry.is_some() { job.path.metadata().ok() } else { None };
            let fingerprint =
                metadata.filter(|it| it.len() <= files.max_file_bytes).map(|it| Fingerprint::new(&it, now));
            let fingerprint = fingerprint.filter(|fingerprint| fingerprint.is_stable);
            let encoded = entry.filter(|it| Some(it.fingerprint) == fingerprint).and_then(|it| shard?.read_facts(&it));
            if let Some(digest) = encoded.and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
                loader.stats.cached.record_file(started);
                let _ = emitter.emit((key, digest), 0);
                return;
            }
            match catch_panic(|| compute_digest(digester, loader, &mut job, files)) {
                Ok((digest, warning)) => {
                    let is_cacheable = can_write && warning.is_none() && !files.cancellation.is_cancelled();
                    if is_cacheable
                        && let (Some(shard), Some(fingerprint)) = (shard, fingerprint)
                        && let Ok(bytes) = postcard::to_stdvec(&digest)
                    {
                        shard.add_entry(Entry::new(&name, fingerprint, 0, None), &bytes);
                    }
                    warning.into_iter().for_each(|warning| emitter.emit_diagnostic(warning));
                    let _ = emitter.emit((key, digest), 0);
                }
                Err(error) => emitter.emit_diagnostic(error.with_path(&job.path)),
            }
        };
        let (create_loader, get_thread_count) =
            (|| Loader::new(files, digester, None), || files.resolve_thread_count());
        let mut stats = Stats::default();
        for loader in pipeline::run_jobs(
            jobs.into_iter(),
            get_thread_count,
            &files.cancellation,
            create_loader,
            run_job,
            &mut receive,
        ) {
            stats += loader.stats;
        }
        stats.walked.files = stats.skipped.files + stats.cached.files + stats.parsed.files;
        stats
    }
}

/// Returns the digest of the file of `job`, and the warning that it may have been decoded incorrectly.
fn compute_digest<D: Digester>(
    digester: &D,
    loader: &mut Loader<'_>,
    job: &mut Job,
    files: &Files,
) -> Result<(D::Digest, Option<Diagnostic>), Diagnostic> {
    let started = Instant::now();
    if job.language.is_none() && job.path.extension().is_none() {
        job.language = detect_shebang_language(job, files)?;
    }
    if job.language.is_some_and(|it| it.parsing.embedding.is_some() || digester.may_need_file(it, None)) {
        if let Some(document) = loader.load_file(job)? {
            return Ok((digester.digest_document(&document), document.encoding_warning().cloned()));
        }
    } else {
        loader.stats.skipped.record_file(started);
    }
    let content =
        read_file(&job.path, MAX_TEXT_BYTES).map_err(|error| Diagnostic::from_read_error(&error, &job.path))?;
    let source = content.map(|content| Source::decode_with(content.bytes, files.encoding));
    let source = source.filter(|source| source.classify_content() == ContentKind::Text);
    Ok((source.map(|source| digester.digest_text(&job.path, &source)).unwrap_or_default(), None))
}

//! Excludes the files of a resident tree that a plan does not need, by the same tests as the loader but without I/O.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::sync::Arc;
use std::time::SystemTime;

use ast_find_grammars::Language;

use crate::cache::{Fingerprint, Session};
use crate::directory::Directory;
use crate::load_plan::{LoadPlan, is_excluded_by_words, may_need_host_file};
use crate::read::detect_shebang_language;
use crate::resident::FileSummary;
use crate::selection::Files;
use crate::stats::Stats;
use crate::walk::Job;

pub(crate) struct FileFilter<'a> {
    pub files: &'a Files,
    pub plan: &'a dyn LoadPlan,
}

impl FileFilter<'_> {
    /// Returns whether the loader would reject the file `name` without a diagnostic, and counts it in `stats` as the
    /// loader would. `named_language` is the language that `name` implies.
    pub fn exclude_file(
        &self,
        directory: &Directory,
        name: &OsStr,
        named_language: Option<&'static Language>,
        summary: Option<&FileSummary>,
        stats: &mut Stats,
    ) -> bool {
        // A summary describes the text in the default encoding.
        let summary = if self.files.encoding.is_none() { summary } else { None };
        let language = match (named_language, summary.map(|summary| summary.language)) {
            (Some(language), _) => language,
            (None, Some(Some(language))) if self.files.should_open_language(language) => language,
            (None, summarized_language) => return summarized_language.is_some(),
        };
        let plan = self.plan.select_file_plan(&directory.absolute_path, name, language).unwrap_or(self.plan);
        let stage = match summary {
            Some(FileSummary { byte_count, word_filter, .. })
                if *byte_count <= self.files.max_file_bytes && is_excluded_by_words(plan, language, word_filter) =>
            {
                &mut stats.cached
            }
            _ if may_need_host_file(plan, language, None) => return false,
            _ => &mut stats.skipped,
        };
        stage.files += 1;
        true
    }

    /// Like [`FileFilter::exclude_file`], but first summarizes the file if the cache has a current entry for it.
    pub fn exclude_job(&self, job: &Job, session: Option<&Arc<Session>>, stats: &mut Stats) -> bool {
        let (Some(tree), Some(file)) = (&self.files.resident_tree, &job.resident_file) else { return false };
        if self.files.encoding.is_none() && file.snapshot.get_summary(file.index).is_none() {
            let shard = session.map(|session| job.directory.get_or_open_shard(session, None));
            let entry = shard.and_then(|shard| shard.find_entry(job.file_name().as_encoded_bytes()));
            let (entry, now) = (entry.filter(|entry| entry.fingerprint.is_stable), SystemTime::now());
            let summarize = |metadata: &Metadata| {
                let language = if job.language.is_some() {
                    job.language
                } else {
                    detect_shebang_language(job, self.files).ok()?
                };
                let word_filter = match language {
                    Some(_) => entry.filter(|entry| entry.fingerprint == Fingerprint::new(metadata, now))?.word_filter,
                    None => &[],
                };
                Some(FileSummary { language, byte_count: metadata.len(), word_filter: word_filter.into() })
            };
            if entry.is_some() || job.language.is_none() {
                tree.summarize_file(file, summarize);
            }
        }
        self.exclude_file(&job.directory, job.file_name(), job.language, file.snapshot.get_summary(file.index), stats)
    }
}

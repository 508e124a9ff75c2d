//! File counts and elapsed time for each stage of a run.

use std::time::{Duration, Instant};

/// Per-stage statistics. Each `walked` file is counted in exactly one of `skipped`, `cached` and `parsed`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// Traversed files, excluding files filtered out by ignore rules or by file name.
    pub walked: Stage,
    /// Files that were read and rejected by the prefilter.
    pub skipped: Stage,
    /// Files evaluated from the cache.
    pub cached: Stage,
    /// Files that were parsed.
    pub parsed: Stage,
}

/// The totals of one stage.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stage {
    /// The number of files.
    pub files: u64,
    /// Elapsed time, summed over all threads.
    pub time: Duration,
}

impl Stage {
    pub(crate) fn record_file(&mut self, started: Instant) {
        self.files += 1;
        self.time += started.elapsed();
    }
}

impl Stats {
    /// Returns each stage with its field name.
    pub fn to_named_stages(&self) -> [(&'static str, Stage); 4] {
        [("walked", self.walked), ("skipped", self.skipped), ("cached", self.cached), ("parsed", self.parsed)]
    }
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Stats) {
        let totals = [&mut self.walked, &mut self.skipped, &mut self.cached, &mut self.parsed];
        for (totals, (_, addend)) in totals.into_iter().zip(other.to_named_stages()) {
            totals.files += addend.files;
            totals.time += addend.time;
        }
    }
}

//! Runs jobs on multiple threads and delivers their output in job order, in bounded memory.
//!
//! Each worker takes a batch of jobs from a shared iterator, so the traversal needs no dedicated thread. Output of the
//! current batch is delivered immediately. Later batches are buffered, and their workers block while the buffer exceeds
//! `MAX_BUFFERED_BYTES`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ast_find_source::{CancellationToken, Diagnostic};

use crate::sync::lock_ignoring_poison;

const MAX_BUFFERED_BYTES: usize = 16 << 20;
/// A worker flushes its output on reaching this size.
const FLUSH_THRESHOLD_BYTES: usize = 64 << 10;
/// The batch size doubles, up to `MAX_BATCH_JOBS`, while a batch takes less than this time. Reduces lock contention.
const BATCH_TIME: Duration = Duration::from_micros(400);
const MAX_BATCH_JOBS: usize = 32;
const STACK_BYTES: usize = 16 << 20;

/// An item of a run's output. Events arrive in path order.
pub enum Event<T> {
    /// A result.
    Found(T),
    /// A warning or an error that does not end the run.
    Diagnostic(Diagnostic),
}

type Sink<'a, T> = &'a mut (dyn FnMut(Event<T>) -> ControlFlow<()> + Send);

struct Output<T> {
    events: Vec<Event<T>>,
    bytes: usize,
    is_complete: bool,
}

struct Queue<'a, T> {
    sink: Sink<'a, T>,
    /// Index of the next batch to deliver to `sink`.
    current_batch: u64,
    buffered: BTreeMap<u64, Output<T>>,
    buffered_bytes: usize,
    blocked_workers: usize,
}

struct Shared<'a, T> {
    queue: Mutex<Queue<'a, T>>,
    capacity_available: Condvar,
    cancellation: &'a CancellationToken,
}

/// Collects the output of one worker.
pub struct Emitter<'e, 'a, T> {
    shared: &'e Shared<'a, T>,
    batch: u64,
    events: Vec<Event<T>>,
    bytes: usize,
}

impl<T> Emitter<'_, '_, T> {
    /// Emits `value`, whose approximate memory size is `bytes`. May block until earlier output has been delivered.
    pub fn emit(&mut self, value: T, bytes: usize) -> ControlFlow<()> {
        self.events.push(Event::Found(value));
        self.bytes += bytes;
        if self.bytes >= FLUSH_THRESHOLD_BYTES {
            self.flush_events(false);
        }
        if self.shared.cancellation.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Emits `diagnostic`, in order with the values.
    pub fn emit_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.events.push(Event::Diagnostic(diagnostic));
    }

    fn flush_events(&mut self, is_complete: bool) {
        let Shared { queue, capacity_available, cancellation } = self.shared;
        let mut guard = lock_ignoring_poison(queue);
        let queue = &mut *guard;
        let bytes = std::mem::take(&mut self.bytes) + 256;
        let output = queue.buffered.entry(self.batch).or_insert(Output { events: Vec::new(), bytes: 0, is_complete });
        output.events.append(&mut self.events);
        (output.bytes, output.is_complete) = (output.bytes + bytes, is_complete);
        queue.buffered_bytes += bytes;
        while let Some(output) = queue.buffered.remove(&queue.current_batch) {
            queue.buffered_bytes -= output.bytes;
            queue.current_batch += u64::from(output.is_complete);
            for event in output.events {
                if !cancellation.is_cancelled() && (queue.sink)(event).is_break() {
                    cancellation.cancel();
                }
            }
        }
        if queue.blocked_workers > 0 {
            capacity_available.notify_all();
        }
        while guard.buffered_bytes > MAX_BUFFERED_BYTES
            && guard.current_batch < self.batch
            && !cancellation.is_cancelled()
        {
            guard.blocked_workers += 1;
            guard = capacity_available.wait(guard).unwrap_or_else(PoisonError::into_inner);
            guard.blocked_workers -= 1;
        }
    }
}

impl<T> Drop for Emitter<'_, '_, T> {
    /// Cancels the run on panic: the worker's batch never completes, so other workers would block forever.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.shared.cancellation.cancel();
            drop(lock_ignoring_poison(&self.shared.queue));
            self.shared.capacity_available.notify_all();
        }
    }
}

/// Runs `work` on each of `jobs` and returns each worker's final state. `cancellation` ends the run early, and is
/// also triggered when `sink` returns `Break`.
pub(crate) fn run_jobs<'a, Job: Send, T: Send, State: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: impl FnOnce() -> usize,
    cancellation: &'a CancellationToken,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job, &mut Emitter<'_, 'a, T>) + Sync,
    sink: Sink<'a, T>,
) -> Vec<State> {
    let queue = Queue { sink, current_batch: 0, buffered: BTreeMap::new(), buffered_bytes: 0, blocked_workers: 0 };
    let shared = Shared { queue: Mutex::new(queue), capacity_available: Condvar::new(), cancellation };
    let mut jobs = jobs.fuse().peekable();
    let first = (jobs.next().into_iter().collect(), 0);
    let threads = if jobs.peek().is_some() { threads() } else { 1 };
    let jobs = Mutex::new((jobs, 1));
    let take = |max_jobs: usize| {
        let (jobs, batch_count) = &mut *lock_ignoring_poison(&jobs);
        *batch_count += 1;
        (jobs.take(max_jobs).collect::<Vec<Job>>(), *batch_count - 1)
    };
    let worker = |(mut batch, batch_index): (Vec<Job>, u64)| {
        let mut state = new_state();
        let mut emitter = Emitter { shared: &shared, batch: batch_index, events: Vec::new(), bytes: 0 };
        while !batch.is_empty() {
            let (started, size) = (Instant::now(), batch.len());
            for job in batch.into_iter().take_while(|_| !cancellation.is_cancelled()) {
                work(&mut state, job, &mut emitter);
            }
            let size = if started.elapsed() < BATCH_TIME { 2 * size } else { size / 2 };
            emitter.flush_events(true);
            if cancellation.is_cancelled() {
                break;
            }
            (batch, emitter.batch) = take(size.clamp(1, MAX_BATCH_JOBS));
        }
        state
    };
    std::thread::scope(|scope| {
        let spawn =
            |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || worker(take(1))).ok();
        let handles: Vec<_> = (1..threads).map_while(spawn).collect();
        let main_state = worker(first);
        let joined =
            handles.into_iter().map(|handle| handle.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain([main_state]).collect()
    })
}

//! A thread pool that yields results in input order and buffers a bounded number of them.

use std::io;
use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

/// Maximum number of inputs read ahead, so that the progress bar has the total of most batches.
const READ_AHEAD: usize = 16 * 1024;
/// Maximum number of results buffered per worker while an earlier job blocks the output.
const BUFFERED_RESULTS_PER_WORKER: usize = 16;
/// Stack size for recursion over the deepest HTML tree that the parser builds, also in a debug build.
const STACK_BYTES: usize = 16 << 20;

/// Applies a worker to each of `inputs` on `thread_count` threads. Dropping the iterator cancels the remaining jobs.
pub fn map_in_order<In, Out, Worker>(
    mut inputs: impl Iterator<Item = In> + Send + 'static,
    thread_count: usize,
    create_worker: impl Fn() -> Worker,
) -> io::Result<impl Iterator<Item = Out>>
where
    In: Send + 'static,
    Out: Send + 'static,
    Worker: Fn(In) -> Out + Send + 'static,
{
    let (input_sender, input_receiver) = sync_channel(READ_AHEAD);
    thread::Builder::new().spawn(move || inputs.try_for_each(|input| input_sender.send(input).map_err(drop)))?;

    let (job_sender, jobs) = channel::<(In, SyncSender<Out>)>();
    let jobs = Arc::new(Mutex::new(jobs));
    for _ in 0..thread_count {
        let (jobs, worker) = (Arc::clone(&jobs), create_worker());
        let receive_job = move || jobs.lock().ok()?.recv().ok();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            while let Some((input, result_sender)) = receive_job() {
                if result_sender.send(worker(input)).is_err() {
                    break;
                }
            }
        })?;
    }

    // Each job has its own result channel. The receivers are queued in input order; a full queue applies backpressure.
    let (queue_sender, result_receivers) = sync_channel(thread_count * BUFFERED_RESULTS_PER_WORKER);
    thread::Builder::new().spawn(move || {
        input_receiver.into_iter().try_for_each(|input| {
            let (result_sender, result_receiver) = sync_channel(1);
            queue_sender.send(result_receiver).ok()?;
            job_sender.send((input, result_sender)).ok()
        })
    })?;
    Ok(result_receivers.into_iter().map(|result_receiver| result_receiver.recv().expect("every job sends a result")))
}

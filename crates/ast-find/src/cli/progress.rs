//! A file count on a terminal, shown once a command has run for a second.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);

/// Draws on standard error until it is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// Dropping the sender ends the thread.
    timer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// `activity` describes the work, and another thread increments `file_count`.
    pub fn start(activity: &'static str, file_count: Arc<AtomicU64>) -> Progress {
        let bar = ProgressBar::hidden();
        if ProgressDrawTarget::stderr().is_hidden() {
            return Progress { bar, timer: None };
        }
        let style = ProgressStyle::with_template("{spinner} {msg}: {pos} files").expect("the template is valid");
        let (bar, (sender, receiver)) = (bar.with_style(style).with_message(activity), mpsc::channel());
        let drawn_bar = bar.clone();
        let draw_until_stopped = move || {
            let is_running_after = |timeout| receiver.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
            if is_running_after(DELAY) {
                drawn_bar.set_draw_target(ProgressDrawTarget::stderr());
                while is_running_after(INTERVAL) {
                    drawn_bar.set_position(file_count.load(Ordering::Relaxed));
                }
            }
        };
        Progress { bar, timer: std::thread::Builder::new().spawn(draw_until_stopped).ok().map(|it| (sender, it)) }
    }

    /// Hides the count while `print` writes to the terminal.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.timer.is_some() { self.bar.suspend(print) } else { print() }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.timer.take() {
            drop(sender);
            let _ = thread.join();
            self.bar.finish_and_clear();
        }
    }
}

//! Defers terminating signals during a write, and raises them after the commit or rollback completes.
//!
//! Signals that the program already handles or ignores are unaffected. Signals are deferred only on Unix.

use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::ErrorCause;

static PENDING_SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Returns `ErrorCause::Interrupted` if a signal is pending.
pub(crate) fn check_pending() -> Result<(), ErrorCause> {
    if PENDING_SIGNAL.load(Ordering::SeqCst) == 0 { Ok(()) } else { Err(ErrorCause::Interrupted) }
}

/// Runs `operation` with signals deferred. Signal handlers are process-wide, so a mutex serializes callers.
pub(crate) fn run_with_deferred_signals<T>(operation: impl FnOnce() -> T) -> T {
    static HANDLER_LOCK: Mutex<()> = Mutex::new(());
    let _guard = HANDLER_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    #[cfg(unix)]
    let _handlers = unix::Handlers::install();
    operation()
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::sync::atomic::Ordering;

    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int, sighandler_t};

    use super::PENDING_SIGNAL;

    /// The signals whose default action was replaced.
    pub struct Handlers(Vec<c_int>);

    extern "C" fn record_signal(signal: c_int) {
        PENDING_SIGNAL.store(signal, Ordering::SeqCst);
    }

    impl Handlers {
        pub fn install() -> Handlers {
            let mut replaced = vec![SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ];
            replaced.retain(|&signal| {
                // With `SIGXFSZ` ignored, exceeding the file size limit is reported as an ordinary write error.
                let handler = if signal == SIGXFSZ { SIG_IGN } else { record_signal as *const () as sighandler_t };
                // SAFETY: all zeros is a valid `sigaction`, a null action only reads the current one, and the handler
                // does nothing but an atomic store.
                unsafe {
                    let mut current: libc::sigaction = std::mem::zeroed();
                    libc::sigaction(signal, std::ptr::null(), &mut current) == 0
                        && current.sa_sigaction == SIG_DFL
                        && libc::signal(signal, handler) != libc::SIG_ERR
                }
            });
            Handlers(replaced)
        }
    }

    impl Drop for Handlers {
        fn drop(&mut self) {
            // SAFETY: these calls take no pointers, and restore the default actions that `install` replaced.
            unsafe {
                for &signal in &self.0 {
                    libc::signal(signal, SIG_DFL);
                }
                match PENDING_SIGNAL.swap(0, Ordering::SeqCst) {
                    0 => {}
                    signal => _ = libc::raise(signal),
                }
            }
        }
    }
}

//! Process exit statuses.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitStatus {
    Success = 0,
    /// At least one operation failed, such as reading or writing a file.
    Incomplete = 1,
    BadRequest = 2,
    /// The `--fail-on` condition was met.
    FailOnTriggered = 3,
}

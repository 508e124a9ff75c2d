//! Adds and removes the imports of a changed file, as the language's formatter or import sorter would.
//!
//! [`ImportEditor`] takes the text of a file and its edits, and returns the edits with the import changes included. It
//! parses the edited text into a `file`, whose import `statement`s are the same in every language. `uses` finds the
//! uses of each name, and `conflicts` rejects a name that would change meaning. Each module in `languages` then formats
//! its statements with the shared `placement`, `deletion` and `list`. Only `environment` reads other files.

mod conflicts;
mod deletion;
mod editor;
mod environment;
mod file;
mod languages;
mod lines;
mod list;
mod ordering;
mod placement;
mod request;
mod section;
mod session;
mod statement;
mod syntax;
mod unused;
mod uses;

pub use editor::{ChangedFile, ImportEditor};

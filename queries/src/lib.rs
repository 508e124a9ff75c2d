//! The embedded query files of all languages. `docs/adding-a-language.md` documents their captures.

pub struct QueryFile {
    pub directory: &'static str,
    pub name: &'static str,
    pub text: &'static str,
}

/// All query files, sorted by `directory` and then by `name`.
pub static FILES: &[QueryFile] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

//! The language table: declarative data for each supported language. Performs no I/O and no parsing.

mod detect;
mod guard;
mod language;
mod lexical_rules;
mod patterns;
mod repair;
mod table;
mod tables;

pub use detect::{detect_by_file_name, detect_by_shebang, find_languages_by_name};
pub use guard::{has_scanner_overflowed, take_scanner_overflow};
pub use language::{
    Adapter, Detection, Ecosystem, Embedding, Language, ModuleSystem, NameSyntax, Parsing, PrefilterTokens, Resolver,
    TestConventions,
};
pub use lexical_rules::{BodyStyle, Escape, LexicalRules, Quote};
pub use patterns::{COMMON_ROLES, Layout, NodeRole, PatternSyntax};
pub use repair::{Repair, RepairAction};
pub use table::LANGUAGES;
pub use tables::build_dense_tables;

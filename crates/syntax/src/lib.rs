//! Parses source text into a [`Tree`], and matches the rules of the query files at its nodes.
//! Independent of I/O and user queries.
//!
//! Invalid code is ordinary input: the result contains the code that parses and the spans of the syntax errors.

mod adapter;
mod arena;
mod byte_regex;
mod correction;
mod error;
mod fold;
mod grammar;
mod kinds;
mod marks;
mod mode;
mod parser;
mod repair;
mod rule_matching;
mod rules;
mod scripts;
mod source_map;
mod text_parser;
mod tree;
mod unrepaired;

pub use adapter::{find_undetected_errors, is_format_argument, needs_parentheses};
pub use arena::install_arena_allocator;
pub use byte_regex::compile_byte_regex;
pub use error::ParseError;
pub use fold::CandidateOffsets;
pub use grammar::{Grammar, list_supported_features};
pub use kinds::KindTable;
pub use mode::ParseMode;
pub use parser::Parser;
pub use rule_matching::Captures;
pub use rules::{
    CallForm, CaptureName, CaptureRole, DefForm, Edge, Escapes, ImportBase, ImportBinding, ImportForm, KindFlag, Mark,
    MarkSettings, Rule, RuleGroup, RuleSettings, Rules, StringSyntax, Visibility,
};
pub use scripts::{
    CELL_SEPARATOR, LanguageSource, Layout, Region, RegionKind, Shorthand, find_entities, find_style_blocks,
    split_by_language,
};
pub use text_parser::DEFAULT_MAX_PARSE_MEMORY;
pub use tree::{EncodedTree, Expansion, Node, NodeId, SubtreeFilter, Tree};
pub use unrepaired::UnrepairedTree;

use crate::RepairAction::{Blank, Identifier};
use crate::guard::guarded;
use crate::{Detection, Language, Parsing, Repair};

pub static YAML: Language = Language {
    detection: Detection {
        extensions: &["yaml", "yml"],
        file_names: &[".clang-format", ".clang-tidy", "citation.cff"],
        ..Detection::DEFAULT
    },
    parsing: Parsing {
        // Template engine tags: a tag alone on its line is masked with spaces, and any other tag becomes plain text.
        repairs: &[
            Repair::new(r"(?m)^[ \t]*((?:(?:\{\{[^\n]*\}\}|\{%[^\n]*%\})[ \t]*))\r?$", &[Blank]),
            Repair::new(r"[:-] [^\n{]*(\{\{[^\n]*\}\})", &[Identifier]),
        ],
        ..Parsing::DEFAULT
    },
    patterns: crate::patterns::yaml::PATTERNS,
    ..Language::new("yaml", Some(guarded!(tree_sitter_yaml::LANGUAGE)))
};

use crate::RepairAction::{Blank, Overwrite};
use crate::{Detection, Language, Parsing, Repair};

pub static JSON: Language = Language {
    detection: Detection {
        extensions: &["json", "jsonc", "webmanifest"],
        file_names: &[".babelrc", ".eslintrc", ".jshintrc", ".swcrc", "composer.lock", "flake.lock", "pipfile.lock"],
        ..Detection::DEFAULT
    },
    parsing: Parsing {
        // A trailing comma, as in `tsconfig.json`, and an exponent with a `+` sign.
        repairs: &[
            Repair::new(r"(,)(?:\s|//[^\n]*\n|/\*(?s:.*?)\*/)*[\]}]", &[Blank]),
            Repair::new(r"\d[eE](\+)\d", &[Overwrite("-")]),
        ],
        ..Parsing::DEFAULT
    },
    patterns: crate::patterns::json::PATTERNS,
    ..Language::new("json", Some(tree_sitter_json::LANGUAGE))
};

use crate::RepairAction::Identifier;
use crate::{Detection, Embedding, Language, Parsing, Repair};

pub static HTML: Language = Language {
    detection: Detection { extensions: &["html", "htm", "xhtml"], ..Detection::DEFAULT },
    parsing: Parsing {
        embedding: Some(Embedding::Html),
        // Template engine tags, and unescaped `<`, `&` and `>` characters that browsers treat as text.
        repairs: &[
            Repair::new(r"(\{%[^%]*%\}|\{\{[^{}]*\}\}|<%[^%]*%>|<\?[^?]*\?>)", &[Identifier]),
            Repair::new(r"(<)[ =\d]", &[Identifier]),
            Repair::new(r"(&)[^#\w]", &[Identifier]),
            Repair::new(r#"(?:>|&[#\w]+;)[^<>"']*(>(?:[^<"']*>)?)"#, &[Identifier]),
            Repair::new(r#">["'][^<>]*(>(?:[^<]*>)?)[^<>]*</"#, &[Identifier]),
        ],
        ..Parsing::DEFAULT
    },
    patterns: crate::patterns::html::PATTERNS,
    ..Language::new("html", Some(tree_sitter_html::LANGUAGE))
};

pub static VUE: Language = Language {
    detection: Detection { extensions: &["vue"], ..Detection::DEFAULT },
    parsing: Parsing { embedding: Some(Embedding::Vue), ..Parsing::DEFAULT },
    ..Language::new("vue", None)
};

pub static SVELTE: Language = Language {
    detection: Detection { extensions: &["svelte"], ..Detection::DEFAULT },
    parsing: Parsing { embedding: Some(Embedding::Svelte), ..Parsing::DEFAULT },
    ..Language::new("svelte", None)
};

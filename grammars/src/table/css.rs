use crate::RepairAction::{Blank, Identifier, Overwrite};
use crate::{Detection, Ecosystem, Language, ModuleSystem, Parsing, PrefilterTokens, Repair};

pub static CSS: Language = Language {
    queries: &["css"],
    detection: Detection { extensions: &["css"], ..Detection::DEFAULT },
    parsing: Parsing {
        repairs: &[
            Repair::new(r#"url\(([^\s'"()]+)\)"#, &[Identifier]),
            Repair::new(r"(\\\n)", &[Overwrite("  ")]),
            Repair::new(r"(! )important", &[Overwrite(" !")]),
            // Range syntax, and the conditions of newer at-rules.
            Repair::new(
                r"@(?:media|container|supports|scope|layer|page) +([^\s{};](?:[^\n{};]*[^\s{};])?)\s*\{",
                &[Identifier],
            ),
            Repair::new(r#"@import +(?:"[^"\n]*"|'[^'\n]*'|url\([^)\n]*\))([^\n;]+);"#, &[Blank]),
            Repair::new(r"@apply +([^\n{};]+);", &[Identifier]),
            // An empty custom property, and keyframe selector lists.
            Repair::new(r"--[\w-]+:( );", &[Identifier]),
            Repair::new(r"\d(\.)\d+%\s*[,{]", &[Overwrite("0")]),
            Repair::new(r"(?:\d%|from|to)(\s*,[\s\d.%,]*(?:to|from)?)\s*\{", &[Blank]),
            // Attribute selector flags, `:nth-*(... of ...)`, and legacy Internet Explorer syntax.
            Repair::new(r#"["'] ([is])\]"#, &[Blank]),
            Repair::new(r":nth-[\w-]+\([^()]*?( of [^()]*)\)", &[Blank]),
            Repair::new(r"[\s{;]([*])[\w-]+ *:", &[Blank]),
            Repair::new(r"filter: *(progid:[^\n;}]*)", &[Identifier]),
        ],
        // Prevents the pattern `color: red` from parsing as a selector.
        preparse_rewrites: &[Repair::new(r"\A\S+(:) [^{}\n]* \{\}\n\z", &[Overwrite(")")])],
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Path), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["import"], ..PrefilterTokens::DEFAULT },
    patterns: crate::patterns::css::PATTERNS,
    ..Language::new("css", Some(tree_sitter_css::LANGUAGE))
};

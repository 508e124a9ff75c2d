use crate::RepairAction::{Identifier, Insert};
use crate::{
    Detection, Ecosystem, Escape, Language, LexicalRules, ModuleSystem, Parsing, PrefilterTokens, Quote, Repair,
    TestConventions,
};

const VERBATIM: Quote = Quote { escape: Escape::Doubling, ..Quote::new_raw("@", "\"", "\"") };

pub static CSHARP: Language = Language {
    queries: &["csharp"],
    detection: Detection {
        aliases: &["c#", "c-sharp", "c_sharp"],
        extensions: &["cs", "csx"],
        interpreters: &["dotnet-script"],
        ..Detection::DEFAULT
    },
    adapter: crate::Adapter::CSharp,
    parsing: Parsing {
        // The grammar skips all `#if` branches except the first, but continues parsing after an unknown directive.
        preparse_rewrites: &[Repair::new(r"#[ \t]*(else|elif)\b", &[Identifier])],
        // For mutually exclusive branches, terminate the earlier branch's block, header or list item.
        repairs: &[
            Repair::new(r"\{()\s*#[ \t]*____", &[Insert("}")]),
            Repair::new(r"[\w)>]()\s*#[ \t]*____[^;{}]*#[ \t]*endif.*\s*\{", &[Insert("{}")]),
            Repair::new(r#"[\w)"\]]()\s*#[ \t]*____[^;{}]*#[ \t]*endif.*\s*[,)}]"#, &[Insert(",")]),
        ],
        lexical_rules: Some(LexicalRules {
            quotes: &[
                Quote { prefix: "$@", interpolation_start: Some("{"), ..VERBATIM },
                Quote { prefix: "@$", interpolation_start: Some("{"), ..VERBATIM },
                VERBATIM,
                Quote::new_raw("", "\"\"\"\"", ""),
                Quote::new_raw("", "\"\"\"", "\"\"\""),
                Quote { prefix: "$", interpolation_start: Some("{"), ..Quote::new_single_line("\"") },
                Quote::new_single_line("\""),
                Quote::new_single_line("'"),
            ],
            ..LexicalRules::C_LIKE
        }),
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Dotnet), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens {
        import_keywords: &["using"],
        declaration_keywords: &["namespace"],
        ..PrefilterTokens::DEFAULT
    },
    tests: TestConventions {
        paths: r"(^|[/.])(\w*Tests?|tests?)/|Tests?\.cs$",
        decorators: r"^([\w.]+\.)?(Fact|Theory|Test|TestCase|TestMethod|DataTestMethod|TestFixture|TestClass)(Attribute)?\b",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::csharp::PATTERNS,
    ..Language::new("csharp", Some(tree_sitter_c_sharp::LANGUAGE))
};

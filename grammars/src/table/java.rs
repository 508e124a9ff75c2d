use crate::RepairAction::{Comment, Identifier, Insert, Overwrite};
use crate::{
    Adapter, BodyStyle, Detection, Ecosystem, Language, LexicalRules, ModuleSystem, Parsing, PrefilterTokens, Quote,
    Repair, Resolver, TestConventions,
};

pub static JAVA: Language = Language {
    queries: &["java"],
    adapter: Adapter::Java,
    detection: Detection { extensions: &["java"], ..Detection::DEFAULT },
    parsing: Parsing {
        repairs: &[
            // The grammar accepts a qualified name in a record pattern only with type arguments. The second regex matches a
            // nested pattern whose opening parenthesis the first regex has consumed.
            Repair::new(r"(?:\bcase\s|\binstanceof\s|[(,])\s*(?:\w+\.)+[A-Z]\w*()\(", &[Insert("<>")]),
            Repair::new(r"\((?:\w+\.)+[A-Z]\w*()\(", &[Insert("<>")]),
            // `(a.b) - c` is not a cast; a second pair of parentheses disambiguates the expression.
            Repair::new(
                r"\B\((?:byte|short|char|int|long|float|double|()[\w.\x80-\xff]+())\)\s*[-+]",
                &[Insert("("), Insert(")")],
            ),
            Repair::new(r"\bimport\s+(module)\s+\w", &[Comment]),
            // The modifier of a pattern variable.
            Repair::new(r"(?:\bcase\s|[(,])\s*(final)\s", &[Comment]),
            // After an annotation, `...` becomes `[ ]`.
            Repair::new(r"@[\w.]+(?:\([^()]*\))?\s*(\.\.\.)", &[Overwrite("[ ]")]),
            // Statements may precede a `super(...)` or `this(...)` constructor call.
            Repair::new(r"[;}](?:\s|//.*)*(super|this)\s*\(", &[Identifier]),
        ],
        lexical_rules: Some(LexicalRules {
            quotes: &[Quote::new_multiline("\"\"\""), Quote::new_single_line("\""), Quote::new_single_line("'")],
            bodies: BodyStyle::Braced { not_after: &["("] },
            ..LexicalRules::C_LIKE
        }),
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem {
        resolver: Some(Resolver::Java),
        ecosystem: Some(Ecosystem::Jvm),
        prelude: Some("java.lang"),
        ..ModuleSystem::DEFAULT
    },
    prefilter: PrefilterTokens {
        call_tokens: &["("],
        import_keywords: &["import"],
        module_import_keyword: "module",
        ..PrefilterTokens::DEFAULT
    },
    tests: TestConventions {
        paths: r"(^|/)(src/(test|\w+Test|testFixtures|it)|tests?)/|(^|/)Test[A-Z]\w*\.java$|(Tests?|TestCase|[a-z]IT)\.java$",
        decorators: r"^([\w.]+\.)?((Parameterized|Repeated)?Test(Factory)?|(Before|After)(Each|All|Class))\b",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::java::PATTERNS,
    ..Language::new("java", Some(tree_sitter_java::LANGUAGE))
};

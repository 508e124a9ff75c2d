use crate::RepairAction::{Blank, Comment, Identifier, Overwrite};
use crate::{Detection, Ecosystem, Language, ModuleSystem, Parsing, PrefilterTokens, Repair, TestConventions};

pub static SWIFT: Language = Language {
    queries: &["swift"],
    detection: Detection { extensions: &["swift"], interpreters: &["swift"], ..Detection::DEFAULT },
    parsing: Parsing {
        repairs: &[
            // The grammar does not support `nonisolated(...)`, so convert the modifier to an attribute.
            Repair::new(r"\b(n)onisolated\(\w+\)", &[Overwrite("@")]),
            Repair::new(r"(?:[:>(]|\bswitch|=)\s*(sending|consume|isolated) [\w@(\[]", &[Comment]),
            Repair::new(r"[(,]\s*((?:@\w+(?:<\w+>)?\s+)+)\w+(?: \w+)?:", &[Comment]),
            Repair::new(r"\bassociatedtype \w+: *[\w.]+((?:, *[\w.]+)+)", &[Comment]),
            Repair::new(r"[\[(, ](~)[\w(]", &[Blank]),
            Repair::new(r"(?:\breturn |[(=,:] ?)(\(\))(?:[,)]|\n| as\b)", &[Identifier]),
            // After `await` in a condition, the block would parse as a trailing closure.
            Repair::new(r"\b(?:if|while|switch|for)\b[^{\n]*\b(await) [^{\n]*\{", &[Comment]),
            // A compiler conditional in a position that the grammar rejects. All branches are retained.
            Repair::new(r"(?m)^[ \t]*(#(?:if|elseif|else|endif)\b.*)", &[Comment]),
        ],
        preparse_rewrites: &[
            // Type arguments in an expression would parse as two comparisons. A subscript preserves their identifiers.
            Repair::new(r"\.[A-Z]\w*(<)[\w\x80-\xff ,.?\[\]]+(>)\(", &[Overwrite("["), Overwrite("]")]),
            Repair::new(r"\b[A-Z]\w*(<)[\w\x80-\xff ,.?\[\]]+(>)\.[a-z]", &[Overwrite("["), Overwrite("]")]),
        ],
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Swift), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["import"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions {
        paths: r"(^|/)(\w*Tests|tests?)/|(Tests?|Spec)\.swift$",
        decorators: r"^(Test|Suite)\b",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::swift::PATTERNS,
    ..Language::new("swift", Some(tree_sitter_swift::LANGUAGE))
};

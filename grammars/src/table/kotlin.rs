use crate::RepairAction::{Comment, Overwrite};
use crate::guard::guarded;
use crate::{
    Adapter, Detection, Ecosystem, Language, ModuleSystem, NameSyntax, Parsing, PrefilterTokens, Repair,
    TestConventions,
};

pub static KOTLIN: Language = Language {
    queries: &["kotlin"],
    adapter: Adapter::Kotlin,
    detection: Detection { extensions: &["kt", "kts"], interpreters: &["kotlin", "kscript"], ..Detection::DEFAULT },
    parsing: Parsing {
        repairs: &[
            Repair::new(r":\s*(@\w+) +\(", &[Comment]),
            Repair::new(r"(?m)^[ \t]*(context\([^()\n]*\))\s", &[Comment]),
            // `public abstract class A {}` can parse as infix calls. Mask the modifiers first, then the annotations.
            Repair::new(
                r"\b((?:(?:public|private|internal|protected|abstract|open|final|sealed|data|annotation|value|inline|suspend) )+)(?:enum |companion )?(?:class|interface|object|fun)\b",
                &[Comment],
            ),
            Repair::new(
                r"(?m)^((?:@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?\n)+)(?:/\* *\*/)?(?:enum )?(?:class|interface|object|fun)\b",
                &[Comment],
            ),
        ],
        preparse_rewrites: &[
            // Context parameters would parse as a destructuring declaration.
            Repair::new(r"(?m)^[ \t]*(context\(\s*\w+\s*:[^:()](?:[^()]|\([^()]*\))*\))\s", &[Comment]),
            // A line that starts with a parenthesis starts a statement.
            Repair::new(
                r#"(?m)^[^/\n]*(?:[)}\]"]|[=:?] [\w.@]+)(\n)(?:[ \t]*(?://.*)?\n)*[ \t]*\("#,
                &[Overwrite(";")],
            ),
        ],
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Jvm), prelude: Some("java.lang"), ..ModuleSystem::DEFAULT },
    names: NameSyntax { constructor_name: Some("constructor"), ..NameSyntax::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["import"], ..PrefilterTokens::DEFAULT },
    tests: TestConventions {
        paths: r"(^|/)(src/(test|\w+Test|testFixtures)|tests?)/|(Tests?|TestCase)\.kts?$",
        decorators: r"^([\w.]+\.)?((Parameterized|Repeated)?Test(Factory)?|(Before|After)(Each|All|Class|Test))\b",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::kotlin::PATTERNS,
    ..Language::new("kotlin", Some(guarded!(tree_sitter_kotlin_sg::LANGUAGE)))
};

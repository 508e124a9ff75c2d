use crate::RepairAction::{Identifier, Overwrite};
use crate::guard::guarded;
use crate::{
    Adapter, BodyStyle, Detection, Ecosystem, Embedding, Language, LexicalRules, ModuleSystem, NameSyntax, Parsing,
    PrefilterTokens, Quote, Repair, Resolver, TestConventions,
};

pub static PYTHON: Language = Language {
    queries: &["python"],
    adapter: Adapter::Python,
    detection: Detection {
        aliases: &["python3"],
        extensions: &["py", "pyi", "pyw"],
        interpreters: &["python", "pypy", "uv"],
        ..Detection::DEFAULT
    },
    parsing: Parsing {
        repairs: &[
            // In brackets, a line after an operator may be indented less than its block.
            Repair::new(
                r"(?m)^[^#\n]*(?:[a-zA-Z_)]\d*\.|[^t] [-+*/%|&^<>=!]{1,2}| (?:and|or|not|in|is|if|else))(\n)",
                &[Overwrite(" ")],
            ),
            // The default of a type parameter becomes a bound.
            Repair::new(r"\b(?:def|class|type) \w+\[(?:[^=\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*(=)", &[Overwrite(":")]),
        ],
        // `type(x).a = 1` is misparsed as a type alias.
        preparse_rewrites: &[Repair::new(r"[\n;:][ \t]*(type)[(\[]", &[Identifier]).with_literals(&["type(", "type["])],
        lexical_rules: Some(LexicalRules {
            line_comment: "#",
            block_comments_nest: None,
            quotes: &[
                Quote { is_plain_text: true, ..Quote::new_multiline("\"\"\"") },
                Quote { is_plain_text: true, ..Quote::new_multiline("'''") },
                Quote::new_single_line("\""),
                Quote::new_single_line("'"),
            ],
            bodies: BodyStyle::Indented { headers: &["def ", "class ", "async def "] },
            ..LexicalRules::C_LIKE
        }),
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem {
        resolver: Some(Resolver::Python),
        ecosystem: Some(Ecosystem::Python),
        declaration_suffixes: &[".pyi"],
        prelude: Some("builtins"),
        ..ModuleSystem::DEFAULT
    },
    names: NameSyntax { methods_need_receiver: true, constructor_name: Some("__init__"), ..NameSyntax::DEFAULT },
    prefilter: PrefilterTokens {
        call_tokens: &["("],
        import_keywords: &["import"],
        loader_names: &["import_module", "__import__", "importorskip", "find_spec"],
        ..PrefilterTokens::DEFAULT
    },
    tests: TestConventions {
        paths: r"(^|/)(tests?/|(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$)",
        decorators: r"^pytest\.(fixture|mark)\b",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::python::PATTERNS,
    ..Language::new("python", Some(guarded!(tree_sitter_python::LANGUAGE)))
};

pub static JUPYTER: Language = Language {
    detection: Detection { aliases: &["notebook"], extensions: &["ipynb"], ..Detection::DEFAULT },
    parsing: Parsing { embedding: Some(Embedding::Notebook(&PYTHON)), ..Parsing::DEFAULT },
    ..Language::new("jupyter", None)
};

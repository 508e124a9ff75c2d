use tree_sitter_language::LanguageFn;

use crate::RepairAction::{Blank, Comment, Identifier, Insert, Overwrite};
use crate::{
    Adapter, BodyStyle, Detection, Ecosystem, Language, LexicalRules, ModuleSystem, NameSyntax, Parsing,
    PrefilterTokens, Quote, Repair, Resolver, TestConventions,
};

/// An unescaped `&` in JSX text. The substitute, `|`, is valid in every other position where `&` is valid.
const AMPERSAND: Repair = Repair::new("(&)", &[Overwrite("|")]);
const RESERVED_EXPORT: Repair = Repair::new(
    r"\bas (null|true|false|void|function|enum|class|in|new|catch|delete|instanceof)\s*[,}]",
    &[Identifier],
);
const AUTO_ACCESSOR: Repair = Repair::new(r#"\b(accessor)[ \t]+[\w$#\["']"#, &[Comment]);
const DEFERRED_IMPORT: Repair = Repair::new(r"\bimport\s+(defer)\s*\*", &[Comment]);
const EXPORT_ATTRIBUTES: Repair =
    Repair::new(r#"\bexport\b[^;"'=]*["'][^"'\n]*["']\s*((?:with|assert)\s*\{[^{}]*\})"#, &[Comment]);
/// A tagged template may contain escape sequences that are invalid in a string.
const RAW_ESCAPE: Repair = Repair::new(r"(\\)[ux]", &[Identifier]);
/// The grammars lex a leading `in` or `instanceof` of an identifier as an operator that continues the previous line.
const OPERATOR_PREFIXED_IDENTIFIER: Repair = Repair::new(r"\n[ \t]*(in|instanceof)(?:[_$\d]|\??:)", &[Identifier]);

const TYPESCRIPT_REPAIRS: &[Repair] = &[
    Repair::new(r"[<,\n]\s*(?:const\s+)?(in\s+out|in|out)\s+[\w$]", &[Blank]),
    Repair::new(r"\bexport\s+(type)\s+\*", &[Blank]),
    Repair::new(
        r#"(?:[\w\])}"']|[^=]>)(?:\s|/\*(?:[^*]|\*+[^*/])*\*+/|//[^\n]*\n)*\n[ \t]*([ \t])<[\w\s]"#,
        &[Overwrite(";")],
    ),
    Repair::new(r"(\\[`$])", &[Blank]),
    // Contextual keywords, which are reserved only before an identifier.
    Repair::new(r"\b(using|unique|abstract|accessor)\s*[-+*/%&|?!:;,.=<>()\]}]", &[Identifier]),
    // `for (using a of b)` becomes `for (const a of b)`.
    Repair::new(r"\(\s*(await\s+)?(using)\s+[\w$]+\s+of\b", &[Blank, Overwrite("const")]),
    Repair::new(r"\babstract\s+(override)\s", &[Comment]),
    Repair::new(r"\b(export)\s+import\s+(?:type\s+)?[\w$]+\s*=\s*require\b", &[Comment]),
    Repair::new(r#"\b(import)(\()["'][^"'\n]*["'](\)\.)\w+<"#, &[Identifier, Overwrite("<"), Overwrite(">&")]),
    Repair::new(r"\n\s*(global)\s*\{", &[Blank]),
    AMPERSAND,
    RESERVED_EXPORT,
    AUTO_ACCESSOR,
    DEFERRED_IMPORT,
    EXPORT_ATTRIBUTES,
    RAW_ESCAPE,
    OPERATOR_PREFIXED_IDENTIFIER,
];

/// The most frequent repairs, restricted to forms that are unambiguous in valid code. Applying them before the first
/// parse avoids a reparse.
const TYPESCRIPT_PREPARSE_REWRITES: &[Repair] = &[
    // Variance of type parameters.
    Repair::new(r"[<,]\s*(in out|in|out) [A-Z_]", &[Blank]).with_literals(&["in ", "out "]),
    // `import("m").T<U>` becomes `______<"m">&T<U>`, which the query files recognize as an import.
    Repair::new(
        r#"\b(import)(\()["'][^"'\n]*["'](\)\.)(?:[A-Z_$]|\w+(?:[.\[]|\s*>)|default\b)"#,
        &[Identifier, Overwrite("<"), Overwrite(">&")],
    ).with_literals(&["import("]),
    // An import type in type arguments, which would parse as two comparisons: `f<typeof import("m")>()`.
    Repair::new(
        r#"(?:typeof |<)(import)(\()\s*["'][^"'\n]*["']\s*(?:(\)\.)\w+\s*[<,|&]|(\))\s*[>,\[|&])"#,
        &[Identifier, Overwrite("<"), Overwrite(">&"), Overwrite(">")],
    ).with_literals(&["import("]),
    // A tagged template's type arguments would also parse as comparisons. Insert `()`, which the query files ignore.
    Repair::new(r"[\w)]<(?:[^<>`=]|=[^`]|<(?:[^<>`=]|=[^`]|<[^<>`]*>)*>)+>()`", &[Insert("()")]).with_literals(&[">`"]),
    // A generic signature that follows a signature without a semicolon.
    Repair::new(
        r"(?:[^=]>|\]|\)(?::| =>) [\w.]+(?: (?:[|&]|is) [\w.]+)*)(?:\s*/\*(?:[^*]|\*+[^*/])*\*+/)?\n[ \t]*([ \t])<(?:\n\s*)?(?:const )?[A-Z]\w*(?:,| extends|>\()",
        &[Overwrite(";")],
    ).with_literals(&["  <", "\t<", "\n <", "\t <"]),
];

const PARSING: Parsing = Parsing {
    lexical_rules: Some(LexicalRules {
        quotes: const {
            &[
                Quote::new_single_line("\""),
                Quote::new_single_line("'"),
                Quote { interpolation_start: Some("${"), ..Quote::new_multiline("`") },
            ]
        },
        regex_after: Some(&[
            "return", "typeof", "case", "in", "of", "void", "delete", "throw", "yield", "await", "else",
        ]),
        bodies: BodyStyle::Braced {
            not_after: &[
                "if", "else", "for", "while", "do", "try", "catch", "finally", "switch", "with", "await", "static",
                "import", "export", "type", "const", "let", "var", "global", "(", ",", ":", ";", "{", "}", "[",
            ],
        },
        ..LexicalRules::C_LIKE
    }),
    ..Parsing::DEFAULT
};

const fn build_ecma_language(name: &'static str, grammar: LanguageFn) -> Language {
    Language {
        adapter: Adapter::Ecma,
        modules: ModuleSystem {
            resolver: Some(Resolver::Ecma),
            ecosystem: Some(Ecosystem::Npm),
            optional_module_prefix: "node:",
            has_default_exports: true,
            declaration_suffixes: &[".d.ts", ".d.mts", ".d.cts"],
            ..ModuleSystem::DEFAULT
        },
        names: NameSyntax { methods_need_receiver: true, constructor_name: Some("constructor"), ..NameSyntax::DEFAULT },
        prefilter: PrefilterTokens {
            call_tokens: &["(", "`", "new"],
            import_keywords: &["import", "require", "from"],
            loader_names: &[
                "createRequire",
                "mock",
                "doMock",
                "unmock",
                "doUnmock",
                "dontMock",
                "deepUnmock",
                "setMock",
                "requireActual",
                "requireMock",
                "importActual",
                "importMock",
                "createMockFromModule",
                "genMockFromModule",
                "unstable_mockModule",
                "unstable_unmockModule",
            ],
            comment_import_tokens: &["<reference", "@import", "import(", "@jsxImportSource"],
            ..PrefilterTokens::DEFAULT
        },
        tests: TestConventions {
            paths: r"(^|/)(__tests__|__mocks__|tests?|e2e|cypress)/|[._-](test|spec)\.\w+$|(^|/)test\.\w+$",
            ..TestConventions::DEFAULT
        },
        patterns: crate::patterns::ecma::PATTERNS,
        ..Language::new(name, Some(grammar))
    }
}

pub static JAVASCRIPT: Language = Language {
    queries: &["ecma", "javascript", "jsx"],
    detection: Detection {
        aliases: &["node", "ecmascript"],
        extensions: &["js", "jsx", "mjs", "cjs"],
        interpreters: &["node", "nodejs", "zx"],
        ..Detection::DEFAULT
    },
    parsing: Parsing {
        // The last two regexes match reserved words used as the name of a JSX attribute, an import or an export.
        repairs: &[
            AMPERSAND,
            RESERVED_EXPORT,
            AUTO_ACCESSOR,
            DEFERRED_IMPORT,
            EXPORT_ATTRIBUTES,
            RAW_ESCAPE,
            OPERATOR_PREFIXED_IDENTIFIER,
            Repair::new(r#"\s(class|for|default|in|if|else|case|switch|with)=["'{]"#, &[Identifier]),
            Repair::new(r"\bas\s+([a-z]+)\s*[,}]|[{,]\s*([a-z]+)\s+as\b", &[Identifier, Identifier]),
        ],
        ..PARSING
    },
    ..build_ecma_language("javascript", tree_sitter_javascript::LANGUAGE)
};

pub static TYPESCRIPT: Language = Language {
    queries: &["ecma", "typescript", "typescript-casts"],
    detection: Detection {
        extensions: &["ts", "mts", "cts"],
        interpreters: &["deno", "bun", "ts-node", "tsx"],
        ..Detection::DEFAULT
    },
    parsing: Parsing { repairs: TYPESCRIPT_REPAIRS, preparse_rewrites: TYPESCRIPT_PREPARSE_REWRITES, ..PARSING },
    ..build_ecma_language("typescript", tree_sitter_typescript::LANGUAGE_TYPESCRIPT)
};

pub static TSX: Language = Language {
    dialect: "tsx",
    queries: &["ecma", "typescript", "jsx"],
    detection: Detection { aliases: &["ts"], extensions: &["tsx"], ..Detection::DEFAULT },
    parsing: Parsing { repairs: TYPESCRIPT_REPAIRS, preparse_rewrites: TYPESCRIPT_PREPARSE_REWRITES, ..PARSING },
    ..build_ecma_language("typescript", tree_sitter_typescript::LANGUAGE_TSX)
};

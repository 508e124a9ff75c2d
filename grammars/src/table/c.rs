use crate::RepairAction::{Blank, Comment, Identifier, Insert, Overwrite};
use crate::{
    Adapter, Detection, Ecosystem, Language, LexicalRules, ModuleSystem, Parsing, PrefilterTokens, Repair,
    TestConventions,
};

/// Repairs for macros and preprocessor conditionals in positions that the grammars reject. Masking them lets the
/// surrounding code parse.
pub(super) const PREPROCESSOR_REPAIRS: &[Repair] = &[
    // A preprocessor conditional within an expression or a statement. All branches are retained.
    Repair::new(r"(?m)^[ \t]*(#[ \t]*(?:if|ifdef|ifndef|elif|else|endif)\b(?:.*\\\n)*.*)", &[Comment]),
    // `API int f()`, `static INLINE int f()`
    Repair::new(
        r"(?m)^[ \t]*(?:(?:static|extern|inline|typedef|virtual|friend|explicit|template[ \t]*<.*>)[ \t]+)*((?:_*[A-Z][A-Z0-9]*_[A-Z0-9_]*[ \t]+)+)[A-Za-z_][\w:]*(?:<.*>)?[ \t*&]+[A-Za-z_]",
        &[Comment],
    ),
    // `int WINAPI f()`, `class API Name {`
    Repair::new(
        r"\b(?:[a-z_]\w*[ \t]*[*&]*[ \t]|[A-Z]{3,} )[ \t]*(_*[A-Z][A-Z0-9]*_[A-Z0-9_]*|[A-Z]*API|CALLBACK|INLINE|__cdecl)[ \t]+[A-Za-z_]\w*[ \t]*[({:]",
        &[Comment],
    ),
    Repair::new(r"(?m)^(_*[A-Z][A-Z0-9_]+) (?:static|extern|inline) ", &[Comment]),
    // `EXPORT(int f(void))`
    Repair::new(r"(?m)^(_*[A-Z][A-Z0-9_]+\()\w+ [\w *]+\([^;{}]*\)(\))\s*[;{]", &[Blank, Blank]),
    // `void (WINAPI *f)()`
    Repair::new(r"\((_*[A-Z][A-Z0-9_]+)[ \t]*\*[ \t]*\w+\)\s*\(", &[Blank]),
    // `void f() NOEXCEPT;`, `int n GUARDED_BY(lock);`, `f(int n UNUSED)`, but not `if (a) FAIL_NOW();`
    Repair::new(
        r"(?m)(?:^[ \t]*(?:~\w+|(?:[a-df-zA-Z_]|e[^l])[\w:<>*& ]* [*&]*[\w:=]+)\(.*\)|\bconst|\boverride|[\w>][ \t*&]+[a-z]\w*(?:\[[^\]\n]*\])?)\s+(_*[A-Z][A-Z0-9]*_[A-Z0-9_]*(?:\([^()\n]*\))?|__THROW)\s*[;{=,):]",
        &[Comment],
    ),
    Repair::new(
        r"\b(__unused|__user|__iomem|__init|__exit|__percpu|__rcu|__maybe_unused|_Nullable|_Nonnull)\s",
        &[Comment],
    ),
    // `BEGIN_DECLS`, alone on its line
    Repair::new(
        r"(?m)(?:[;{}/]|^#.*|^)\n[ \t]*(_*[A-Z][A-Z0-9]*_[A-Z0-9_]*(?:\n[A-Z]+_[A-Z_]+)*)(?:\s*\n[ \t]*[\w#/]|\s*\z)",
        &[Comment],
    ),
    // `DECLARE(x)`, with no semicolon
    Repair::new(
        r"(?m)^[ \t]*_*[A-Z][A-Z0-9]*_[A-Z0-9_]* ?\((?:[^(){};]|\([^(){};]*\))*\)(\s)(?:\s*[\w#}/]|\s*\z)",
        &[Overwrite(";")],
    ),
    // `for_each(item, list) {` becomes a call and a block.
    Repair::new(r"(?m)^[ \t]+\w*(?i:each|iterate)\w*[ \t]*\(.*\)(\s)\s*[{\w]", &[Overwrite(";")]),
    // A type as a macro's argument
    Repair::new(r"(?:\w\(|,)\s*((?:(?:const|struct|union|enum|unsigned|long) )+)\w+[ \t]*(\**)[,)]", &[Comment, Blank]),
    Repair::new(r"\b(?:va_arg|[A-Z][A-Z0-9_]+)\((?:[^;\n]*,)?\s*\w+[ \t]*(\*+)[,)]", &[Blank]),
    Repair::new(
        r"\b(?:va_arg|[A-Z][A-Z0-9_]+)\((?:[^;\n]*,)?\s*(void|bool|char|int|long|float|double|size_t)[,)]",
        &[Identifier],
    ),
    // C++'s `new T*[n]`
    Repair::new(r"\bnew (const )?[\w:<>]+ ?(\**)[\[(]", &[Blank, Blank]),
];

/// `#include_next`, which the grammars parse as an unknown directive.
pub(super) const INCLUDE_NEXT: Repair = Repair::new(r#"include(_next)[ \t]*[<"]"#, &[Blank]);

/// `#import`, likewise. It becomes `#include`.
pub(super) const IMPORT: Repair = Repair::new(r#"#[ \t]*(import)()[ \t]*[<"]"#, &[Overwrite("includ"), Insert("e")]);

pub(super) const TESTS: TestConventions = TestConventions {
    paths: r"(?i)(^|/)(unit_?)?tests?/|(^|/)test[_-][^/]*$|[_.-](unit)?tests?\.\w+$",
    ..TestConventions::DEFAULT
};

pub static C: Language = Language { detection: Detection { extensions: &["c"], ..Detection::DEFAULT }, ..SHARED };

pub(super) const SHARED: Language = Language {
    queries: &["c"],
    adapter: Adapter::C,
    parsing: Parsing {
        repairs: PREPROCESSOR_REPAIRS,
        preparse_rewrites: &[INCLUDE_NEXT, IMPORT],
        lexical_rules: Some(LexicalRules::C_LIKE),
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::C), ..ModuleSystem::DEFAULT },
    prefilter: PrefilterTokens { import_keywords: &["include", "include_next", "import"], ..PrefilterTokens::DEFAULT },
    tests: TESTS,
    patterns: crate::patterns::c::PATTERNS,
    ..Language::new("c", Some(tree_sitter_c::LANGUAGE))
};

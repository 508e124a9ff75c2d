use crate::RepairAction::{Blank, Identifier, Overwrite};
use crate::{Adapter, Detection, Ecosystem, Language, ModuleSystem, Parsing, Repair, TestConventions};

pub static BASH: Language = Language {
    queries: &["bash"],
    adapter: Adapter::Bash,
    detection: Detection {
        aliases: &["shell"],
        extensions: &["sh", "bash", "ksh", "bats"],
        file_names: &[
            ".bashrc",
            ".bash_profile",
            ".bash_aliases",
            ".bash_logout",
            ".profile",
            ".envrc",
            "pkgbuild",
            "apkbuild",
        ],
        interpreters: &["bash", "sh", "dash", "ash", "ksh"],
        ..Detection::DEFAULT
    },
    parsing: Parsing {
        repairs: &[
            // A literal `$` that does not start an expansion.
            Repair::new(r"(\$)[\s;|)/]", &[Identifier]),
            Repair::new(r"<(>)", &[Blank]),
            Repair::new(r"[ \t](\\[()])\s", &[Blank]),
            Repair::new(r";;(&)\s*esac|;(&)\s*esac", &[Blank, Overwrite(";")]),
            Repair::new(r"\bfor \w+( )do\b", &[Overwrite(";")]),
            // A regex with quoted parts.
            Repair::new(r"=~ +([^\n`$\]]+) \]\]", &[Identifier]),
            // An extended glob.
            Repair::new(r"([@!?*+]\((?:[^\s()]|\([^\s()]*\))*\))", &[Identifier]),
            Repair::new(r"\$\(\( *(\d+#)\$", &[Identifier]),
        ],
        preparse_rewrites: &[
            // For these non-ASCII characters, the scanner reads past the end of a lookup table and may crash the process.
            Repair::new(r"\{\d*(?:\.\.\d*)?([\xC4-\xF4][\x80-\xBF]+)", &[Identifier]),
            // The grammar has no negated brace group.
            Repair::new(r"(?m)(?:^|[;&|({)]|\b(?:if|elif|while|until|then|else|do))[ \t]*(!)[ \t]+\{\s", &[Blank]),
            // A line that starts with `\name` would continue the previous command.
            Repair::new(r"\n(\\)\w", &[Identifier]),
            // The command substitution in `${path#$(pwd)}` would parse as text. Convert the operator to a default-value
            // operator, whose operand parses as code.
            Repair::new(r"\$\{\w+(?:(##|%%)|([#%]))[\w/.*-]*\$\(", &[Overwrite(":-"), Overwrite("-")]),
        ],
        ..Parsing::DEFAULT
    },
    modules: ModuleSystem { ecosystem: Some(Ecosystem::Path), ..ModuleSystem::DEFAULT },
    tests: TestConventions {
        paths: r"(^|/)(tests?/|(test[_-][^/]*|[^/]*[_-]test)\.(ba)?sh$)|\.bats$",
        ..TestConventions::DEFAULT
    },
    patterns: crate::patterns::bash::PATTERNS,
    ..Language::new("bash", Some(tree_sitter_bash::LANGUAGE))
};

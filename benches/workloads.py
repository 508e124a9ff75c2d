"""Equivalent searches, expressed as ast-find queries and as ast-grep rules."""

from dataclasses import dataclass

Rule = dict[str, object]


def build_kind_rule(*names: str) -> Rule:
    return {"any": [{"kind": name} for name in names]}


def build_child_rule(kind: str, field: str, rule: Rule) -> Rule:
    return {"kind": kind, "has": {"field": field, **rule}}


@dataclass(frozen=True)
class Language:
    name: str
    rare_name: str
    common_name: str
    pattern: str
    # Maps each call node kind to the field that contains the callee.
    callee_fields: dict[str, str]
    # Maps each qualified-name node kind to the field that contains the last segment.
    qualified_name_fields: dict[str, str]
    imports: Rule

    def build_call_rule(self, name: str) -> Rule:
        name_rule: Rule = {"regex": f"^{name}$"}
        callee: Rule = {
            "any": [
                name_rule,
                *(build_child_rule(kind, field, name_rule) for kind, field in self.qualified_name_fields.items()),
            ]
        }
        return {"any": [build_child_rule(kind, field, callee) for kind, field in self.callee_fields.items()]}


ECMA_CALLS = {"call_expression": "function", "new_expression": "constructor"}
ECMA_PATHS = {"member_expression": "property"}
ECMA_IMPORTS: Rule = {
    "any": [
        {"kind": "import_statement"},
        build_child_rule("export_statement", "source", {"kind": "string"}),
        build_child_rule("call_expression", "function", {"regex": "^(require|import)$"}),
    ]
}

LANGUAGES = [
    Language(
        "python",
        "urlsplit",
        "append",
        "$X.append($$$)",
        {"call": "function"},
        {"attribute": "attribute"},
        build_kind_rule("import_statement", "import_from_statement", "future_import_statement"),
    ),
    Language("javascript", "setTimeout", "push", "$X.push($$$)", ECMA_CALLS, ECMA_PATHS, ECMA_IMPORTS),
    Language("typescript", "clearTimeout", "map", "$X.push($$$)", ECMA_CALLS, ECMA_PATHS, ECMA_IMPORTS),
    Language(
        "go",
        "Getpid",
        "Errorf",
        "defer $X.Close()",
        {"call_expression": "function"},
        {"selector_expression": "field"},
        build_kind_rule("import_spec"),
    ),
    Language(
        "java",
        "nanoTime",
        "get",
        "$X.append($$$)",
        {"method_invocation": "name", "object_creation_expression": "type"},
        {},
        build_kind_rule("import_declaration"),
    ),
    Language(
        "rust",
        "set_nonblocking",
        "unwrap",
        "$X.unwrap()",
        {"call_expression": "function", "macro_invocation": "macro"},
        {"field_expression": "field", "scoped_identifier": "name"},
        build_kind_rule("use_declaration", "extern_crate_declaration"),
    ),
]


# For each language, a symbol of the corpus whose method name is common.
COMMON_SYMBOLS = {
    "python": "QuerySet.filter",
    "javascript": "Vector3.set",
    "typescript": "Subscriber.next",
    "go": "Conn.Close",
    "java": "java.util.Map.get",
    "rust": "Vec::len",
}


@dataclass(frozen=True)
class Workload:
    title: str
    query: str
    rule: Rule
    # Minimum target speedups over ast-grep: (first search, repeated search).
    targets: tuple[float, float]
    grep_word: str | None = None


def create_workloads(language: Language) -> list[Workload]:
    def create_call_workload(title: str, name: str, targets: tuple[float, float]) -> Workload:
        return Workload(title, f'call(callee="{name}")', language.build_call_rule(name), targets, name)

    def create_pattern_workload(title: str, code: str, targets: tuple[float, float]) -> Workload:
        return Workload(title, f'pattern("{code}")', {"pattern": code}, targets)

    return [
        create_call_workload("calls of a rare name", language.rare_name, (12, 40)),
        create_call_workload("calls of a common name", language.common_name, (6, 35)),
        Workload("`import()`", "import()", language.imports, (8, 25)),
        Workload("`call()`", "call()", build_kind_rule(*language.callee_fields), (1.3, 12)),
        create_pattern_workload("pattern with a common name", language.pattern, (6, 25)),
        create_pattern_workload(
            "call pattern with no literal", "$F($A, $B)" if language.name != "go" else "$A = $F($B, $C)", (1.3, 8)
        ),
    ]

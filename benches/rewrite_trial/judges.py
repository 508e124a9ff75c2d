"""Each judge maps sources to canonical forms that ignore redundant parentheses, or to None for invalid code."""

import ast
import json
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

DIRECTORY = Path(__file__).parent
Forms = list[str | None]

C_PRELUDE = """long a, b, c, i, w, *p, f(long), g(long, long), id(), h(const char *, long);
struct S { long m; } s, *q;
"""
BASH_PRELUDE = """say() { printf '[%s]' "$@"; echo; }
fail() { say fail "$@"; return 1; }
id() { say id "$@"; }
run() { say run; "$@"; }
tag() { local line; while read -r line; do echo "tag $line"; done; }
x='u v'
"""


def run_program(command: list[str], stdin: str, directory: str | None = None) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "RUSTC_BOOTSTRAP": "1", "LC_ALL": "C.UTF-8"}
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, check=False, cwd=directory, env=environment
    )


def read_output(command: list[str], stdin: str, directory: str | None = None) -> str:
    result = run_program(command, stdin, directory)
    if result.returncode != 0:
        raise RuntimeError(f"{command[0]} exited with status {result.returncode}: {result.stderr[:2000]}")
    return result.stdout


class BooleanFlattener(ast.NodeTransformer):
    """Gives `(a or b) or c` the tree of `a or b or c`."""

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.BoolOp:
        self.generic_visit(node)
        first = node.values[0]
        if isinstance(first, ast.BoolOp) and type(first.op) is type(node.op):
            node.values[:1] = first.values
        return node


def judge_python(sources: list[str]) -> Forms:
    def dump_tree(source: str) -> str | None:
        try:
            return ast.dump(BooleanFlattener().visit(ast.parse(source)))
        except SyntaxError:
            return None

    with warnings.catch_warnings(action="ignore"):
        return [dump_tree(source) for source in sources]


def create_json_judge(*command: str) -> Callable[[list[str]], Forms]:
    return lambda sources: list(json.loads(read_output(list(command), json.dumps(sources))))


def judge_java(sources: list[str]) -> Forms:
    output = read_output(["java", str(DIRECTORY / "DumpTree.java")], "\0".join(sources))
    return [line or None for line in output.splitlines()]


def find_error_indexes(sources: list[str], first_line: int, error_lines: list[int]) -> set[int]:
    """Maps the `error_lines` of the concatenated `sources`, which start at `first_line`, to indexes of sources."""
    index_by_line = [index for index, source in enumerate(sources) for _ in range(source.count("\n"))]
    return {index_by_line[min(line - first_line, len(index_by_line) - 1)] for line in error_lines}


def format_rust_tree(dump: str) -> str:
    """Keeps the lines of a `-Zunpretty=ast-tree` dump that determine the tree in preorder."""

    def decode_string(literal: re.Match[str]) -> str:
        contents = json.loads(re.sub(r"\\(.)", lambda escape: "'" if escape[1] == "'" else escape[0], literal[2]))
        return "string " + json.dumps(json.loads(f'"{contents}"') if literal[1] == "Str" else contents)

    dump = re.sub(r'kind: (Str|StrRaw\([\s\d,]*\)),\s*symbol: (".*"),', decode_string, dump)
    ignored = re.compile(r"Expr \{|kind: Paren\(|[)}],?$|id: |\w*span: |tokens: |attrs: \[\]|.*<anon>")
    return "".join(line for line in map(str.strip, dump.splitlines()) if not ignored.match(line))


def judge_rust(sources: list[str]) -> Forms:
    # A syntax error in a macro's argument does not affect the other invocations.
    command = ["rustc", "--edition=2021", "--crate-type=lib", "--error-format=short", "-Awarnings", "-"]
    invocations = "".join(f"item! {{ {source[:-1]} }}\n" for source in sources)
    errors = run_program(
        [*command, "-Zunpretty=expanded"], "macro_rules! item { ($i:item) => {} }\n" + invocations
    ).stderr
    invalid = find_error_indexes(
        sources, 2, [int(line) for line in re.findall(r"^<anon>:(\d+):\d+: error", errors, re.MULTILINE)]
    )
    # A few errors are reported only outside a macro.
    while True:
        valid_indexes = [index for index in range(len(sources)) if index not in invalid]
        valid_sources = [sources[index] for index in valid_indexes]
        result = run_program([*command, "-Zunpretty=ast-tree"], "".join(valid_sources))
        error_lines = [int(line) for line in re.findall(r"^<anon>:(\d+):\d+: error", result.stderr, re.MULTILINE)]
        if not error_lines:
            break
        invalid |= {valid_indexes[index] for index in find_error_indexes(valid_sources, 1, error_lines)}
    items = iter(result.stdout.split("\n        Item {\n")[1:])
    forms = [None if index in invalid else next(items) for index in range(len(sources))]
    return [form and format_rust_tree(form.split("\n        },\n")[0]) for form in forms]


def judge_c(sources: list[str]) -> Forms:
    # An unterminated comment would extend over the following sources.
    sources = [source.replace("main_", f"main_{index}").replace("/*", "@") for index, source in enumerate(sources)]
    command = ["gcc", "-w", "-xc", "-fsyntax-only", "-fno-diagnostics-show-caret", "-"]
    errors = run_program(command, C_PRELUDE + "".join(sources)).stderr
    error_lines = [int(line) for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.MULTILINE)]
    invalid = find_error_indexes(sources, C_PRELUDE.count("\n") + 1, error_lines)
    valid_sources = "".join(source for index, source in enumerate(sources) if index not in invalid)
    dump = read_output([*command, "-fdump-tree-original=stdout"], C_PRELUDE + valid_sources)
    bodies = dict(re.findall(r";; Function main_(\d+) .*\n((?:(?!;; Function).*\n)*)", dump))
    return [
        None if index in invalid else re.sub(r"D\.\d+", "D", bodies[str(index)]).strip()
        for index in range(len(sources))
    ]


def judge_bash(sources: list[str]) -> Forms:
    """Runs each script, which calls only the prelude's functions, and returns its output and exit status."""
    loop = """while IFS= read -r -d '' code; do
        (eval "main() { $code}" && { main; echo "status $?"; }) 2>stderr </dev/null || printf invalid
        [ -s stderr ] && tag <stderr
        printf '\\0'
    done"""
    with tempfile.TemporaryDirectory() as directory:
        output = read_output(
            ["bash", "-c", BASH_PRELUDE + loop], "".join(f"{source}\0" for source in sources), directory
        )
    return [None if "invalid" in form else form for form in output.split("\0")[:-1]]


JUDGES: dict[str, Callable[[list[str]], Forms]] = {
    "python": judge_python,
    "javascript": create_json_judge("node", str(DIRECTORY / "dump_tree.mjs"), "js"),
    "tsx": create_json_judge("node", str(DIRECTORY / "dump_tree.mjs"), "tsx"),
    "go": create_json_judge("go", "run", str(DIRECTORY / "dump_tree.go")),
    "java": judge_java,
    "rust": judge_rust,
    "c": judge_c,
    "bash": judge_bash,
}

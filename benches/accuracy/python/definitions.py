"""Resolves the definition of each call with ty's language server."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..lsp import LanguageClient, Location, create_row
from ..oracle import Row

Function = ast.FunctionDef | ast.AsyncFunctionDef
NamedExpression = ast.Name | ast.Attribute
CONSTRUCTORS = ("__init__", "__new__")
IMPLICIT_METHODS = (*CONSTRUCTORS, "__call__")
MAX_ALIAS_DEPTH = 8


def walk_scope(scope: ast.AST) -> Iterator[ast.AST]:
    """Yields the nodes of `scope`, without entering nested scopes."""
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, Function | ast.ClassDef | ast.Lambda | ast.comprehension):
            yield from walk_scope(node)


def index_scope(scope: ast.AST, accepted_lines: dict[int, list[int]]) -> dict[str, list[int]]:
    """Returns the lines that define each name in `scope`.

    Adds the line of each definition to `accepted_lines`, mapped to all the lines that are equivalent to it.
    """
    lines: dict[str, list[int]] = defaultdict(list)
    for node in walk_scope(scope):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                members = index_scope(node, accepted_lines)
                lines[node.name] += [node.lineno, *(line for name in CONSTRUCTORS for line in members[name])]
                accepted_lines[node.lineno] = lines[node.name]
            case ast.Name(ctx=ast.Store()) if not isinstance(scope, Function):
                lines[node.id].append(node.lineno)
                accepted_lines[node.lineno] = lines[node.id]
            case ast.Attribute(ctx=ast.Store()):
                accepted_lines[node.lineno] = [node.lineno]
    return lines


class Module:
    def __init__(self, root: Path, path: str) -> None:
        self.path = path
        self.text = (root / path).read_text("utf-8-sig")
        self.lines = self.text.split("\n")
        self.accepted_lines: dict[int, list[int]] = {}
        self.callees: list[NamedExpression] = []
        self.parameters: set[Location] = set()
        # These two are keyed by line.
        self.implicit_methods: dict[int, str] = {}
        self.aliases: dict[int, NamedExpression] = {}
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(self.text)
        index_scope(tree, self.accepted_lines)
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and isinstance(node.func, NamedExpression):
                self.callees.append(node.func)
            elif isinstance(node, ast.arg):
                self.parameters.add(self.get_location(node.lineno, node.col_offset))
            elif isinstance(node, Function) and node.name in IMPLICIT_METHODS:
                self.implicit_methods[node.lineno] = node.name
            elif isinstance(node, ast.Assign) and isinstance(node.value, NamedExpression):
                self.aliases[node.lineno] = node.value

    def get_location(self, line: int, byte_offset: int) -> Location:
        return Location(self.path, line, len(self.lines[line - 1].encode()[:byte_offset].decode()) + 1)

    def get_last_name(self, node: NamedExpression) -> tuple[Location, str]:
        name = node.id if isinstance(node, ast.Name) else node.attr
        return self.get_location(node.end_lineno or 0, (node.end_col_offset or 0) - len(name.encode())), name


def resolve_name(
    client: LanguageClient, modules: dict[str, Module], location: Location, name: str, depth: int = 0
) -> list[tuple[str, int]] | None:
    """Returns the definitions in the project, `[]` if the name is external, or None if it is not graded."""
    targets = client.find_definitions(location)
    definitions = []
    for target in targets:
        module = modules.get(target.path)
        # For `cls()` or `callback()`, ty adds the constructor or `__call__`, which does not define the name.
        if not module or target in module.parameters or module.implicit_methods.get(target.line, name) != name:
            continue
        definitions += [(target.path, line) for line in module.accepted_lines.get(target.line, [])]
        if definitions and target.line in module.aliases and depth < MAX_ALIAS_DEPTH:
            aliased_name = module.get_last_name(module.aliases[target.line])
            definitions += resolve_name(client, modules, *aliased_name, depth + 1) or []
    is_external = targets and all(target.is_external for target in targets)
    return definitions if definitions or is_external else None


def extract_rows(build_directory: Path, root: Path, paths: list[str]) -> Iterator[Row]:
    modules = {}
    for path in paths:
        with suppress(SyntaxError, ValueError, RecursionError):
            modules[path] = Module(root, path)
    # This virtual environment contains no libraries, so the rows do not depend on what is installed.
    venv = build_directory / "venv"
    environment = {"PATH": str(venv / "bin"), "VIRTUAL_ENV": str(venv), "PYTHONPATH": ""}
    with LanguageClient([venv / "bin/ty", "server"], root, environment, {}) as client:
        for path, module in modules.items():
            client.open_document(path, "python", module.text)
            for callee in module.callees:
                location, name = module.get_last_name(callee)
                if (definitions := resolve_name(client, modules, location, name)) is not None:
                    yield create_row(location, name, definitions, isinstance(callee, ast.Attribute))
            client.close_document(path)

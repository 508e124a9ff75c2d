"""Extracts the calls, imports and definitions that Python's `ast` finds."""

import ast
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from ..oracle import Row


def extract_facts(node: ast.AST) -> Iterator[tuple[str, str, int | None]]:
    """Yields the kind, name and line of each fact of `node`, excluding its children."""
    match node:
        case ast.Call(func=ast.Name() as callee):
            yield "call", callee.id, callee.lineno
        case ast.Call(func=ast.Attribute() as callee):
            yield "call", callee.attr, callee.end_lineno
        case ast.Call():
            yield "ungraded", "call", node.end_lineno
        case ast.Import():
            for alias in node.names:
                yield "import", alias.name, alias.lineno
        case ast.ImportFrom():
            yield "import", "." * node.level + (node.module or ""), node.lineno
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield "def", node.name, node.lineno
    if sys.version_info >= (3, 12) and isinstance(node, ast.TypeAlias):
        yield "def", node.name.id, node.name.lineno


def extract_rows(_build_directory: Path, root: Path, paths: list[str]) -> Iterator[Row]:
    for path in paths:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse((root / path).read_bytes())
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            yield {"path": path, "kind": "skip"}
            continue
        for node in ast.walk(tree):
            for kind, name, line in extract_facts(node):
                yield {"path": path, "kind": kind, "name": name, "line": line}

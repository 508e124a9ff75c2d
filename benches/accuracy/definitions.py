"""Grades `capture.definition` of `call()` against the rows of a language's type checker.

A row is a call that the checker resolves. It has the `path`, `line`, `col` and `name` of the callee's last identifier,
a `form` (`member` after `.` or `::`, otherwise `plain`), and the accepted `definitions`, each a `[path, line]`. They
are empty if the callee is external.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .oracle import Row, list_source_files
from .registry import DEFINITION_ORACLES
from .scoring import Score, normalize_name, search_matches

FIELDS = ("path", "start_line", "start_col", "end_line", "end_col", "capture.callee", "capture.definition")
MANIFEST_GLOBS = ("[tj]sconfig*.json", "package.json", "go.mod", "pyproject.toml", "Cargo.toml")
IMPORTABLE_LANGUAGES = {"typescript": "javascript", "javascript": "typescript"}


class Call(NamedTuple):
    """A match of ast-find. `start` and `end` are a line and a column, and `definition` is `PATH:LINE`."""

    start: tuple[int, int]
    end: tuple[int, int]
    definition: str | None


# Keyed by path and callee.
CallIndex = dict[tuple[str, str], list[Call]]


def list_dependencies(language: str, root: Path) -> list[str]:
    """Returns the files that affect the rows, other than the source files of `language`."""
    manifests = (str(path.relative_to(root)) for glob in MANIFEST_GLOBS for path in root.rglob(glob) if path.is_file())
    return [*manifests, *list_source_files(IMPORTABLE_LANGUAGES.get(language, language), root)]


def search_calls(binary: Path, language: str, root: Path) -> CallIndex:
    calls = defaultdict(list)
    for record in search_matches(binary, "call()", language, root, FIELDS):
        capture = record.get("capture") or {}
        if callee := capture.get("callee"):
            start, end = (record["start_line"], record["start_col"]), (record["end_line"], record["end_col"])
            definition = os.path.normpath(capture["definition"]) if capture.get("definition") else None
            calls[os.path.normpath(record["path"]), normalize_name(callee)].append(Call(start, end, definition))
    return calls


def score_definitions(rows: Iterable[Row], calls: CallIndex) -> Score:
    correct_count = reported_count = expected_count = 0
    errors: dict[str, list[str]] = {"missing": [], "wrong": []}
    # An oracle may print a call twice, and in any order.
    unique_rows = {(row["path"], row["line"], row["col"]): row for row in rows}
    for (path, line, col), row in sorted(unique_rows.items()):
        # The innermost call distinguishes the two calls of `f(f())` and of `a.f().f()`.
        candidates = calls.get((path, normalize_name(row["name"])), [])
        call = min((it for it in candidates if it.start <= (line, col) < it.end), key=lambda it: it.end, default=None)
        actual = call.definition if call else None
        expected = sorted({f"{target_path}:{target_line}" for target_path, target_line in row["definitions"]})
        reported_count += actual is not None
        expected_count += bool(expected)
        if actual in expected:
            correct_count += 1
        elif actual or expected:
            errors["wrong" if actual else "missing"].append(
                f"{path}:{line} {row['form']} {row['name']!r}: expected {' or '.join(expected[:3]) or 'external'},"
                f" got {actual or ('no definition' if call else 'no match')}"
            )
    return Score(correct_count, reported_count, expected_count, errors)


def grade_definitions(binary: Path, language: str, root: Path) -> Score:
    paths = list_source_files(language, root)
    rows = DEFINITION_ORACLES[language].load_rows(root, paths, list_dependencies(language, root)) if paths else []
    if not any(row["definitions"] for row in rows):
        raise SystemExit(f"the {language} oracle resolved no call to a definition in {root}")
    return score_definitions(rows, search_calls(binary, language, root))

"""Grades the matches of `call()`, `import()` and `def()` against the rows of a language's parser.

A row has a `path` and one of these values of `kind`:

- `call`, `import`, `def`: an expected match, with its `name` and `line`.
- `ungraded`: allows one extra match around `line`, of the kind in `name`.
- `opaque`: allows any matches from `line` to `end_line`.
- `skip`: the parser rejects the file.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from .oracle import Row, list_source_files
from .registry import FACT_ORACLES
from .scoring import Score, normalize_name, search_matches

NAME_CAPTURES = {"call": "callee", "import": "module", "def": "name"}
UNGRADED_FORMS = {
    "def": {"const", "variable", "field", "module", "macro"},
    "import": {"runtime", "resolve", "mock", "comment"},
}


class Fact(NamedTuple):
    """A match of ast-find, or a row of an oracle, whose `start_line` equals its `end_line`."""

    path: str
    start_line: int
    end_line: int
    name: str

    def __str__(self) -> str:
        return f"{self.path}:{self.start_line} {self.name[:80]!r}"


def search_facts(binary: Path, kind: str, language: str, root: Path) -> Iterator[Fact]:
    for record in search_matches(binary, f"{kind}()", language, root, ["path", "start_line", "end_line", "capture"]):
        capture = record.get("capture") or {}
        name = capture.get(NAME_CAPTURES[kind])
        if name and capture.get("form") not in UNGRADED_FORMS.get(kind, ()):
            yield Fact(os.path.normpath(record["path"]), record["start_line"], record["end_line"], normalize_name(name))


def pair_facts(expected: Iterable[Fact], actual: Iterable[Fact], by_name: bool) -> tuple[list[Fact], list[Fact]]:
    """Pairs facts one-to-one, and returns the unpaired facts of `expected` and of `actual`.

    Assigning each match, in order of `end_line`, the first unpaired row in its span gives a maximum matching.
    """
    unpaired_rows: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for row in sorted(expected):
        unpaired_rows[row.path, row.name if by_name else ""].append(row)
    unpaired_matches = []
    for match in sorted(actual, key=lambda fact: (fact.end_line, -fact.start_line)):
        candidates = unpaired_rows[match.path, match.name if by_name else ""]
        index = bisect_left(candidates, match.start_line, key=lambda fact: fact.start_line)
        if index < len(candidates) and candidates[index].start_line <= match.end_line:
            del candidates[index]
        else:
            unpaired_matches.append(match)
    return sorted(row for rows in unpaired_rows.values() for row in rows), sorted(unpaired_matches)


def score_facts(rows: Iterable[Row], kind: str, matches: Iterable[Fact]) -> Score:
    expected, ungraded, skipped_paths = [], [], set()
    opaque_ranges = defaultdict(list)
    for row in rows:
        # A fact without a name, such as Go's `import ""`, is not graded on either side.
        if row["kind"] == kind and row.get("name"):
            expected.append(Fact(row["path"], row["line"], row["line"], normalize_name(row["name"])))
        elif row["kind"] == "ungraded" and row["name"] == kind:
            ungraded.append(Fact(row["path"], row["line"], row["line"], ""))
        elif row["kind"] == "opaque":
            opaque_ranges[row["path"]].append((row["line"], row["end_line"]))
        elif row["kind"] == "skip":
            skipped_paths.add(row["path"])

    def is_opaque(match: Fact) -> bool:
        return any(start <= match.start_line and match.end_line <= end for start, end in opaque_ranges[match.path])

    missing, unpaired = pair_facts(expected, (it for it in matches if it.path not in skipped_paths), by_name=True)
    _, extra = pair_facts(ungraded, (it for it in unpaired if not is_opaque(it)), by_name=False)
    correct_count = len(expected) - len(missing)
    errors = {"missing": list(map(str, missing)), "extra": list(map(str, extra))}
    return Score(correct_count, correct_count + len(extra), len(expected), errors)


def grade_facts(binary: Path, language: str, root: Path) -> dict[str, Score]:
    """Returns the score of each kind in `NAME_CAPTURES`."""
    rows = FACT_ORACLES[language].load_rows(root, list_source_files(language, root))
    if not any(row["kind"] in NAME_CAPTURES for row in rows):
        raise SystemExit(f"the {language} oracle found no calls, imports or definitions in {root}")
    return {kind: score_facts(rows, kind, search_facts(binary, kind, language, root)) for kind in NAME_CAPTURES}

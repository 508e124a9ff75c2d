"""Runs ast-find, and computes and prints precision and recall, for both kinds of grading."""

import json
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .oracle import Row, run_command


def search_matches(binary: Path, query: str, language: str, root: Path, fields: Sequence[str]) -> Iterator[Row]:
    argv = [str(binary), query, "--lang", language, "--no-cache", "--fields", ",".join(["type", *fields])]
    # ast-find exits with status 1 when nothing matches.
    records = map(json.loads, run_command(argv, root, statuses=(0, 1)).splitlines())
    return (record for record in records if record["type"] == "match")


def normalize_name(name: str) -> str:
    """Returns `name` in NFKC, as Python's parser does for identifiers."""
    return unicodedata.normalize("NFKC", name)


def format_percentage(ratio: float) -> str:
    """Rounds to two decimal places, but never up to 100%."""
    return "100%" if ratio == 1 else f"{min(ratio, 0.9999):.2%}"


@dataclass(frozen=True)
class Score:
    correct_count: int
    reported_count: int
    expected_count: int
    # A description of each error, keyed by the kind of error.
    errors: dict[str, list[str]]

    @property
    def precision(self) -> float:
        return self.correct_count / self.reported_count if self.reported_count else 1.0

    @property
    def recall(self) -> float:
        return self.correct_count / self.expected_count if self.expected_count else 1.0

    def print_summary(self, title: str, sample_count: int) -> None:
        """Prints the counts, and at most `sample_count` evenly spaced errors of each kind, to stderr."""
        print(
            f"{title}: precision {format_percentage(self.precision)}, recall {format_percentage(self.recall)}"
            f" ({self.correct_count} correct, {self.reported_count} reported, {self.expected_count} expected)",
            file=sys.stderr,
        )
        for kind, errors in self.errors.items():
            count = min(sample_count, len(errors))
            for index in range(count):
                print(f"  {kind} {errors[index * len(errors) // count]}", file=sys.stderr)

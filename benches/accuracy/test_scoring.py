"""Checks that the graders count each kind of error."""

import unittest

from .definitions import Call, score_definitions
from .facts import Fact, score_facts
from .oracle import Row
from .scoring import Score, format_percentage


def get_counts(score: Score) -> tuple[int, int, int]:
    return score.correct_count, score.reported_count, score.expected_count


def create_fact_row(kind: str, name: str, line: int) -> Row:
    return {"path": "a", "kind": kind, "name": name, "line": line}


def create_call_row(col: int, *definition_lines: int) -> Row:
    definitions = [["a", line] for line in definition_lines]
    return {"path": "a", "line": 1, "col": col, "name": "f", "form": "plain", "definitions": definitions}


class ScoringTest(unittest.TestCase):
    def test_counts_missing_and_duplicate_facts(self) -> None:
        rows = [create_fact_row("call", "f", 1), create_fact_row("call", "g", 2), create_fact_row("def", "f", 1)]
        score = score_facts(rows, "call", [Fact("a", 1, 1, "f"), Fact("a", 1, 1, "f"), Fact("a", 3, 3, "g")])
        self.assertEqual(get_counts(score), (1, 3, 2))
        self.assertEqual(score.errors, {"missing": ["a:2 'g'"], "extra": ["a:1 'f'", "a:3 'g'"]})

    def test_pairs_nested_facts(self) -> None:
        rows = [create_fact_row("call", "f", 1), create_fact_row("call", "f", 2)]
        score = score_facts(rows, "call", [Fact("a", 1, 2, "f"), Fact("a", 1, 1, "f")])
        self.assertEqual(get_counts(score), (2, 2, 2))

    def test_allows_only_the_ungraded_facts(self) -> None:
        rows: list[Row] = [
            create_fact_row("ungraded", "call", 1),
            {"path": "a", "kind": "opaque", "line": 5, "end_line": 6},
            {"path": "b", "kind": "skip"},
            {"path": "c", "kind": "call", "line": 1},
        ]
        matches = [*(Fact("a", line, line, "f") for line in (1, 1, 5, 6, 7)), Fact("b", 1, 1, "f")]
        self.assertEqual(score_facts(rows, "call", matches).errors, {"missing": [], "extra": ["a:1 'f'", "a:7 'f'"]})

    def test_grades_the_innermost_call(self) -> None:
        calls = {("a", "f"): [Call((1, 1), (1, 7), "a:10"), Call((1, 3), (1, 6), "a:20")]}
        score = score_definitions([create_call_row(1, 9, 10), create_call_row(3, 20)], calls)
        self.assertEqual(get_counts(score), (2, 2, 2))

    def test_counts_wrong_and_missing_definitions(self) -> None:
        definitions = {1: "a:11", 2: "a:10", 3: None, 4: None}
        calls = {("a", "f"): [Call((1, col), (1, col + 1), definition) for col, definition in definitions.items()]}
        rows = [create_call_row(1, 10), create_call_row(2), create_call_row(3, 10), create_call_row(4)]
        score = score_definitions([*rows, create_call_row(5, 10)], calls)
        self.assertEqual(get_counts(score), (0, 2, 3))
        self.assertEqual({kind: len(errors) for kind, errors in score.errors.items()}, {"missing": 2, "wrong": 2})

    def test_never_rounds_up_to_100_percent(self) -> None:
        self.assertEqual(list(map(format_percentage, (1, 0.999999, 0.92556))), ["100%", "99.99%", "92.56%"])

#!/usr/bin/env python3
"""Runs each pattern of patterns.txt through ast-find and ast-grep, and prints the matches unique to either tool."""

import argparse
import json
import os
import subprocess
from pathlib import Path

BENCH_DIRECTORY = Path(__file__).resolve().parent
MatchLocation = tuple[str, int]


def read_output_lines(argv: list[str], directory: Path) -> list[str]:
    return subprocess.run(argv, cwd=directory, capture_output=True, text=True, check=False).stdout.split("\n")[:-1]


def print_examples(label: str, locations: set[MatchLocation], directory: Path, max_count: int) -> None:
    for path, start in sorted(locations)[:: max(1, len(locations) // max_count)][:max_count]:
        print(f"    {label} {path}: {(directory / path).read_bytes()[start : start + 90].decode(errors='replace')!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("corpus", type=Path, help="corpus directory, as printed by corpus.sh")
    parser.add_argument("--match", default="", help="run only the lines of patterns.txt that contain this text")
    parser.add_argument("--show", type=int, default=2, help="number of examples to print per difference")
    args = parser.parse_args()
    for line in (BENCH_DIRECTORY / "patterns.txt").read_text().splitlines():
        if args.match not in line:
            continue
        language, code = line.split(" ", 1)
        directory = args.corpus / language
        ast_find_lines = read_output_lines(
            [str(args.binary.resolve()), "-p", code, "--lang", language, "--fields=path,start_byte"], directory
        )
        ast_grep_lines = read_output_lines(
            ["ast-grep", "run", "--pattern", code, "--lang", language, "--json=stream"], directory
        )
        actual = {
            (os.path.normpath(record["path"]), record["start_byte"]) for record in map(json.loads, ast_find_lines)
        }
        expected = {
            (record["file"], record["range"]["byteOffset"]["start"]) for record in map(json.loads, ast_grep_lines)
        }
        print(
            f"{line}: {len(actual & expected)} both, {len(actual - expected)} only ast-find, "
            f"{len(expected - actual)} only ast-grep",
            flush=True,
        )
        print_examples("ast-find", actual - expected, directory, args.show)
        print_examples("ast-grep", expected - actual, directory, args.show)


if __name__ == "__main__":
    main()

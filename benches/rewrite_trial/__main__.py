"""Usage, from `benches`: python3 -m rewrite_trial BINARY [--seed N] [--count N] [LANGUAGE...]

Needs node with the `typescript` package in NODE_PATH, go, java, rustc, gcc and bash. Exits with status 1 if a rewrite
is wrong, or if 5% of the rewrites that have a right result are refused.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from .cases import Case, CaseGenerator
from .judges import JUDGES
from .syntax import LANGUAGES

MAX_REFUSED_RATIO = 0.05


def generate_valid_cases(name: str, seed: int, count: int) -> list[Case]:
    """Returns `count` distinct cases whose source the judge accepts."""
    generator = CaseGenerator(LANGUAGES[name], seed)
    cases: dict[Case, None] = {}
    while len(cases) < count:
        candidates = [generator.generate_case() for _ in range(max(200, (count - len(cases)) * 5 // 4))]
        forms = JUDGES[name]([case.source for case in candidates])
        cases.update((case, None) for case, form in zip(candidates, forms, strict=True) if form is not None)
    return list(cases)[:count]


def rewrite_cases(binary: str, extension: str, cases: list[Case]) -> tuple[list[str], dict[int, str]]:
    """Returns the resulting text of each case, and the message for each index that was refused."""
    paths_by_rule: dict[tuple[str, str], list[str]] = defaultdict(list)
    refusals = {}
    with tempfile.TemporaryDirectory() as directory:
        for index, case in enumerate(cases):
            Path(directory, f"{index}.{extension}").write_text(case.source)
            paths_by_rule[case.pattern, case.template].append(f"{index}.{extension}")
        for (pattern, template), paths in paths_by_rule.items():
            flags = ["--write", "--skip-refused", "--allow-duplicate-evaluation", "--no-cache"]
            command = [binary, "rewrite", "-p", pattern, f"--to={template}", *flags, *paths]
            result = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True)
            for record in map(json.loads, result.stderr.splitlines()):
                if record["path_or_url"]:
                    refusals[int(Path(record["path_or_url"]).stem)] = record["message"].splitlines()[0]
        return [Path(directory, f"{index}.{extension}").read_text() for index in range(len(cases))], refusals


def run_trial(binary: str, name: str, seed: int, count: int, max_examples: int) -> bool:
    cases = generate_valid_cases(name, seed, count)
    results, refusals = rewrite_cases(binary, LANGUAGES[name].extension, cases)
    sources = list({*results, *(reference for case in cases for reference in case.references)})
    forms = dict(zip(sources, JUDGES[name](sources), strict=True))
    totals: Counter[str] = Counter()
    for index, (case, result) in enumerate(zip(cases, results, strict=True)):
        expected = next((forms[reference] for reference in case.references if forms[reference]), None)
        if index in refusals:
            verdict = "refused" if expected else "impossible"
        elif result == case.source:
            verdict = "unmatched"
        else:
            verdict = "right" if expected and forms[result] == expected else "wrong"
        totals[verdict] += 1
        if verdict in ("wrong", "refused", "unmatched") and totals[verdict] <= max_examples:
            outcome = refusals.get(index, result)
            print(f"{verdict}: {case.template!r} on {case.source!r}\n  {outcome!r}", file=sys.stderr)
    refused_ratio = totals["refused"] / (count - totals["impossible"] - totals["unmatched"])
    print(
        f"| {name} | {count} | {totals['right']} | {totals['wrong']} | {totals['refused']} ({refused_ratio:.1%}) | {totals['impossible']} | {totals['unmatched']} |"
    )
    return totals["wrong"] == 0 and refused_ratio < MAX_REFUSED_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--examples", type=int, default=10, help="failures of each kind to print per language")
    arguments = parser.parse_intermixed_args()
    print(
        "| Language | Rewrites | Right | Wrong | Refused, with a right result | Refused, with none | No match |\n"
        + "|---" * 7
        + "|"
    )
    binary = str(arguments.binary.resolve())
    passed = [
        run_trial(binary, name, arguments.seed, arguments.count, arguments.examples) for name in arguments.languages
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

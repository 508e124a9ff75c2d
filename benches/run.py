#!/usr/bin/env python3
"""Benchmarks ast-find against ast-grep and ripgrep, compares their matches, and updates docs/performance.md."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from agents import benchmark_agents
from chart import render_chart
from deps import benchmark_deps
from patterns import benchmark_patterns
from rename_speed import measure_renames
from report import ROOT, build_release_binary, download_corpus, replace_section
from rule_packs import benchmark_rule_packs
from timing import Command, compute_geometric_mean, format_milliseconds, format_table, measure_interleaved
from workloads import COMMON_SYMBOLS, LANGUAGES, create_workloads

BASELINE_TOOLS_DIRECTORY = ROOT / "target" / "peers"


@dataclass(frozen=True)
class BenchmarkConfig:
    binary: Path
    corpus: Path
    temp_directory: Path
    rounds: int
    updates_docs: bool

    def create_cold_and_warm_commands(
        self, argv: list[str], cwd: Path, stdin: Path = Path(os.devnull)
    ) -> list[Command]:
        """Returns a cold-cache and a warm-cache command for `argv`. Two runs warm the cache, as in normal use."""
        first = Command([self.binary, *argv], cwd, self.temp_directory / "empty", cold_cache=True, stdin=stdin)
        repeated = replace(first, cache_directory=Path(tempfile.mkdtemp(dir=self.temp_directory)), cold_cache=False)
        repeated.measure_seconds()
        repeated.measure_seconds()
        return [first, repeated]


def benchmark_searches(config: BenchmarkConfig) -> str:
    details, ratios = [], defaultdict(list)
    for language in LANGUAGES:
        directory = config.corpus / language.name
        for workload in create_workloads(language):
            rule = json.dumps({"id": "bench", "language": language.name, "rule": workload.rule})
            ast_find_commands = config.create_cold_and_warm_commands(
                [workload.query, "--lang", language.name], directory
            )
            baseline = Command(["ast-grep", "scan", "--inline-rules", rule, "--json=stream"], directory)
            grep = [Command(["rg", "-nw", workload.grep_word, "."], directory)] if workload.grep_word else []
            actual, expected = ast_find_commands[0].capture_output(), baseline.capture_output()
            if actual != ast_find_commands[1].capture_output():
                raise SystemExit(f"cold-cache and warm-cache outputs differ for {workload.query}")
            # ast-grep reports one match per Rust `use` and ast-find one per leaf, so compare by line overlap.
            actual_lines = {
                (os.path.normpath(record["path"]), record["end_line"])
                for record in map(json.loads, actual.splitlines())
            }
            spans = [
                (record["file"], record["range"]["start"]["line"], record["range"]["end"]["line"])
                for record in map(json.loads, expected.splitlines())
            ]
            missed_count = sum(
                all((path, line + 1) not in actual_lines for line in range(start, end + 1))
                for path, start, end in spans
            )
            if missed_count > len(spans) / 200 or not spans:
                raise SystemExit(
                    f"{workload.query} lacks {missed_count} of ast-grep's {len(spans)} matches in {language.name}"
                )
            first, repeated, ast_grep_time, *grep_times = measure_interleaved(
                [*ast_find_commands, baseline, *grep], config.rounds
            )
            ratios[workload.title, workload.targets].append(
                (ast_grep_time / first, ast_grep_time / repeated, grep_times[0] / repeated if grep_times else 0)
            )
            counts = [f"{len(actual.splitlines()):,}", f"{len(spans):,}", missed_count]
            details.append(
                [
                    language.name,
                    f"`{workload.query}`",
                    *counts,
                    format_milliseconds(first),
                    format_milliseconds(repeated),
                    format_milliseconds(ast_grep_time),
                    *map(format_milliseconds, grep_times),
                    "",
                ][:9]
            )
            print(*details[-1], sep="  ", file=sys.stderr)
    means = {
        key: [compute_geometric_mean(column) if all(column) else 0 for column in zip(*rows, strict=True)]
        for key, rows in ratios.items()
    }
    if config.updates_docs:
        (ROOT / "docs/speed.svg").write_text(
            render_chart([(title, row[0], row[1]) for (title, _), row in means.items()])
        )
    summary = [
        [
            title,
            f"**{first:.1f}x** ({first_target}x)",
            f"**{repeated:.1f}x** ({repeated_target}x)",
            f"{grep:.2f}x" if grep else "",
        ]
        for (title, (first_target, repeated_target)), (first, repeated, grep) in means.items()
    ]
    header = ["Language", "Query", "Matches", "ast-grep's", "Only its", "First", "Repeated", "ast-grep", "`rg -nw`"]
    summary_table = format_table(
        ["Work", "First search (target)", "Repeated (target)", "Repeated, against `rg -nw`"], summary
    )
    return (
        f"{summary_table}\n\n<details><summary>Each language</summary>\n\n{format_table(header, details)}\n\n</details>"
    )


def benchmark_resolution(config: BenchmarkConfig) -> str:
    rows: list[list[object]] = []
    ratios = []
    for language in LANGUAGES:
        directory, symbol = config.corpus / language.name, COMMON_SYMBOLS[language.name]
        rule = language.build_call_rule(re.split(r"\W", symbol)[-1])
        inline_rule = json.dumps({"id": "bench", "language": language.name, "rule": rule})
        commands = [
            command
            for argv in (
                [f'call(symbol="{symbol}")'],
                ["call()"],
                ["call(resolution=/./)"],
            )
            for command in config.create_cold_and_warm_commands([*argv, "--lang", language.name], directory)
        ]
        outputs = [command.capture_output() for command in commands[:2]]
        if outputs[0] != outputs[1] or not outputs[0]:
            raise SystemExit(f"cold-cache and warm-cache outputs differ or are empty for {symbol}")
        baseline = Command(["ast-grep", "scan", "--inline-rules", inline_rule, "--json=stream"], directory)
        times = measure_interleaved([*commands, baseline], config.rounds)
        ratios.append([times[6] / times[0], times[6] / times[1], times[4] / times[2], times[5] / times[3]])
        rows.append([language.name, f"`{symbol}`", *(f"{ratio:.1f}x" for ratio in ratios[-1])])
        print(*rows[-1], *map(format_milliseconds, times), sep="  ", file=sys.stderr)
    means = [compute_geometric_mean(column) for column in zip(*ratios, strict=True)]
    targets = ("at least 2x", "at least 15x", "at most 2x", "at most 2x")
    rows.append(["Mean (target)", "", *(f"**{mean:.1f}x** ({it})" for mean, it in zip(means, targets, strict=True))])
    return format_table(["Language", "Symbol", "First", "Repeated", "All calls, first", "All calls, repeated"], rows)


def benchmark_commands(config: BenchmarkConfig) -> str:
    python_corpus, rows = config.corpus / "python", []

    def add_comparison(
        title: str, argv: list[str], baseline_title: str, baseline: Command, stdin: Path = Path(os.devnull)
    ) -> None:
        first, repeated, baseline_time = measure_interleaved(
            [*config.create_cold_and_warm_commands(argv, baseline.cwd, stdin), baseline], config.rounds
        )
        rows.append(
            [
                title,
                format_milliseconds(first),
                format_milliseconds(repeated),
                baseline_title,
                format_milliseconds(baseline_time),
            ]
        )

    small_file = "django/utils/text.py"
    add_comparison(
        "`call()`, one 14 KB file",
        ["call()", small_file],
        "ast-grep",
        Command(["ast-grep", "run", "--kind=call", "--json=stream", small_file], python_corpus),
    )
    by_name = config.create_cold_and_warm_commands(['call(callee="gettext_lazy")'], python_corpus)
    for title, name_search in zip(("by name, first", "by name, repeated"), by_name, strict=True):
        add_comparison(
            "`call(target=…gettext_lazy)`", ['call(target="django.utils.translation.gettext_lazy")'], title, name_search
        )
    add_comparison(
        "third-party packages",
        ['import(origin="external")', "--count-by=capture.package"],
        "`rg -nw import`",
        Command(["rg", "-nw", "import", "."], python_corpus),
    )
    add_comparison(
        "`outline`",
        ["outline", "--format=text"],
        "`ast-grep outline`",
        Command(["ast-grep", "outline", "."], python_corpus),
    )
    grep = Command(["rg", "-n", r"^\s*def get_\w+", "."], python_corpus)
    hits = config.temp_directory / "hits"
    hits.write_bytes(b"".join(sorted(grep.capture_output().splitlines(keepends=True))[::10][:100]))
    add_comparison("`context`, 100 definitions with callers", ["context"], "the `rg` search", grep, hits)
    pattern, template = "$X.append($A)", "$X.extend([$A])"
    add_comparison(
        "`rewrite` preview",
        ["rewrite", "-p", pattern, "--to", template, "--format=diff"],
        "ast-grep",
        Command(["ast-grep", "run", "-lpy", "-p", pattern, "-r", template], python_corpus),
    )
    return format_table(["Command", "First", "Repeated", "Beside", "Its time"], rows)


def benchmark_scaling(config: BenchmarkConfig) -> str:
    large_corpus = config.temp_directory / "large"
    for copy_index in range(10):
        shutil.copytree(config.corpus, large_corpus / str(copy_index))
    # For a file newer than this delay, the cache compares content instead of relying on timestamps.
    time.sleep(1)
    rows = []
    for query in ('call(callee="urlsplit")', "import()", "call()", 'call(symbol="Conn.Close")'):
        for title, directory in (("the corpus", config.corpus), ("ten times the corpus", large_corpus)):
            first, repeated = config.create_cold_and_warm_commands([query], directory)
            memory = max(first.measure_peak_megabytes(read_delay=3), repeated.measure_peak_megabytes(read_delay=3))
            # `memory` is 0 if the output fits in the pipe buffer and the process exits before it is sampled.
            peak = f"{memory:.0f} MB" if memory else ""
            cache_megabytes = (
                sum(file.stat().st_size for file in (repeated.cache_directory or directory).rglob("*.bin")) / 1e6
            )
            rows.append(
                [
                    f"`{query}`",
                    title,
                    *map(format_milliseconds, measure_interleaved([first, repeated], 1)),
                    peak,
                    f"{cache_megabytes:.0f} MB",
                ]
            )
    subtree_command = replace(repeated, argv=[config.binary, "import()", "3/rust"])
    standalone_command = config.create_cold_and_warm_commands(["import()", "rust"], config.corpus)[1]
    for title, seconds in zip(
        ("`rust/` of ten times the corpus", "`rust/` of the corpus"),
        measure_interleaved([subtree_command, standalone_command], 3),
        strict=True,
    ):
        rows.append(["`import()`", title, "", format_milliseconds(seconds), "", ""])
    return format_table(["Query", "Tree", "First", "Repeated", "Peak memory, slow reader", "Cache"], rows)


def benchmark_edits(config: BenchmarkConfig) -> str:
    example = ["cargo", "run", "-q", "--release", "-p", "ast-find-edit", "--example", "drift", "--", str(config.corpus)]
    return f"```text\n{subprocess.check_output(example, cwd=ROOT, text=True).strip()}\n```"


SECTIONS: dict[str, Callable[[BenchmarkConfig], str]] = {
    "searches": benchmark_searches,
    "patterns": lambda config: benchmark_patterns(config.create_cold_and_warm_commands, config.corpus, config.rounds),
    "resolution": benchmark_resolution,
    "rename": lambda config: measure_renames(config.corpus, config.create_cold_and_warm_commands, config.rounds),
    "rules": lambda config: benchmark_rule_packs(config.binary, config.corpus, config.temp_directory, config.rounds),
    "commands": benchmark_commands,
    "deps": lambda config: benchmark_deps(
        config.create_cold_and_warm_commands, config.corpus, config.temp_directory, config.rounds
    ),
    "scale": benchmark_scaling,
    "edits": benchmark_edits,
    "agents": lambda config: benchmark_agents(config.binary, config.corpus),
}


def install_baseline_tools() -> None:
    os.environ["PATH"] += f"{os.pathsep}{BASELINE_TOOLS_DIRECTORY / 'bin'}"
    if not shutil.which("ast-grep"):
        subprocess.check_call(
            [sys.executable, "-m", "pip", "install", "-q", "--target", BASELINE_TOOLS_DIRECTORY, "ast-grep-cli"]
        )
    if not shutil.which("rg"):
        subprocess.check_call(["cargo", "install", "-q", "--locked", "--root", BASELINE_TOOLS_DIRECTORY, "ripgrep"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run only this section; repeatable")
    parser.add_argument(
        "--binary", type=Path, help="benchmark this binary and print the results without updating the docs"
    )
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    install_baseline_tools()
    binary = (args.binary or build_release_binary()).resolve()
    corpus = download_corpus()
    with tempfile.TemporaryDirectory() as temp_directory:
        config = BenchmarkConfig(binary, corpus, Path(temp_directory), args.rounds, updates_docs=not args.binary)
        for name in args.only or SECTIONS:
            figures = SECTIONS[name](config)
            print(figures, end="\n\n", flush=True)
            if config.updates_docs:
                replace_section(ROOT / "docs/performance.md", name, figures)


if __name__ == "__main__":
    main()

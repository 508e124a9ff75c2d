"""Measures the pattern searches that the table of searches omits: many patterns at once, and one small file."""

import json
from collections.abc import Callable
from pathlib import Path

from timing import Command, format_milliseconds, format_table, measure_interleaved

PATTERN_COUNT = 300
SMALL_FILES = [
    ("python/django/utils/text.py", "$X.append($$$)"),
    ("javascript/webpack/Chunk.js", "$X.push($$$)"),
    ("typescript/rxjs/internal/Subject.ts", "$F($A, $B)"),
]

# Takes arguments and a working directory, and returns a cold-cache and a warm-cache command.
CommandFactory = Callable[[list[str], Path], list[Command]]


def list_common_method_names(create_commands: CommandFactory, directory: Path) -> list[str]:
    output = create_commands(["call(form='method')", "--count-by=capture.prop"], directory)[1].capture_output()
    names = [record["value"] for record in map(json.loads, output.splitlines()) if record.get("value")]
    return names[:PATTERN_COUNT]


def benchmark_patterns(create_commands: CommandFactory, corpus: Path, rounds: int) -> str:
    rows = []

    def add_row(title: str, times: list[float], baseline_title: str, target: str) -> None:
        first, repeated, baseline_first, baseline_repeated = times
        ratios = [f"{first / baseline_first:.2f}x", f"{repeated / baseline_repeated:.2f}x"]
        rows.append([title, *map(format_milliseconds, (first, repeated)), baseline_title, *ratios, target])

    directory = corpus / "python"
    names = list_common_method_names(create_commands, directory)
    patterns = create_commands([f"--pattern=$X.{name}($$$)" for name in names], directory)
    calls = create_commands([f"call(prop=/^({'|'.join(names)})$/)"], directory)
    title = f"`$X.NAME($$$)` for the {len(names)} most common names"
    add_row(title, measure_interleaved([*patterns, *calls], rounds), "`call(prop=…)`", "at most 2x")
    for path, pattern in SMALL_FILES:
        baseline = Command(["ast-grep", "run", "-p", pattern, "--json=stream", path], corpus)
        times = measure_interleaved([*create_commands(["-p", pattern, path], corpus), baseline], rounds)
        title = f"`{pattern}` in `{Path(path).name}`, {(corpus / path).stat().st_size // 1000} KB"
        add_row(title, [*times, times[-1]], "ast-grep", "under 1x")
    return format_table(["Search", "First", "Repeated", "Beside", "First, relative", "Repeated", "Target"], rows)

"""Compares `ast-find scan` with `ast-grep scan` on public rule packs: the findings must be equal."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

from timing import Command, compute_geometric_mean, format_milliseconds, format_table, measure_interleaved

# The release of the crates in crates/rules/Cargo.toml.
AST_GREP_VERSION = "0.51.1"
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ast-find-rule-packs"


@dataclass(frozen=True)
class Pack:
    repository: str
    commit: str
    config: str
    # The scanned directories of the repository. If empty, the pack is run on `CORPUS_DIRECTORY`.
    paths: list[str]
    # A file that a rule must parse, relative to the scanned tree.
    edited_file: str


CORPUS_DIRECTORY = "typescript"
PACKS = [
    Pack(
        "apmantza/pi-lens",
        "c277018d5c0bc87010915128aaea01c07fb1aae1",
        "rules/ast-grep-rules/.sgconfig.yml",
        ["clients"],
        "clients/dispatch/dispatcher.ts",
    ),
    Pack(
        "AprilNEA/OpenLogi",
        "612d3082ea870c7681ffae876f63438a5628bedf",
        "sgconfig.yml",
        ["crates", "xtask"],
        "crates/openlogi-core/src/config.rs",
    ),
    Pack(
        "43081j/codemods", "e060928bbb20d9862c78f8ad06d6760e2539decc", "sgconfig.yml", [], "rxjs/internal/Observable.ts"
    ),
    Pack(
        "DataDog/dd-trace-py",
        "a8d292a010ff812741066415097e3c81af9d2de9",
        "sgconfig.yml",
        ["ddtrace"],
        "ddtrace/_trace/tracer.py",
    ),
    Pack(
        "vercel/next.js",
        "bb63c72077ad7b81b2319f74a7ef3b00c1751483",
        "sgconfig.yml",
        ["crates"],
        "crates/next-api/src/project.rs",
    ),
]


@dataclass(frozen=True)
class EditingCommand(Command):
    """Appends a line break to `edited_file` before each run."""

    edited_file: Path = Path(os.devnull)

    def reset_cache(self) -> None:
        with self.edited_file.open("a") as file:
            file.write("\n")


def download_pack(pack: Pack) -> Path:
    directory = CACHE_DIRECTORY / pack.commit
    if not (directory / pack.config).exists():
        subprocess.check_call(["git", "init", "-q", directory])
        url = f"https://github.com/{pack.repository}"
        subprocess.check_call(["git", "fetch", "-q", "--depth=1", url, pack.commit], cwd=directory)
        subprocess.check_call(["git", "checkout", "-q", "FETCH_HEAD"], cwd=directory)
    return directory


def install_ast_grep() -> Path:
    directory = CACHE_DIRECTORY / f"ast-grep-{AST_GREP_VERSION}"
    if not directory.exists():
        requirement = f"ast-grep-cli=={AST_GREP_VERSION}"
        subprocess.check_call([sys.executable, "-m", "pip", "install", "-q", "--target", directory, requirement])
    return directory / "bin/ast-grep"


def collect_findings(command: Command) -> list[str]:
    """Returns the records in a canonical form: ast-grep orders files and keys arbitrarily."""
    return sorted(json.dumps(json.loads(line), sort_keys=True) for line in command.capture_output().splitlines())


def measure_pack(binary: Path, pack: Pack, corpus: Path, temp_directory: Path, rounds: int) -> tuple[int, list[float]]:
    """Returns the number of findings, and the times of ast-grep and of the first, a repeated and an edited scan."""
    directory = temp_directory / pack.commit
    shutil.copytree(download_pack(pack), directory, symlinks=True)
    tree = directory if pack.paths else shutil.copytree(corpus / CORPUS_DIRECTORY, directory / "corpus")
    # For a file newer than this delay, the cache compares content instead of relying on timestamps.
    time.sleep(0.2)
    arguments = ["scan", "--json=stream", "-c", str(directory / pack.config), *pack.paths]
    baseline = Command([install_ast_grep(), *arguments], tree)
    first = Command([binary, *arguments], tree, temp_directory / "empty", cold_cache=True)
    repeated = replace(first, cache_directory=temp_directory / f"cache-{pack.commit}", cold_cache=False)
    expected = collect_findings(baseline)
    if any(collect_findings(repeated) != expected for _ in range(2)):
        raise SystemExit(f"the findings of {pack.repository} differ from ast-grep's")
    edited = EditingCommand(repeated.argv, tree, repeated.cache_directory, edited_file=tree / pack.edited_file)
    return len(expected), measure_interleaved([baseline, first, repeated, edited], rounds)


def measure_memory(binary: Path, corpus: Path, temp_directory: Path) -> str:
    directory = temp_directory / "rule-scale"
    for index in range(10):
        shutil.copytree(corpus / CORPUS_DIRECTORY / "rxjs", directory / str(index))
    argv: list[str | Path] = [binary, "scan", "--json=stream", "-c", download_pack(PACKS[0]) / PACKS[0].config]
    single, tenfold = (
        Command(argv, tree, temp_directory / "empty", cold_cache=True).measure_peak_megabytes()
        for tree in (directory / "0", directory)
    )
    return f"Peak memory of the first pack is {single:.0f} MB on RxJS, and {tenfold:.0f} MB on ten copies of it."


def benchmark_rule_packs(binary: Path, corpus: Path, temp_directory: Path, rounds: int) -> str:
    rows: list[list[object]] = []
    ratios = []
    for pack in PACKS:
        finding_count, (baseline_time, *times) = measure_pack(binary, pack, corpus, temp_directory, rounds)
        ratios.append([baseline_time / seconds for seconds in times])
        cells = [f"{format_milliseconds(seconds)} ({baseline_time / seconds:.1f}x)" for seconds in times]
        rows.append([pack.repository, f"{finding_count:,}", format_milliseconds(baseline_time), *cells])
    means = [compute_geometric_mean(column) for column in zip(*ratios, strict=True)]
    totals = [f"**{mean:.1f}x** ({target}x)" for mean, target in zip(means, (2.5, 20, 20), strict=True)]
    rows.append(["Mean (target)", "", "", *totals])
    table = format_table(["Pack", "Findings", "ast-grep", "First", "Repeated", "After one edit"], rows)
    return f"{table}\n\n{measure_memory(binary, corpus, temp_directory)}"

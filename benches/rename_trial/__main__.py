"""Usage, from `benches`: python3 -m rename_trial BINARY [--seed N] [--count N] [LANGUAGE[=DIRECTORY]...]

Needs tsc, mypy, go, javac and cargo, and for the downloads npm, pip and the apt of Debian 12. Exits with status 1 if a
rename adds a compiler error, if its reverse does not restore every byte, or if too many renames are refused.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .projects import PROJECTS, Errors, ensure_downloaded

GROUPS = {
    "functions and types": ({"function", "class", "struct", "enum", "interface", "trait", "type"}, 0.9),
    "methods": ({"method"}, 0.7),
    "variables": ({"variable", "const", "field"}, 0.0),
}
Snapshot = dict[Path, bytes]


@dataclass(frozen=True)
class Definition:
    path: str
    line: int
    name: str
    group: str


@dataclass(frozen=True)
class Step:
    """A rename that was written, with the contents of its files before and after it."""

    definition: Definition
    new_name: str
    before: Snapshot
    after: Snapshot


@dataclass(frozen=True)
class Trial:
    binary: Path
    language: str
    directory: Path

    def run_binary(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        environment = {**os.environ, "AST_FIND_CACHE_DIR": f"{self.directory}.cache"}
        command = [str(self.binary), *arguments]
        return subprocess.run(command, cwd=self.directory, env=environment, capture_output=True, text=True, check=False)

    def list_definitions(self) -> list[Definition]:
        """Returns the definitions that have a symbol, except constructors, whose name is not their own."""
        fields = "path,start_line,scope,capture.name,capture.form,symbol"
        records = map(
            json.loads, self.run_binary("def()", "--lang", self.language, "--fields", fields).stdout.splitlines()
        )
        definitions = []
        for record in records:
            name, form = record["capture"].get("name", ""), record["capture"]["form"]
            group = next((group for group, (forms, _) in GROUPS.items() if form in forms), None)
            is_constructor = name in ("constructor", "__init__", record.get("scope", "").split(".")[-1])
            if group and "symbol" in record["capture"] and name.isidentifier() and not is_constructor:
                definitions.append(Definition(record["path"], record["start_line"], name, group))
        return definitions

    def locate_name(self, definition: Definition, name: str) -> str | None:
        """Returns `PATH:LINE` of `name`, which can follow annotations, or `None` if an earlier rename changed it."""
        lines = (self.directory / definition.path).read_text(errors="replace").split("\n")
        numbers = range(definition.line, min(definition.line + 8, len(lines) + 1))
        number = next((it for it in numbers if re.search(rf"(?<![\w@]){name}\b", lines[it - 1])), None)
        return f"{definition.path}:{number}" if number else None

    def read_files(self) -> Snapshot:
        return {path: path.read_bytes() for path in self.directory.rglob("*.*") if path.is_file()}

    def restore_state(self, steps: list[Step], count: int) -> None:
        """Sets the files to their state after the first `count` of `steps`."""
        snapshots = [step.before for step in reversed(steps)] + [step.after for step in steps[:count]]
        for path, content in {path: content for it in snapshots for path, content in it.items()}.items():
            path.write_bytes(content)

    def find_breaking_step(self, steps: list[Step], baseline: Errors) -> int | None:
        """Returns the index of the first step after which the compiler has a new error. Usually runs it once."""

        def find_new_errors(count: int) -> Errors:
            self.restore_state(steps, count)
            return PROJECTS[self.language].check(self.directory) - baseline

        errors, low, high = find_new_errors(len(steps)), 0, len(steps)
        if not errors:
            return None
        print(f"new errors: {list(errors)[:10]}", file=sys.stderr)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if find_new_errors(middle) else (middle, high)
        return low


def run_trial(trial: Trial, title: str, arguments: argparse.Namespace) -> bool:
    """Applies the renames one after another, so that one compiler run checks all of them. Prints a table row."""
    generator, definitions = random.Random(arguments.seed), trial.list_definitions()
    definitions = [it for it in definitions if (it.group == "variables") == arguments.variables]
    names = sorted({definition.name for definition in definitions})
    generator.shuffle(definitions)
    baseline, state = PROJECTS[trial.language].check(trial.directory), trial.read_files()
    totals: Counter[tuple[str, str]] = Counter()
    steps: list[Step] = []
    for index, definition in enumerate(definitions):
        if totals.total() == arguments.count:
            break
        location = trial.locate_name(definition, definition.name)
        if not location:
            continue
        new_name = generator.choice(names) if arguments.existing_names else f"{definition.name}{index}R"
        result = trial.run_binary("rename", location, new_name, "--write")
        if result.returncode:
            errors = [it for it in map(json.loads, result.stderr.splitlines()) if it["type"] == "error"]
            is_required = any(it["code"] == "external_name" and "--unresolved" not in it["message"] for it in errors)
            totals[definition.group, "required" if is_required else "refused"] += 1
            reason = errors[0]["message"].splitlines()[0]
            print(f"refused {location}: {errors[0]['path_or_url']}: {reason}", file=sys.stderr)
            continue
        paths = [trial.directory / json.loads(line)["path"] for line in result.stdout.splitlines()]
        after = {path: path.read_bytes() for path in paths}
        steps.append(Step(definition, new_name, {path: state[path] for path in paths}, after))
        state.update(after)
        totals[definition.group, "renamed"] += 1
    irreversible_count = 0
    for index, step in reversed(list(enumerate(steps))):
        location = trial.locate_name(step.definition, step.new_name) or ""
        result = trial.run_binary("rename", location, step.definition.name, "--write")
        paths = [*step.before, *(trial.directory / json.loads(line)["path"] for line in result.stdout.splitlines())]
        state.update(step.before)
        if any(path.read_bytes() != state[path] for path in paths):
            irreversible_count += 1
            print(f"not restored: {location} {step.new_name}: {result.stderr[:600]}", file=sys.stderr)
            for path in paths:
                path.write_bytes(state[path])
            trial.restore_state(steps, index)
    breaking_index = trial.find_breaking_step(steps, baseline)
    if breaking_index is not None:
        print(f"broken by: {steps[breaking_index].definition} {steps[breaking_index].new_name}", file=sys.stderr)
    cells, meets_targets = [], True
    for group in ("variables",) if arguments.variables else ("functions and types", "methods"):
        renamed_count, possible_count = totals[group, "renamed"], totals[group, "renamed"] + totals[group, "refused"]
        meets_targets &= arguments.existing_names or renamed_count >= GROUPS[group][1] * possible_count
        cells.append(f"{renamed_count} of {possible_count}")
    required_count = sum(count for (_, outcome), count in totals.items() if outcome == "required")
    verdict = "none" if breaking_index is None else "some"
    print(
        f"| {trial.language}", title, *cells, required_count, verdict, f"{irreversible_count} |", sep=" | ", flush=True
    )
    return meets_targets and breaking_index is None and not irreversible_count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("languages", nargs="*", default=list(PROJECTS), help="with =DIRECTORY, use that project")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--variables", action="store_true", help="rename fields, variables and constants instead")
    parser.add_argument("--existing-names", action="store_true", help="choose new names that the project declares")
    arguments = parser.parse_intermixed_args()
    groups = ["Variables"] if arguments.variables else ["Functions and types", "Methods"]
    header = ["Language", "Project", *groups, "Must keep the name", "New errors", "Not restored"]
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    cache_directory = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ast-find-rename-trial")
    passed = []
    for language, _, custom_directory in (it.partition("=") for it in arguments.languages):
        source = Path(custom_directory) if custom_directory else ensure_downloaded(language, cache_directory)
        with tempfile.TemporaryDirectory() as temp_directory:
            trial = Trial(arguments.binary.resolve(), language, Path(temp_directory, "project"))
            shutil.copytree(source, trial.directory, symlinks=True)
            passed.append(run_trial(trial, source.name if custom_directory else PROJECTS[language].title, arguments))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Resolves the definition of each call with rust-analyzer."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ..lsp import LanguageClient, Location, create_row
from ..oracle import Row


@cache
def read_lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig", errors="replace").split("\n")


def is_gradable(root: Path, target: Location, name: str, is_method: bool) -> bool:
    """Excludes locals, enum variants, derives, and a method that resolves to another name, as `.into()` does."""
    line = read_lines(root / target.path)[target.line - 1]
    is_item = line[: target.col - 1].endswith(("fn ", "struct ", "const ", "static "))
    return is_item and (not is_method or line.startswith(name, target.col - 1))


def resolve_calls(client: LanguageClient, path: str, line: int, name: str, call_count: int) -> Iterator[Row]:
    text = read_lines(client.root / path)[line - 1]
    occurrences = list(re.finditer(rf"(?<!fn )\b{re.escape(name)}\s*(\(|::<)", text))
    # The counts differ for a macro, or if a pattern or string on the line also matches the regex.
    if len(occurrences) != call_count:
        return
    for occurrence in occurrences:
        location, prefix = Location(path, line, occurrence.start() + 1), text[: occurrence.start()]
        targets = client.find_definitions(location)
        internal_targets = [target for target in targets if not target.is_external]
        if targets and all(is_gradable(client.root, target, name, prefix.endswith(".")) for target in internal_targets):
            is_member = prefix.endswith((".", "::")) and not prefix.endswith("..")
            yield create_row(location, name, [(target.path, target.line) for target in internal_targets], is_member)


def extract_rows(build_directory: Path, root: Path, facts: list[Row]) -> Iterator[Row]:
    call_counts = Counter((fact["path"], fact["line"], fact["name"]) for fact in facts if fact["kind"] == "call")
    prefix = build_directory / "usr"
    environment = {"LD_LIBRARY_PATH": os.pathsep.join(map(str, prefix.glob("lib/*-linux-*")))}
    options = {
        "cargo": {"buildScripts": {"enable": False}, "sysrootSrc": str(prefix / "library")},
        "cachePriming": {"enable": False},
        "checkOnSave": False,
        "procMacro": {"enable": False},
    }
    # Analyze a copy, because Cargo writes a lock file into the project.
    with TemporaryDirectory() as temp_directory:
        root_copy = Path(temp_directory, "project").resolve()
        shutil.copytree(root, root_copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        with LanguageClient([prefix / "bin/rust-analyzer"], root_copy, environment, options) as client:
            while not client.receive_message().get("params", {}).get("quiescent"):
                pass
            for call, call_count in call_counts.items():
                yield from resolve_calls(client, *call, call_count)

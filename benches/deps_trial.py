#!/usr/bin/env python3
"""Edits the manifests of real repositories, and counts the edits that `ast-find deps` reports. Restores each file."""

import argparse
import json
import random
import re
import subprocess
from pathlib import Path
from typing import Any

# Each pattern matches the line before the first dependency of a manifest, and comes with an unneeded dependency.
INSERTIONS = {
    "package.json": (r'"(devD|d)ependencies": \{\n', '"{}": "1",\n', ["left-pad", "lodash.chunk", "dayjs", "ramda"]),
    "Cargo.toml": (r"\[dependencies\]\n", '{} = "1"\n', ["heck", "ordered-float", "smallvec", "maplit"]),
    "go.mod": (r"require \(\n", "\t{} v1.0.0\n", ["github.com/mitchellh/go-homedir", "github.com/gorilla/mux"]),
    "pyproject.toml": (r"\ndependencies = \[\n", '"{}",\n', ["pendulum", "humanize", "tabulate", "boltons"]),
    "requirements.txt": (r"\A", "{}==1.0\n", ["pendulum", "humanize", "boltons"]),
}


def run_audit(binary: Path, repository: Path) -> list[dict[str, Any]]:
    output = subprocess.run([binary, "deps"], cwd=repository, capture_output=True, check=False).stdout
    return [json.loads(line) for line in output.splitlines()]


def normalize_name(package: str) -> str:
    return re.sub(r"[-_.]", "-", package.lower())


def remove_dependency(manifest: Path, package: str) -> str:
    """Returns the text of `manifest` without each line that declares `package`."""
    text = manifest.read_text()
    if manifest.name == "package.json":
        fields = json.loads(text)
        for name in (name for name in fields if "ependencies" in name and isinstance(fields[name], dict)):
            fields[name].pop(package, None)
        return json.dumps(fields)
    if manifest.name == "Cargo.toml":
        # An inline table may span lines, and a dependency may have a table of its own.
        name = re.escape(package)
        return re.sub(
            rf"^{name}(\.\w+)? *= *(\{{[^}}]*\}}|.*)|^\[.*dependencies\.{name}\]\n([^\[].*\n)*",
            "",
            text,
            flags=re.MULTILINE,
        )
    return re.sub(rf"""^\s*(require )?["']?{re.escape(package)}(?![\w./-]).*$""", "", text, flags=re.MULTILINE)


def is_edit_reported(binary: Path, repository: Path, manifest: Path, text: str, package: str, status: str) -> bool:
    original = manifest.read_bytes()
    try:
        manifest.write_text(text)
        records = run_audit(binary, repository)
    finally:
        manifest.write_bytes(original)
    is_reported = any(
        normalize_name(record["package"]) == normalize_name(package) and record["status"] == status
        for record in records
        if (repository / record["manifest"]).parent == manifest.parent
    )
    if not is_reported:
        print(f"  not {status}: {package} in {manifest}")
    return is_reported


def run_trial(binary: Path, repository: Path, edit_count: int) -> None:
    generator, records = random.Random(1), run_audit(binary, repository)
    used = [record for record in records if record["status"] == "used"]
    removals, additions = [], []
    for record in generator.sample(used, min(edit_count, len(used))):
        manifest, package = repository / record["manifest"], record["package"]
        declaration_count = sum(
            normalize_name(other["package"]) == normalize_name(package)
            for other in records
            if manifest.is_relative_to((repository / other["manifest"]).parent)
        )
        # A package that is also declared next to or above the manifest remains available.
        if declaration_count == 1 and (text := remove_dependency(manifest, package)) != manifest.read_text():
            removals.append(is_edit_reported(binary, repository, manifest, text, package, "undeclared"))
    manifests = sorted({repository / it["manifest"] for it in used if Path(it["manifest"]).name in INSERTIONS})
    for manifest in generator.sample(manifests, min(edit_count // 2, len(manifests))):
        pattern, template, packages = INSERTIONS[manifest.name]
        text, package = manifest.read_text(), generator.choice(packages)
        if (match := re.search(pattern, text)) and package not in text:
            text = text[: match.end()] + template.format(package) + text[match.end() :]
            additions.append(is_edit_reported(binary, repository, manifest, text, package, "unused"))
    print(
        f"{repository.name}: {sum(removals)} of {len(removals)} removals, {sum(additions)} of {len(additions)} additions"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+", help="checkouts, which are edited and restored")
    parser.add_argument("--edits", type=int, default=20, help="the number of removals to try in each repository")
    args = parser.parse_args()
    for repository in args.repositories:
        run_trial(args.binary.resolve(), repository.resolve(), args.edits)


if __name__ == "__main__":
    main()

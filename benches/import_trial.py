"""Usage: python3 benches/import_trial.py BINARY CORPUS [LANGUAGE...]

Runs migrations that change imports on a copy of CORPUS, the directory that corpus.sh prints. The files that will change
are formatted first. Afterwards the compiler or linter must report nothing new, and the formatter must not change an
import. Needs ruff, go, prettier, tsc, rustfmt and google-java-format in PATH. Exits with status 1 on a failure.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

IMPORT_STATEMENT = re.compile(
    r"^[ \t]*(?:(?:from \S+ )?import \((?s:.*?)\)|(?:import|use) [^;\n]*\{[^;]*;|(?:from \S+ )?(?:import|use) .*)\n+",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Migration:
    pattern: str
    template: str
    statement: str = ""


@dataclass(frozen=True)
class Trial:
    directory: str
    # Each of these commands is given the paths of the files to format.
    formatters: tuple[str, ...]
    # Prints one line for each problem in the project.
    checker: str
    migrations: tuple[Migration, ...]
    setup: str = "true"


TRIALS = {
    "python": Trial(
        "python/django",
        ("ruff check -q --no-cache --select I --fix-only", "ruff format -q --no-cache"),
        "ruff check -q --no-cache --select F --output-format concise",
        (
            Migration("os.path.exists($A)", "Path($A).exists()", "from pathlib import Path"),
            Migration("functools.partial($$$A)", "partial($$$A)", "from functools import partial"),
            Migration("_lazy_re_compile($$$A)", "re.compile($$$A)", "import re"),
        ),
        # Ruff finds first-party packages in the working directory.
        "mkdir django && mv ./[!d]* db dispatch django",
    ),
    "go": Trial(
        "go/encoding",
        ("gofmt -w",),
        "go build -gcflags=-e ./...",
        (
            Migration("errors.New($A)", 'fmt.Errorf("%s", $A)', 'import "fmt"'),
            Migration("strconv.Itoa($A)", "fmt.Sprint($A)", 'import "fmt"'),
        ),
        "go mod init example.com/encoding && rm -r gob",
    ),
    "typescript": Trial(
        "typescript/rxjs",
        ("prettier --write --log-level error",),
        "tsc --noEmit --noUnusedLocals --skipLibCheck --lib esnext,dom --target esnext --moduleResolution node index.ts",
        (
            Migration(
                "typeof $A === 'function'",
                "isFunction($A)",
                "import { isFunction } from './internal/util/isFunction';",
            ),
            Migration("innerFrom($A)", "from($A)", "import { from } from './internal/observable/from';"),
            Migration("isFunction($A)", "typeof $A === 'function'"),
        ),
        """echo '{"singleQuote": true, "printWidth": 140}' > .prettierrc""",
    ),
    "java": Trial(
        "java/java.base/java/time",
        ("google-java-format --fix-imports-only --replace",),
        "true",
        (
            Migration("Objects.requireNonNull($$$A)", "checkNotNull($$$A)", "import static a.Checks.checkNotNull;"),
            Migration("new HashMap<>()", "new TreeMap<>()", "import java.util.TreeMap;"),
        ),
    ),
    "rust": Trial(
        "rust/alloc",
        ("format_rust",),
        "true",
        (
            Migration("mem::replace($$$A)", "replace($$$A)", "use core::mem::replace;"),
            Migration("NonNull::new($A)", "Unique::new($A)", "use core::ptr::Unique;"),
        ),
    ),
}
# Given a path, rustfmt would also format the file's child modules.
SHELL_PRELUDE = 'format_rust() { for f; do rustfmt --edition 2021 <"$f" >formatted && cp formatted "$f"; done; }\n'


def run_shell(command: str, directory: Path, *arguments: str) -> str:
    script = ["bash", "-c", f'{SHELL_PRELUDE}{command} "$@"', "bash", *arguments]
    result = subprocess.run(script, cwd=directory, capture_output=True, text=True, check=False)
    if result.returncode == 127:
        raise RuntimeError(result.stderr)
    return result.stdout + result.stderr


def count_problems(trial: Trial, directory: Path) -> Counter[str]:
    """Returns the checker's messages without their line numbers."""
    return Counter(re.sub(r"\d+", "", line) for line in run_shell(trial.checker, directory).splitlines())


def run_rewrite(binary: str, directory: Path, migration: Migration, *flags: str) -> tuple[list[str], list[str]]:
    """Returns the changed paths and the messages of the refusals."""
    imports = ["--import", migration.statement] if migration.statement else []
    options = [*imports, "--remove-unused-imports", "--skip-refused", "--no-cache", *flags]
    command = [binary, "rewrite", "-p", migration.pattern, "--to", migration.template, *options]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True)
    warnings = [json.loads(line) for line in result.stderr.splitlines()]
    refusals = [f"{it['path_or_url']}: {it['message']}" for it in warnings if it["code"] != "hint"]
    return [json.loads(line)["path"] for line in result.stdout.splitlines()], refusals


def run_migration(binary: str, trial: Trial, directory: Path, migration: Migration) -> bool:
    def format_files() -> dict[str, str]:
        for formatter in trial.formatters:
            run_shell(formatter, directory, *paths)
        return read_files()

    def read_files() -> dict[str, str]:
        return {path: (directory / path).read_text() for path in paths}

    paths, _ = run_rewrite(binary, directory, migration)
    if not paths:
        raise RuntimeError(f"no match for {migration.pattern}")
    old_texts, old_problems = format_files(), count_problems(trial, directory)
    _, refusals = run_rewrite(binary, directory, migration, "--write")
    new_texts, new_problems = read_files(), count_problems(trial, directory) - old_problems
    formatted_texts = format_files()

    def find_changed_imports(texts: dict[str, str]) -> list[str]:
        return [it for it in paths if IMPORT_STATEMENT.findall(texts[it]) != IMPORT_STATEMENT.findall(new_texts[it])]

    misformatted = find_changed_imports(formatted_texts)
    reformatted_count = sum(formatted_texts[path] != new_texts[path] for path in paths)
    for message in [*refusals, *new_problems, *(f"{path}: the formatter changes an import" for path in misformatted)]:
        print(message.splitlines()[0], file=sys.stderr)
    counts = [len(paths), len(find_changed_imports(old_texts)), len(refusals), new_problems.total()]
    cells = [f"`{migration.pattern}` to `{migration.template}`", *counts, len(misformatted), reformatted_count]
    print(f"| {trial.directory} | {' | '.join(map(str, cells))} |", flush=True)
    return not new_problems and not misformatted


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("languages", nargs="*", default=list(TRIALS))
    arguments = parser.parse_args()
    columns = "Project | Migration | Files | With import changes | Refused | New problems | Imports reformatted"
    print(f"| {columns} | Files reformatted |\n{'|---' * 8}|")
    passed = []
    for trial in (TRIALS[name] for name in arguments.languages):
        with tempfile.TemporaryDirectory() as temporary_directory:
            directory = Path(shutil.copytree(arguments.corpus / trial.directory, Path(temporary_directory, "project")))
            run_shell(trial.setup, directory)
            passed += [run_migration(str(arguments.binary.resolve()), trial, directory, it) for it in trial.migrations]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

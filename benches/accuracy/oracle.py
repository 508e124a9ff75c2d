"""Builds an oracle, runs it on a directory, and caches both the build and the rows that it produces."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "ast-find-accuracy"
EXTENSIONS = {
    "python": (".py", ".pyi"),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
    "typescript": (".ts", ".tsx", ".mts", ".cts"),
    "go": (".go",),
    "java": (".java",),
    "rust": (".rs",),
}

Row = dict[str, Any]
# The arguments are the build directory, the root of the project, and the source paths relative to that root.
Extractor = Callable[[Path, Path, list[str]], Iterable[Row]]


def run_command(argv: Sequence[str | Path], cwd: Path, stdin: str = "", statuses: Sequence[int] = (0,)) -> bytes:
    """Returns the stdout of `argv`. Exits if it cannot be started or its exit status is not in `statuses`."""
    try:
        result = subprocess.run(argv, cwd=cwd, input=os.fsencode(stdin), capture_output=True, check=False)
    except OSError as error:
        raise SystemExit(f"cannot run {argv[0]}: {error.strerror}") from error
    if result.returncode not in statuses:
        output = (result.stderr or result.stdout).decode(errors="replace")[-2000:]
        raise SystemExit(f"`{' '.join(map(str, argv))}` exited with status {result.returncode}\n{output}")
    return result.stdout


def list_source_files(language: str, root: Path) -> list[str]:
    """Returns the regular files of `language`, relative to `root`. Symbolic links are not followed."""
    paths = (
        Path(directory, name)
        for directory, _, names in os.walk(root)
        for name in names
        if name.endswith(EXTENSIONS[language])
    )
    return sorted(str(path.relative_to(root)) for path in paths if path.is_file() and not path.is_symlink())


def hash_files(salt: bytes, root: Path, paths: Iterable[str]) -> str:
    hasher = hashlib.sha256(salt)
    for path in paths:
        hasher.update(os.fsencode(path) + b"\0" + hashlib.sha256((root / path).read_bytes()).digest())
    return hasher.hexdigest()[:20]


def create_process_extractor(*argv: str) -> Extractor:
    """Returns an extractor that runs `argv` in the project's root, with one path a line on stdin and NDJSON on stdout.

    `{build}` in `argv` is replaced with the build directory.
    """

    def extract_rows(build_directory: Path, root: Path, paths: list[str]) -> Iterable[Row]:
        command = [argument.replace("{build}", str(build_directory)) for argument in argv]
        return map(json.loads, run_command(command, root, "".join(f"{path}\n" for path in paths)).splitlines())

    return extract_rows


@dataclass(frozen=True)
class Oracle:
    name: str
    # Relative to `PACKAGE_DIRECTORY`. These files are hashed for the cache key, and copied into the build directory.
    sources: Sequence[str]
    version_command: Sequence[str]
    build_commands: Sequence[Sequence[str]]
    extract_rows: Extractor

    def compute_cache_key(self) -> str:
        version = run_command(self.version_command, PACKAGE_DIRECTORY)
        return f"{self.name}-{hash_files(version, PACKAGE_DIRECTORY, self.sources)}"

    def ensure_built(self) -> Path:
        """Returns the build directory. Builds once for each version of `sources` and of the toolchain."""
        build_directory = CACHE_DIRECTORY / "builds" / self.compute_cache_key()
        build_directory.mkdir(parents=True, exist_ok=True)
        with (build_directory / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (build_directory / ".complete").exists():
                print(f"building the oracle {self.name}", file=sys.stderr)
                for source in self.sources:
                    shutil.copy(PACKAGE_DIRECTORY / source, build_directory)
                for command in self.build_commands:
                    run_command(command, build_directory)
                (build_directory / ".complete").touch()
        return build_directory

    def get_rows_path(self, root: Path, paths: list[str], dependencies: Sequence[str] = ()) -> Path:
        # `paths` is in the salt too, since JavaScript and TypeScript share an oracle and their dependencies.
        salt = os.fsencode("\0".join([self.compute_cache_key(), *paths]))
        content_hash = hash_files(salt, root, sorted({*paths, *dependencies}))
        return CACHE_DIRECTORY / "rows" / f"{self.name}-{content_hash}.ndjson"

    def load_rows(self, root: Path, paths: list[str], dependencies: Sequence[str] = ()) -> list[Row]:
        """Returns the rows for `paths`, cached by the content of `paths` and `dependencies`, relative to `root`."""
        rows_path = self.get_rows_path(root, paths, dependencies)
        if not rows_path.exists():
            build_directory = self.ensure_built()
            print(f"running the oracle {self.name} on {root}", file=sys.stderr)
            ndjson = "".join(json.dumps(row) + "\n" for row in self.extract_rows(build_directory, root, paths))
            rows_path.parent.mkdir(exist_ok=True)
            temp_path = rows_path.with_suffix(f".{os.getpid()}")
            temp_path.write_text(ndjson)
            temp_path.replace(rows_path)
        return [json.loads(line) for line in rows_path.read_bytes().splitlines()]

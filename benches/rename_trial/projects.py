"""Downloads one real project for each language, and runs its compiler or type checker."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# A compiler's error without its message, which can contain a renamed name: the path, the line and the error code.
Errors = Counter[tuple[str, ...]]


@dataclass(frozen=True)
class Project:
    title: str
    # Fills the given directory, and may use the second one for temporary files.
    download: Callable[[Path, Path], None]
    check: Callable[[Path], Errors]


def run_command(argv: list[str | Path], cwd: Path) -> str:
    return subprocess.run(argv, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def collect_errors(argv: list[str | Path], cwd: Path, pattern: str) -> Errors:
    """Returns the matches of `pattern` in the output of `argv`. Fails if `argv` fails without one."""
    result = subprocess.run(argv, cwd=cwd, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    errors = Counter(match.groups() for match in re.finditer(pattern, result.stdout, re.MULTILINE))
    if result.returncode and not errors:
        raise SystemExit(f"{argv[0]} exited with status {result.returncode}:\n{result.stdout[-2000:]}")
    return errors


def download_npm_package(package: str, subdirectory: str) -> Callable[[Path, Path], None]:
    def download(directory: Path, scratch: Path) -> None:
        archive = scratch / run_command(["npm", "pack", "--silent", package], scratch).strip()
        members = ["package/package.json", f"package/{subdirectory}"]
        run_command(["tar", "xzf", archive, "--strip-components=1", *members], directory)
        options = {"noEmit": True, "strict": True, "checkJs": True, "target": "esnext", "module": "preserve"}
        (directory / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "include": [subdirectory]}))

    return download


def download_werkzeug(directory: Path, scratch: Path) -> None:
    run_command([sys.executable, "-m", "pip", "download", "-q", "--no-deps", "werkzeug==3.1.3"], scratch)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        wheel.extractall(directory, [name for name in wheel.namelist() if name.endswith(".py")])
    (directory / "pyproject.toml").write_text('[project]\nname = "werkzeug"\n')


def extract_debian_package(package: str, scratch: Path) -> None:
    run_command(["apt-get", "-qq", "download", package], scratch)
    run_command(["dpkg", "-x", next(scratch.glob("*.deb")), "."], scratch)


def download_goldmark(directory: Path, scratch: Path) -> None:
    extract_debian_package("golang-github-yuin-goldmark-dev", scratch)
    shutil.copytree(scratch / "usr/share/gocode/src/github.com/yuin/goldmark", directory, dirs_exist_ok=True)


def download_http_client(directory: Path, scratch: Path) -> None:
    extract_debian_package("openjdk-17-source", scratch)
    with zipfile.ZipFile(scratch / "usr/lib/jvm/openjdk-17/lib/src.zip") as archive:
        archive.extractall(directory, [name for name in archive.namelist() if name.startswith("java.net.http/")])


def download_regex_syntax(directory: Path, scratch: Path) -> None:
    run_command(["cargo", "init", "-q", "--name", "scratch"], scratch)
    run_command(["cargo", "add", "-q", "regex-syntax@=0.8.5"], scratch)
    run_command(["cargo", "vendor", "-q", "vendor"], scratch)
    shutil.copytree(scratch / "vendor/regex-syntax", directory, dirs_exist_ok=True)
    (directory / ".cargo-checksum.json").unlink()


def check_ecma(directory: Path) -> Errors:
    return collect_errors(["tsc", "--pretty", "false"], directory, r"^(\S+)\((\d+),\d+\): error (TS\d+)")


def check_python(directory: Path) -> Errors:
    argv: list[str | Path] = ["mypy", "--check-untyped-defs", "--ignore-missing-imports", "--no-incremental", "."]
    return collect_errors(argv, directory, r"^(\S+):(\d+): error: .*\[([\w-]+)\]$")


def check_go(directory: Path) -> Errors:
    # One analyzer suffices, because the type check of each package and its tests precedes it.
    return collect_errors(["go", "vet", "-bools", "./..."], directory, r"(\S+\.go):(\d+):\d+: ")


def check_java(directory: Path) -> Errors:
    with tempfile.TemporaryDirectory() as output:
        argv: list[str | Path] = ["javac", "-nowarn", "-proc:none", "-Xmaxerrs", "9999", "-d", output]
        sources = sorted(path.relative_to(directory) for path in directory.rglob("*.java"))
        return collect_errors([*argv, *sources], directory, r"^(\S+\.java):(\d+): error")


def check_rust(directory: Path) -> Errors:
    argv: list[str | Path] = ["cargo", "check", "-q", "--lib", "--tests", "--message-format=short"]
    return collect_errors([*argv, "--target-dir", f"{directory}.target"], directory, r"^(\S+\.rs):(\d+):\d+: error")


PROJECTS = {
    "javascript": Project("ESLint 9.17", download_npm_package("eslint@9.17.0", "lib"), check_ecma),
    "typescript": Project("hls.js 1.5", download_npm_package("hls.js@1.5.17", "src"), check_ecma),
    "python": Project("Werkzeug 3.1", download_werkzeug, check_python),
    "go": Project("goldmark 1.5", download_goldmark, check_go),
    "java": Project("`java.net.http` 17", download_http_client, check_java),
    "rust": Project("regex-syntax 0.8", download_regex_syntax, check_rust),
}


def ensure_downloaded(language: str, cache_directory: Path) -> Path:
    """Returns the directory of the project in `language`, which must not be modified."""
    directory = cache_directory / language
    if not directory.exists():
        cache_directory.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache_directory) as partial, tempfile.TemporaryDirectory() as scratch:
            (Path(partial) / language).mkdir()
            PROJECTS[language].download(Path(partial) / language, Path(scratch))
            (Path(partial) / language).rename(directory)
    return directory

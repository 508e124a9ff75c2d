"""Builds the binary that the figures in docs/ describe, and writes those figures."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build_release_binary() -> Path:
    subprocess.check_call(["cargo", "build", "--release", "--locked", "-p", "ast-find"], cwd=ROOT)
    return ROOT / "target/release/ast-find"


def download_corpus() -> Path:
    return Path(subprocess.check_output([ROOT / "benches/corpus.sh"], text=True).strip())


def replace_section(path: Path, name: str, content: str) -> None:
    """Replaces the text between `<!-- name -->` and `<!-- /name -->` in the file at `path`."""
    before, _, after = re.split(f"<!-- /?{name} -->", path.read_text())
    path.write_text(f"{before}<!-- {name} -->\n{content}\n<!-- /{name} -->{after}")

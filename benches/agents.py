"""Runs agents.mts, which times each command through the command line, MCP and pi."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def benchmark_agents(binary: Path, corpus: Path) -> str:
    """Returns the Markdown table. Uses the Node 22 that .ci/agents installs if it is present, or else that on PATH."""
    node = next(ROOT.glob("target/node22/node_modules/node-*/bin/node"), None) or shutil.which("node")
    if not node or not (ROOT / "integrations/pi/node_modules").is_dir():
        raise SystemExit("the section `agents` needs Node 22 and pi; run .ci/agents once to install them")
    return subprocess.check_output([node, ROOT / "benches/agents.mts", binary, corpus], text=True).strip()

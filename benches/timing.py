"""Measures the wall time and peak memory of commands, and formats the results."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    argv: Sequence[str | Path]
    cwd: Path
    cache_directory: Path | None = None
    # If true, `cache_directory` is deleted before every run.
    cold_cache: bool = False
    stdin: Path = Path(os.devnull)

    def spawn_process(self, stdout: int) -> "subprocess.Popen[bytes]":
        environment = {**os.environ, "AST_FIND_CACHE_DIR": str(self.cache_directory or "")}
        with self.stdin.open("rb") as stdin:
            return subprocess.Popen(
                self.argv, cwd=self.cwd, env=environment, stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL
            )

    def reset_cache(self) -> None:
        if self.cold_cache and self.cache_directory:
            shutil.rmtree(self.cache_directory, ignore_errors=True)

    def capture_output(self) -> bytes:
        self.reset_cache()
        return self.spawn_process(subprocess.PIPE).communicate()[0]

    def measure_seconds(self) -> float:
        self.reset_cache()
        start_time = time.perf_counter()
        status = self.spawn_process(subprocess.DEVNULL).wait()
        elapsed = time.perf_counter() - start_time
        # ast-grep and ripgrep exit with status 1 when nothing matches, and a scan with status 3 for an error.
        if status not in (0, 1, 3):
            raise SystemExit(f"{self.argv} exited with status {status}")
        return elapsed

    def measure_peak_megabytes(self, read_delay: float = 0) -> float:
        """Returns the peak resident memory when stdout is first read after `read_delay` seconds. Requires Linux."""
        self.reset_cache()
        process = self.spawn_process(subprocess.PIPE)
        assert process.stdout
        time.sleep(read_delay)
        peak = 0
        while process.stdout.read(1 << 16):
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM"):
                    peak = int(line.split()[1])
        process.wait()
        return peak / 1024


def measure_interleaved(commands: Sequence[Command], rounds: int) -> list[float]:
    """Returns the median wall time of each of `commands`, in seconds.

    Runs are interleaved so that system load affects all commands equally. A run under 0.1 s adds four more samples.
    """
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, samples in zip(commands, times, strict=True):
            samples.append(command.measure_seconds())
            if samples[-1] < 0.1:
                samples.extend(command.measure_seconds() for _ in range(4))
    return [statistics.median(samples) for samples in times]


def compute_geometric_mean(ratios: Iterable[float]) -> float:
    return statistics.geometric_mean(ratios)


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def format_milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"

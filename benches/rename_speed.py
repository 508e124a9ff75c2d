"""Compares the preview of a rename with the search for the references of the same symbol."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from timing import Command, compute_geometric_mean, format_milliseconds, format_table, measure_interleaved

# A function and a method for each language.
SYMBOLS = {
    "python": ("django.utils.functional.lazy", "QuerySet.filter"),
    "javascript": ("MathUtils.js#clamp", "Vector3.set"),
    "typescript": ("util/isFunction.ts#isFunction", "Subscriber.next"),
    "go": ("net.SplitHostPort", "http.Header.Get"),
    "java": ("java.util.Arrays.copyOf", "java.util.Map.get"),
    "rust": ("core::mem::replace", "Vec::push"),
}


def measure_renames(corpus: Path, create_commands: Callable[[list[str], Path], list[Command]], rounds: int) -> str:
    """`create_commands` returns a cold-cache and a warm-cache command for the given arguments and directory."""
    rows: list[list[object]] = []
    ratios = []
    for language, symbols in SYMBOLS.items():
        for symbol in symbols:
            renames = create_commands(["rename", symbol, "renamed_symbol", "--unresolved=skip"], corpus / language)
            searches = create_commands([f'ref(symbol="{symbol}")'], corpus / language)
            # Any other refusal happens after all the work of a preview.
            errors = subprocess.run(renames[0].argv, cwd=corpus / language, capture_output=True, check=False).stderr
            if b'"not_found"' in errors or b'"ambiguous_symbol"' in errors:
                raise SystemExit(f"{symbol} does not name one declaration: {errors.decode()}")
            times = measure_interleaved([*renames, *searches], rounds)
            ratios.append([times[0] / times[2], times[1] / times[3]])
            cells = [
                f"{format_milliseconds(time)}, {ratio:.1f}x" for time, ratio in zip(times, ratios[-1], strict=False)
            ]
            rows.append([language, f"`{symbol}`", *cells])
            print(*rows[-1], sep="  ", file=sys.stderr)
    means = [compute_geometric_mean(column) for column in zip(*ratios, strict=True)]
    rows.append(["Mean (target)", "", *(f"**{mean:.1f}x** (at most 3x)" for mean in means)])
    return format_table(["Language", "Symbol", "First", "Repeated"], rows)

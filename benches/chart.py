"""Renders speedup ratios as an SVG bar chart."""

import math
from collections.abc import Sequence
from html import escape

LEFT_MARGIN, PLOT_WIDTH, ROW_HEIGHT = 220, 460, 44
SERIES = (("first search", "#8aa9d6"), ("repeated", "#1f5fbf"))


def render_chart(rows: Sequence[tuple[str, float, float]]) -> str:
    """Returns SVG for `rows` of (title, first-search ratio, repeated ratio), on a logarithmic axis from 0.5."""
    max_ratio = max(max(first, repeated) for _, first, repeated in rows)

    def ratio_to_x(ratio: float) -> float:
        return LEFT_MARGIN + PLOT_WIDTH * math.log(max(ratio, 0.5) / 0.5) / math.log(max_ratio / 0.5)

    bottom = 56 + ROW_HEIGHT * len(rows)
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="740" height="{bottom + 24}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">Times faster than ast-grep (wall time, logarithmic scale)</text>',
    ]
    for index, (name, colour) in enumerate(SERIES):
        elements.append(f'<rect x="{LEFT_MARGIN + 120 * index}" y="32" width="12" height="12" fill="{colour}"/>')
        elements.append(f'<text x="{LEFT_MARGIN + 120 * index + 18}" y="43">{name}</text>')
    for index, (title, *ratios) in enumerate(rows):
        y = 56 + ROW_HEIGHT * index
        elements.append(
            f'<text x="{LEFT_MARGIN - 10}" y="{y + 21}" text-anchor="end">{escape(title.strip("`"))}</text>'
        )
        for offset, ratio, (_, colour) in zip((0, 17), ratios, SERIES, strict=True):
            elements.append(
                f'<rect x="{LEFT_MARGIN}" y="{y + offset}" width="{ratio_to_x(ratio) - LEFT_MARGIN:.0f}" '
                f'height="15" fill="{colour}"/>'
            )
            elements.append(f'<text x="{ratio_to_x(ratio) + 6:.0f}" y="{y + offset + 12}">{ratio:.1f}x</text>')
    elements.append(f'<path d="M{ratio_to_x(1):.0f} 52V{bottom}" stroke="#333" stroke-dasharray="3 3"/>')
    elements.append(f'<text x="{ratio_to_x(1):.0f}" y="{bottom + 14}" text-anchor="middle">ast-grep</text>')
    return "\n".join([*elements, "</svg>\n"])

"""Loads labelled pages, aligns their labels with text blocks, and scores extracted text."""

import gzip
import html
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

SHINGLE_SIZE = 4
# Limits the alignment time on repetitive pages.
MAX_SHINGLE_OCCURRENCES = 40
WORD = re.compile(r"[^\W_]+")
CODE_BLOCK = re.compile(r"^[-\d.> ]*(`{3,})[^`\n]*\n(.*?)^[> ]*\1$", re.MULTILINE | re.DOTALL)
INLINE_SYNTAX = re.compile(
    r"\\[!-~]|(`+)(.+?)\1|\]\([^()\s]*\)|^[ >]*\d+\. |</?(?:br|su[bp]|em|strong|del)>", re.MULTILINE
)


@dataclass(frozen=True)
class LabelledPage:
    dataset: str
    page_type: str
    url: str
    html: str
    label: str

    @property
    def site(self) -> str:
        """The registrable domain without its suffix, so that subdomains and country sites share a fold."""
        labels = (urlsplit(self.url).hostname or "").split(".")
        has_two_level_suffix = len(labels) > 2 and labels[-2] in ("ac", "co", "com", "edu", "gov", "net", "org")
        return labels[:-2][-1] if has_two_level_suffix else labels[-2:][0]


def load_pages(data_directory: Path) -> list[LabelledPage]:
    pages = []
    for path in sorted(data_directory.resolve().rglob("ground-truth.json")):
        for page_id, record in sorted(json.loads(path.read_text(encoding="utf-8")).items()):
            source = gzip.decompress((path.parent / "html" / f"{page_id}.html.gz").read_bytes()).decode()
            pages.append(LabelledPage(path.parent.name, record["page_type"], record["url"], source, record["text"]))
    return pages


def split_words(text: str) -> list[str]:
    return WORD.findall(text)


def list_shingles(words: list[str], size: int = SHINGLE_SIZE) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(size)), strict=False))


def find_common_runs(page_words: list[str], label_words: list[str]) -> list[tuple[int, int, int]]:
    """Return (page offset, label offset, length) for each maximal common run of at least SHINGLE_SIZE words."""
    label_offsets = defaultdict(list)
    for offset, shingle in enumerate(list_shingles(label_words)):
        label_offsets[shingle].append(offset)
    run_lengths: Counter[tuple[int, int]] = Counter()
    previous_starts: dict[int, tuple[int, int]] = {}
    for page_offset, shingle in enumerate(list_shingles(page_words)):
        offsets = label_offsets.get(shingle, [])[:MAX_SHINGLE_OCCURRENCES]
        previous_starts = {offset: previous_starts.get(offset - 1, (page_offset, offset)) for offset in offsets}
        run_lengths.update(previous_starts.values())
    return [(*start, length + SHINGLE_SIZE - 1) for start, length in run_lengths.most_common()]


def align_label(block_texts: list[str], label: str) -> list[float]:
    """Return the share of each block's words that is in `label`. Each label word matches once, longest run first."""
    block_words = [split_words(text.lower()) for text in block_texts]
    page_words = [word for words in block_words for word in words]
    label_words = split_words(label.lower())
    page_matched, label_matched = [False] * len(page_words), [False] * len(label_words)
    for page_start, label_start, length in find_common_runs(page_words, label_words):
        free = [i for i in range(length) if not page_matched[page_start + i] and not label_matched[label_start + i]]
        if len(free) >= SHINGLE_SIZE - 1:
            for i in free:
                page_matched[page_start + i] = label_matched[label_start + i] = True
    shares, start = [], 0
    for words in block_words:
        shares.append(sum(page_matched[start : start + len(words)]) / max(len(words), 1))
        start += len(words)
    return shares


def strip_markdown(markdown: str) -> str:
    """Remove fence info strings, link destinations, list numbers and inline HTML."""
    parts = CODE_BLOCK.split(markdown)
    parts[::3] = [html.unescape(INLINE_SYNTAX.sub(r" \2 ", prose)) for prose in parts[::3]]
    return "\n".join(parts)


def score_text(label: str, text: str) -> tuple[float, float]:
    """Return the precision and recall of the shingles of `text` against those of `label`."""
    expected, actual = (Counter(list_shingles(split_words(value))) for value in (label, text))
    common_count = (expected & actual).total()
    return common_count / max(actual.total(), 1), common_count / max(expected.total(), 1)


def format_report(pages: list[LabelledPage], texts: list[str]) -> str:
    """Return mean precision, mean recall and their harmonic mean, per dataset and per page type."""
    groups = defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        score = score_text(page.label, text)
        groups[page.dataset, "all"].append(score)
        groups[page.dataset, page.page_type].append(score)
    lines = []
    for (dataset, page_type), scores in sorted(groups.items()):
        precision, recall = (sum(column) / len(scores) for column in zip(*scores, strict=True))
        f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
        lines.append(
            f"{dataset:<12}{page_type:<15}{len(scores):>4} pages  P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}"
        )
    return "\n".join(lines)

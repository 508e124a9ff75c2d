#!/usr/bin/env python3
"""Grades ast-find against the parser and type checker of each language, and updates the accuracy tables in docs/."""

import argparse
import subprocess
from dataclasses import dataclass
from pathlib import Path

from accuracy.definitions import grade_definitions
from accuracy.facts import grade_facts
from accuracy.oracle import CACHE_DIRECTORY, PACKAGE_DIRECTORY
from accuracy.scoring import format_percentage
from report import ROOT, build_release_binary, download_corpus, replace_section
from timing import format_table

LANGUAGE_TITLES = {
    "python": "Python",
    "javascript": "JavaScript",
    "typescript": "TypeScript",
    "go": "Go",
    "java": "Java",
    "rust": "Rust",
}
# For each language, the directories that accuracy/corpus.sh creates and their titles.
PROJECT_TITLES = {
    "python": {"mitmproxy": "mitmproxy", "django": "Django"},
    "javascript": {"webpack": "webpack", "lighthouse": "Lighthouse"},
    "typescript": {"hls.js": "hls.js", "tldraw": "tldraw"},
    "go": {"restic": "restic", "syncthing": "Syncthing"},
    "java": {"zookeeper": "ZooKeeper", "junit5": "JUnit 5"},
    "rust": {"tantivy": "tantivy", "jj-lib": "jj", "redb": "redb"},
}


@dataclass(frozen=True)
class GradingConfig:
    binary: Path
    languages: list[str]
    # If set, this directory is graded instead of the corpus.
    directory: Path | None
    sample_count: int


def create_facts_table(config: GradingConfig) -> str:
    rows = []
    for language in config.languages:
        scores = grade_facts(config.binary, language, config.directory or download_corpus() / language)
        for kind, score in scores.items():
            score.print_summary(f"{language} {kind}()", config.sample_count)
        cells = (
            f"{format_percentage(min(it.precision, it.recall))} of {it.expected_count:,}" for it in scores.values()
        )
        rows.append([LANGUAGE_TITLES[language], *cells])
    return format_table(["Language", "Calls", "Imports", "Definitions"], rows)


def list_projects(config: GradingConfig) -> list[tuple[str, str, Path]]:
    """Returns the language, title and root of each project to grade. Downloads the projects if needed."""
    if config.directory:
        return [(language, config.directory.name, config.directory) for language in config.languages]
    corpus = CACHE_DIRECTORY / "projects"
    subprocess.check_call([PACKAGE_DIRECTORY / "corpus.sh", corpus])
    return [
        (language, title, corpus / language / name)
        for language in config.languages
        for name, title in PROJECT_TITLES[language].items()
    ]


def create_definitions_table(config: GradingConfig) -> str:
    rows = []
    for language, title, root in list_projects(config):
        score = grade_definitions(config.binary, language, root)
        score.print_summary(title, config.sample_count)
        percentages = map(format_percentage, (score.precision, score.recall))
        rows.append([LANGUAGE_TITLES[language], title, f"{score.expected_count:,}", *percentages])
    return format_table(["Language", "Project", "Calls into it", "Precision", "Recall"], rows)


SECTIONS = {
    "facts": (create_facts_table, "docs/languages.md"),
    "definitions": (create_definitions_table, "docs/resolution.md"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", nargs="?", type=Path, help="grade this directory instead of the corpus")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run only this section; repeatable")
    parser.add_argument("--lang", action="append", choices=LANGUAGE_TITLES, help="grade only this language; repeatable")
    parser.add_argument("--binary", type=Path, help="grade this binary instead of a new release build")
    parser.add_argument("--samples", type=int, default=0, metavar="N", help="print up to N errors of each kind")
    parser.add_argument("--update-docs", action="store_true", help="rewrite the tables in docs/")
    args = parser.parse_args()
    if args.directory and not args.directory.is_dir():
        parser.error(f"{args.directory} is not a directory")
    if args.directory and not args.lang:
        parser.error("a directory requires --lang")
    if args.update_docs and args.lang:
        parser.error("--update-docs cannot be combined with --lang or a directory")
    config = GradingConfig(
        (args.binary or build_release_binary()).resolve(),
        args.lang or list(LANGUAGE_TITLES),
        args.directory and args.directory.resolve(),
        args.samples,
    )
    for name in args.only or SECTIONS:
        create_table, report_path = SECTIONS[name]
        table = create_table(config)
        print(table, end="\n\n", flush=True)
        if args.update_docs:
            replace_section(ROOT / report_path, name, table)


if __name__ == "__main__":
    main()

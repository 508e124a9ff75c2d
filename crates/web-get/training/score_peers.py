#!/usr/bin/env python3
"""Score trafilatura and rs-trafilatura on labelled pages, with the metric that train.py reports.

pip install trafilatura lxml_html_clean rs-trafilatura
crates/web-get/training/score_peers.py DATA_DIRECTORY
"""

import argparse
from pathlib import Path

import rs_trafilatura
import trafilatura
from dataset import format_report, load_pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_directory", type=Path)
    pages = load_pages(parser.parse_args().data_directory)
    # Only the labels of forums include comments.
    texts = [
        trafilatura.extract(page.html, url=page.url, include_comments=page.page_type == "forum") or "" for page in pages
    ]
    print(f"trafilatura\n{format_report(pages, texts)}")
    texts = [rs_trafilatura.extract(page.html, url=page.url).main_content for page in pages]
    print(f"rs-trafilatura\n{format_report(pages, texts)}")


if __name__ == "__main__":
    main()

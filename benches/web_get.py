#!/usr/bin/env python3
"""Compare the CPU time of web-get, trafilatura and rs-trafilatura over a directory of saved pages.

    pip install trafilatura lxml_html_clean rs-trafilatura
    benches/web_get.py PAGES_DIR [--binary target/release/web-get]

Uses every *.html and *.html.gz file under the directory. web-get fetches them from a
loopback server, so its time includes start-up, HTTP and JSON. The libraries receive the
pages in memory, so their time covers only extraction to Markdown.
"""

import argparse
import gzip
import resource
import subprocess
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import rs_trafilatura
import trafilatura


def load_pages(directory: Path) -> list[bytes]:
    plain = [path.read_bytes() for path in sorted(directory.rglob("*.html"))]
    compressed = [path.read_bytes() for path in sorted(directory.rglob("*.html.gz"))]
    return plain + [gzip.decompress(page) for page in compressed]


def start_server(pages: list[bytes]) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self) -> None:
            page = pages[int(self.path[1:])]
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def get_child_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_web_get(binary: Path, pages: list[bytes]) -> tuple[float, int]:
    """Return the CPU seconds and the number of documents."""
    with start_server(pages) as server:
        urls = "".join(f"http://127.0.0.1:{server.server_port}/{n}\n" for n in range(len(pages)))
        before = get_child_cpu_seconds()
        # The empty environment excludes proxy settings.
        run = subprocess.run([binary.resolve()], input=urls.encode(), stdout=subprocess.PIPE, env={}, check=False)
        server.shutdown()
    documents = sum(line.startswith(b'{"type":"document"') for line in run.stdout.splitlines())
    return get_child_cpu_seconds() - before, documents


def run_library(extract: Callable[[str], str | None], pages: list[bytes]) -> tuple[float, int]:
    """Return the CPU seconds and the number of documents."""
    sources = [page.decode(errors="replace") for page in pages]
    before = time.process_time()
    documents = sum(bool(extract(source)) for source in sources)
    return time.process_time() - before, documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages_dir", type=Path)
    parser.add_argument("--binary", type=Path, default=Path("target/release/web-get"))
    parser.add_argument("--rounds", type=int, default=3, help="the median round is reported")
    args = parser.parse_args()
    pages = load_pages(args.pages_dir)
    if not pages:
        parser.error(f"no *.html or *.html.gz under {args.pages_dir}")
    if not args.binary.is_file():
        parser.error(f"no {args.binary}; run: cargo build --release -p web-get")

    runners: dict[str, Callable[[], tuple[float, int]]] = {
        "web-get": lambda: run_web_get(args.binary, pages),
        "trafilatura": lambda: run_library(lambda html: trafilatura.extract(html, output_format="markdown"), pages),
        "rs-trafilatura": lambda: run_library(
            lambda html: rs_trafilatura.extract(html, output_markdown=True).content_markdown, pages
        ),
    }
    rounds = [{name: run() for name, run in runners.items()} for _ in range(args.rounds)]
    seconds = {name: median(results[name][0] for results in rounds) for name in runners}
    for name in runners:
        print(
            f"{name:<15}{1000 * seconds[name] / len(pages):6.1f} ms CPU per page"
            f"  {rounds[0][name][1]}/{len(pages)} documents  web-get ratio {seconds['web-get'] / seconds[name]:.2f}"
        )


if __name__ == "__main__":
    main()

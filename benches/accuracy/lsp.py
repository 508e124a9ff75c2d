"""A minimal Language Server Protocol client for `textDocument/definition`."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self
from urllib.parse import unquote, urlparse

from .oracle import Row

Message = dict[str, Any]


class Location(NamedTuple):
    """A path relative to the project's root, with a 1-based line and a 1-based column in code points."""

    path: str
    line: int
    col: int

    @property
    def is_external(self) -> bool:
        return self.path.startswith("..")


def create_row(location: Location, name: str, definitions: list[tuple[str, int]], is_member: bool) -> Row:
    return {**location._asdict(), "name": name, "definitions": definitions, "form": "member" if is_member else "plain"}


class LanguageClient:
    def __init__(
        self, argv: Sequence[str | Path], root: Path, environment: Mapping[str, str], options: Message
    ) -> None:
        self.root = root
        self.log_file = TemporaryFile()  # noqa: SIM115 - closed in `__exit__`
        self.process = subprocess.Popen(
            argv,
            cwd=root,
            env={**os.environ, **environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log_file,
        )
        params = {
            "processId": os.getpid(),
            "rootUri": root.as_uri(),
            "workspaceFolders": [{"uri": root.as_uri(), "name": "root"}],
            "initializationOptions": options,
            "capabilities": {
                "general": {"positionEncodings": ["utf-32"]},
                "experimental": {"serverStatusNotification": True},
            },
        }
        self.send_request("initialize", params)
        self.send_message(method="initialized", params={})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.log_file.close()

    def send_message(self, **message: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive_message(self) -> Message:
        """Returns the next message. A request from the server is answered with a null result."""
        assert self.process.stdout
        headers = {}
        while line := self.process.stdout.readline().strip():
            key, _, value = line.partition(b":")
            headers[key.lower()] = value
        if not headers:
            self.log_file.seek(0)
            log = self.log_file.read().decode(errors="replace")[-2000:]
            raise SystemExit(f"the language server for {self.root} closed its stdout\n{log}")
        message: Message = json.loads(self.process.stdout.read(int(headers[b"content-length"])))
        if "method" in message and "id" in message:
            self.send_message(id=message["id"], result=None)
        return message

    def send_request(self, method: str, params: Message) -> Message:
        """Returns the response, which has no `result` if the request failed."""
        self.send_message(id=0, method=method, params=params)
        while "method" in (message := self.receive_message()):
            pass
        return message

    def open_document(self, path: str, language: str, text: str) -> None:
        document = {"uri": (self.root / path).as_uri(), "languageId": language, "version": 1, "text": text}
        self.send_message(method="textDocument/didOpen", params={"textDocument": document})

    def close_document(self, path: str) -> None:
        self.send_message(method="textDocument/didClose", params={"textDocument": {"uri": (self.root / path).as_uri()}})

    def find_definitions(self, location: Location) -> list[Location]:
        params = {
            "textDocument": {"uri": (self.root / location.path).as_uri()},
            "position": {"line": location.line - 1, "character": location.col - 1},
        }
        result: Any = self.send_request("textDocument/definition", params).get("result") or []
        targets = [result] if "uri" in result else result
        return [self.convert_location(target["uri"], **target["range"]["start"]) for target in targets]

    def convert_location(self, uri: str, line: int, character: int) -> Location:
        return Location(os.path.relpath(unquote(urlparse(uri).path), self.root), line + 1, character + 1)

"""Runs clangd's background index of a tree, to time it or to ask it for references."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from processes import kilobytes


class Clangd:
    def __init__(self, home: Path, jobs: int) -> None:
        self.home = home
        self.process = subprocess.Popen(
            ["clangd-22", "--background-index", "--background-index-priority=normal", f"-j={jobs}",
             "--limit-references=0", "--offset-encoding=utf-32", f"--compile-commands-dir={home}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            env={**os.environ, "XDG_CACHE_HOME": str(home)})

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        header = self.process.stdout.readline()
        if not header:
            raise SystemExit("clangd ended early")
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
        if "method" in message and "id" in message:
            self.send(id=message["id"], result=None)
        return message

    def ask(self, method: str, **params: Any) -> Any:
        self.send(id="ask", method=method, params=params)
        while (message := self.receive()).get("id") != "ask":
            pass
        return message.get("result")

    def open(self, path: Path) -> None:
        document = {"uri": path.as_uri(), "languageId": "cpp", "version": 1, "text": path.read_text(errors="replace")}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def index(self) -> None:
        self.ask("initialize", rootUri=self.home.as_uri(), capabilities={"window": {"workDoneProgress": True}})
        self.send(method="initialized", params={})
        (self.home / "empty.c").touch()
        self.open(self.home / "empty.c")  # opening any file starts the background index
        while True:
            message = self.receive()
            if message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
                return

    def close(self, path: Path) -> None:
        self.send(method="textDocument/didClose", params={"textDocument": {"uri": path.as_uri()}})

    def references(self, tree: Path, path: Path, line: int, column: int) -> list[str]:
        """Each PATH:LINE in the tree for the symbol at that place of an open file. Empty if clangd answers for some
        symbol that is not written there, as it does where the file has errors."""
        places = self.ask("textDocument/references", textDocument={"uri": path.as_uri()},
                          position={"line": line - 1, "character": column - 1}, context={"includeDeclaration": True})
        found = {(Path(unquote(urlparse(place["uri"]).path)).resolve(), start["line"] + 1, start["character"] + 1)
                 for place in places or [] for start in [place["range"]["start"]]}
        if (path, line, column) not in found:
            return []
        return sorted({f"{file.relative_to(tree)}:{number}" for file, number, _ in found if file.is_relative_to(tree)})


@contextmanager
def running_clangd(tree: Path, jobs: int) -> Iterator[Clangd]:
    """Writes nothing into the tree."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(tree / "compile_commands.json", folder)
        clangd = Clangd(Path(folder), jobs)
        try:
            yield clangd
        finally:
            clangd.process.kill()
            clangd.process.wait()


def time_clangd(tree: Path, jobs: int) -> dict[str, float]:
    with running_clangd(tree, jobs) as clangd:
        start = time.monotonic()
        clangd.index()
        return {
            "seconds": time.monotonic() - start,
            "peak_mb": kilobytes(clangd.process.pid)["VmHWM"] / 1024,
            "index_mb": sum(path.stat().st_size for path in clangd.home.rglob("*.idx")) / 2**20,
        }

"""Every endpoint in every format, by size of answer. Each request is made once, for things drawn at random."""

import json
import statistics
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from client import Client, url
from subject import Subject
from table import markdown, number

REQUESTS = 12
SECONDS_A_ROW = 2
SIZES = {"under 1 KB": 1 << 10, "under 10 KB": 10 << 10, "under 100 KB": 100 << 10, "larger": 1 << 62}
FILES = 200

Arguments = dict[str, object]


class Draw:
    """Files that have a compile command, and what they define."""

    def __init__(self, subject: Subject, client: Client) -> None:
        self.tree, self.choice = subject.tree, subject.random.choice
        commands = json.loads((subject.tree / "compile_commands.json").read_text())
        sources = {(subject.tree / entry["directory"] / entry["file"]).resolve() for entry in commands}
        self.files = sorted(str(path.relative_to(self.tree)) for path in sources if path.is_relative_to(self.tree))
        self.symbols: dict[str, list[Any]] = defaultdict(list)
        for file in subject.random.sample(self.files, min(FILES, len(self.files))):
            if (answer := client.send(url("outline", file=file))).status == 200:
                symbols = json.loads(answer.body)["symbols"]
                for symbol in symbols:
                    self.symbols[symbol["kind"]].append({**symbol, "file": file})
                    symbols += symbol["children"]

    def symbol(self, *kinds: str) -> Any:
        """Of the first kind that the tree has."""
        return self.choice(next(self.symbols[kind] for kind in (*kinds, "function", "method") if self.symbols[kind]))

    def diff(self) -> bytes:
        symbol = self.symbol()
        old: bytes = (self.tree / symbol["file"]).read_bytes().split(b"\n")[symbol["line"] - 1]
        return "--- a/{file}\n+++ b/{file}\n@@ -{line} +{line} @@\n-".format(**symbol).encode() + old + b"\n+new\n"

    def arguments(self) -> dict[str, Callable[[], Arguments]]:
        def chosen(*kinds: str) -> Callable[[], Arguments]:
            return lambda: {"id": self.symbol(*kinds)["id"]}

        def file() -> Arguments:
            return {"file": self.choice(self.files)}

        def directory() -> Arguments:
            return {"path": self.choice(self.files).rpartition("/")[0] or "."}

        return {
            **dict.fromkeys(["definitions", "references"], lambda: {"name": self.symbol()["name"]}),
            **dict.fromkeys(["callers", "callees", "symbol"], chosen()),
            **dict.fromkeys(["bases", "derived", "members", "specializations"], chosen("class", "struct")),
            **dict.fromkeys(["overrides", "overridden"], chosen("method")),
            **dict.fromkeys(["includes", "includers", "file", "outline", "raw", "history", "annotate", "diff"], file),
            **dict.fromkeys(["unreferenced", "tree", "diagnostics"], directory),
            **dict.fromkeys(["impact", "projects", "health", "metrics", "openapi.yaml", "openapi.json"], lambda: {}),
            "targets": chosen("field"),
            "symbols": lambda: {"q": self.symbol()["name"][:8]},
            "search": lambda: {"q": self.symbol()["name"]},
            "call-path": lambda: {"from": self.symbol()["id"], "to": self.symbol()["id"]},
            "changes": lambda: {"old": "current", "new": "current"},
        }


def time_row(client: Client, draw: Draw, endpoint: str, form: Arguments) -> list[str] | None:
    """None if the endpoint has no such format."""
    times: dict[str, list[float]] = {size: [] for size in SIZES}
    refusal, spent = "", 0.0
    for _ in range(REQUESTS):
        content = draw.diff() if endpoint == "impact" else b""
        answer = client.send(url(endpoint, **draw.arguments()[endpoint](), **form), content)
        if answer.status == 200:
            times[next(size for size, most in SIZES.items() if len(answer.body) < most)].append(answer.milliseconds)
        elif "format" in (refusal := json.loads(answer.body)["detail"]):
            return None
        if (spent := spent + answer.milliseconds) > SECONDS_A_ROW * 1000:
            break
    if not any(times.values()):
        return [f"refused: {refusal}"] + [""] * (len(SIZES) - 1)
    return [f"{number(statistics.median(some))} ({len(some)})" if some else "" for some in times.values()]


def measure_endpoints(subject: Subject) -> str:
    rows = []
    with subject.serving() as client:
        draw = Draw(subject, client)
        for endpoint in (path.lstrip("/") for path in client.json("openapi.json")["paths"]):
            for form in ("", "text", "grep", "markdown", "dot", "atom"):
                if cells := time_row(client, draw, endpoint, {"format": form} if form else {}):
                    rows.append([f"`{endpoint}`", form or "default", *cells])
    return f"{subject.name}: median milliseconds (requests)\n\n" + markdown(["endpoint", "format", *SIZES], rows)

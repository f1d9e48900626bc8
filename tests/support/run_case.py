#!/usr/bin/python3
"""Index the sources of one .case file, and check the answers of a running `refdex up`.

usage: run_case.py REFDEX STATE URL ANSWERS PROJECT CASE      tests/service/cases.c runs it for every case

A case file is a comment, then sections, carried out in order:

  -- a/b.c --            writes that file. Options: -- a.c (crlf, bom, latin1, escapes, no-eol, symlink) --
  -- remove a/b.c --
  -- commands --         compile commands, one a line, the source last. Empty: no database.
                         Without this section every .c and .cpp file gets a plain one.
  -- options --          more arguments for `refdex index`
  -- expect --           indexes the tree, then runs each query:

      references name=side role=reference          the endpoint and its parameters, quoted as in a shell
        a.c:3 in=area read !write col=28 x1        a line of the answer; the answer has no others
        = 2 symbols                                or: = first NAME, = status 400

After PATH:LINE: in=NAME (in=- for none) is the enclosing function, xN the number of matches, and other words
are col=N, a role, a kind, precise or spelled, which some match on the line has (or, after !, none has).
A query with `= first` or `= status` lists no lines. @ROOT@ stands for the tree in every section.
Every answer must also be well formed, and the same when fetched a file and a line at a time.
"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any, TextIO
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

PRIMARY_ROLES = {"definition", "declaration", "reference", "code", "comment", "string"}


@dataclass
class Server:
    binary: str
    state: str
    url: str
    answers: TextIO  # what validate_answers.py reads

    def follow(self, link: str) -> tuple[int, Any]:
        try:
            reply = build_opener(ProxyHandler({})).open(urljoin(self.url, link), timeout=60)
        except HTTPError as error:
            reply = error
        media_type, body = reply.headers.get_content_type(), json.load(reply)
        record = {"test": "cases", "method": "GET", "url": link, "status": reply.status, "type": media_type}
        print(json.dumps({**record, "body": body}), file=self.answers)
        return reply.status, body

    def get(self, endpoint: str, parameters: list[tuple[str, str]]) -> tuple[int, Any]:
        return self.follow(f"/api/v1/{endpoint}?{urlencode(parameters)}")

    def index(self, tree: Path, project: str, options: list[str]) -> subprocess.CompletedProcess[str]:
        argv = [self.binary, "index", str(tree), "--project", project, "--state", self.state, *options]
        return subprocess.run(argv, capture_output=True, text=True, errors="replace")


def sections(case: Path) -> list[tuple[str, str]]:
    parts = re.split(r"^-- (.+) --\n", case.read_text(encoding="utf-8") + "\n", flags=re.M)
    parts[-1] = parts[-1].removesuffix("\n")
    if "expect" not in parts[1::2]:
        sys.exit(f"{case} expects nothing")
    return list(zip(parts[1::2], parts[2::2]))


def queries(text: str) -> list[list[str]]:
    """Each query of an expect section, followed by its rows."""
    found: list[list[str]] = []
    for line in filter(str.strip, text.splitlines()):
        if not line.startswith(" "):
            found.append([])
        found[-1].append(line.strip())
    return found


def write(tree: Path, heading: str, text: str) -> None:
    name, _, options = heading.partition(" (")
    path = tree / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if "symlink" in options:
        path.symlink_to(text.strip())
        return
    if "escapes" in options:
        text = re.sub(r"\\x([0-9a-f]{2})", lambda found: chr(int(found[1], 16)), text)
    if "no-eol" in options:
        text = text.rstrip("\n")
    if "crlf" in options:
        text = text.replace("\n", "\r\n")
    path.write_bytes(text.encode("latin-1" if "latin1" in options else "utf-8-sig" if "bom" in options else "utf-8"))


def write_database(tree: Path, commands: list[str] | None) -> None:
    if commands is None:
        compilers = {".c": "cc -std=gnu17", ".cpp": "c++ -std=c++20"}
        commands = [f"{compilers[p.suffix]} -I. -c {shlex.quote(str(p.relative_to(tree)))}"
                    for p in sorted(tree.rglob("*")) if p.suffix in compilers and not p.is_symlink()]
    entries = [{"directory": str(tree), "file": argv[-1], "arguments": argv} for argv in map(shlex.split, commands)]
    database = tree / "compile_commands.json"
    database.unlink(missing_ok=True)
    if entries:
        database.write_text(json.dumps(entries))


def contents(tree: Path) -> dict[Path, bytes]:
    return {p: p.read_bytes() for p in tree.rglob("*") if p.is_file()}


def lines_of(answer: Any) -> list[tuple[str, Any, Any]]:
    """Each line of an answer, as PATH:LINE, its function and the line's object."""
    return [(f"{file['path']}:{line['line']}", group["function"], line)
            for file in answer["files"] for group in file["functions"] for line in group["lines"]]


def facts(answer: Any) -> dict[str, list[str]]:
    """The words that hold for each PATH:LINE of an answer; col= stands once for each match."""
    found: dict[str, list[str]] = {}
    for place, function, line in lines_of(answer):
        words = found.setdefault(place, [])
        words.append("in=" + (function["name"] if function else "-"))
        for match in line["matches"]:
            words += [f"col={match['column']}", "precise" if match["precise"] else "spelled", *match["roles"]]
            words += [match["kind"]] if match.get("kind") else []
    for words in found.values():
        words.append(f"x{sum(w.startswith('col=') for w in words)}")
    return found


def check_form(answer: Any, project: str, sources: dict[str, bytes]) -> Iterator[str]:
    paths = [file["path"] for file in answer["files"]]
    if len(set(paths)) != len(paths) or any(file["project"] != project for file in answer["files"]):
        yield f"files repeat, or are of another project: {paths}"
    if (answer["total"]["files"], answer["total"]["lines"], answer["next"]) != (len(paths), len(facts(answer)), None):
        yield f"total {answer['total']} or next {answer['next']} disagrees with the answer"
    for file in answer["files"]:
        numbers = [line["line"] for group in file["functions"] for line in group["lines"]]
        if numbers != sorted(numbers):
            yield f"{file['path']} is out of order"
    matches = [(place, json.dumps(match)) for place, _, line in lines_of(answer) for match in line["matches"]]
    if len(set(matches)) != len(matches):
        yield "a match is repeated"
    for place, _, line in lines_of(answer):
        if any(len(PRIMARY_ROLES.intersection(match["roles"])) != 1 for match in line["matches"]):
            yield f"{place} needs exactly one of {' '.join(sorted(PRIMARY_ROLES))}"
        if source := sources.get(place.rpartition(":")[0]):
            if [line["text"]] != re.split(r"\r?\n", source.decode("utf-8-sig", "replace"))[line["line"] - 1:][:1]:
                yield f"{place} has the text {line['text']!r}"


def paged(server: Server, endpoint: str, parameters: list[tuple[str, str]]) -> list[str]:
    """The places of an answer, gathered by following `next` and `more`."""
    places: list[str] = []
    page = server.get(endpoint, [*parameters, ("limit", "1"), ("lines", "1")])[1]
    for _ in range(100):
        for file in page["files"]:
            places += facts(server.follow(file["more"])[1] if file["more"] else {"files": [file]})
        if not page["next"]:
            break
        page = server.follow(page["next"])[1]
    return places


def check(server: Server, project: str, sources: dict[str, bytes], query: str, rows: list[str]) -> Iterator[str]:
    endpoint, *words = shlex.split(query)
    parameters = [(w.partition("=")[0], w.partition("=")[2]) for w in [*words, f"project={project}"]]
    status, answer = server.get(endpoint, [*parameters, ("limit", "all"), ("lines", "all")])
    claims = {c[2] if c[1].isdigit() else c[1]: c[1:] for c in map(str.split, rows) if c[0] == "="}
    wanted_status = int(claims["status"][1]) if "status" in claims else 200
    if status != wanted_status:
        yield f"status {status}, wanted {wanted_status}: {str(answer)[:200]}"
    if status != 200 or wanted_status != 200:
        return
    yield from check_form(answer, project, {} if "version" in dict(parameters) or endpoint == "changes" else sources)
    names = [symbol["name"] for symbol in answer["symbols"]]
    if "symbols" in claims and len(names) != int(claims["symbols"][0]):
        yield f"{len(names)} symbols, wanted {claims['symbols'][0]}"
    if "first" in claims:
        if names[:1] != claims["first"][1:]:
            yield f"symbols begin {names[:3]}, wanted {claims['first'][1]}"
        return
    found = facts(answer)
    wanted = {place: rest for place, *rest in map(shlex.split, rows) if place != "="}
    yield from (f"{place} should not be there" for place in found if place not in wanted)
    for place, rest in wanted.items():
        if place not in found:
            yield f"{place} is missing"
        elif wrong := [w for w in rest if (w.lstrip("!") in found[place]) == w.startswith("!")]:
            yield f"{place} wanted {' '.join(wrong)}, has {' '.join(found[place])}"
    if endpoint != "symbols" and (pages := paged(server, endpoint, parameters)) != list(found):
        yield f"paging gives {pages}"


def run_case(server: Server, case: Path, project: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder).resolve() / "tree"
        tree.mkdir()
        commands: list[str] | None = None
        options: list[str] = []
        for heading, text in sections(case):
            text = text.replace("@ROOT@", str(tree))
            if heading == "commands":
                commands = text.splitlines()
            elif heading == "options":
                options = shlex.split(text)
            elif heading.startswith("remove "):
                (tree / heading.removeprefix("remove ")).unlink()
            elif heading != "expect":
                write(tree, heading, text)
            else:
                write_database(tree, commands)
                before = contents(tree)
                done = server.index(tree, project, options)
                if done.returncode:
                    yield f"index exited {done.returncode}: {done.stderr[-300:]}"
                    return
                print(done.stderr, end="", file=sys.stderr)
                if contents(tree) != before:
                    yield "indexing wrote into the tree"
                sources = {str(path.relative_to(tree)): content for path, content in before.items()}
                for query, *rows in queries(text):
                    try:
                        yield from (f"{query}: {fault}" for fault in check(server, project, sources, query, rows))
                    except (OSError, ValueError, KeyError, TypeError, HTTPException) as error:
                        yield f"{query}: malformed answer: {error!r}"


def main() -> int:
    if len(sys.argv) != 7:
        sys.exit(__doc__)
    binary, state, url, answers, project, case = sys.argv[1:]
    with open(answers, "a", encoding="utf-8") as log:
        faults = list(run_case(Server(binary, state, url, log), Path(case), project))
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

"""A generated tree that changes from one generation to the next, and mixed queries whose answers follow from its text.

An answer is right if it is that of one whole generation that may have been published during the request.
"""

import asyncio
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from common import REFDEX, index_command, serving
from corpora import SOURCE

FILES = 200
HEADER_PERIOD = 4  # every so many generations change the header too, and so reach every unit

Place = tuple[str, int, str]  # path, line, text


def name_of(number: int) -> str:
    return f"part{number % 10}/file{number:03}.c"


def edition_of(number: int, generation: int) -> int:
    """The last generation that rewrote a file. Each rewrites one, in turn."""
    return max(generation - (generation - number) % FILES, 0)


@lru_cache(maxsize=4 * FILES)
def source_of(number: int, edition: int) -> str:
    calls = "".join(f"    sum += hub({call});\n" for call in range(1 + (number + edition) % 5))
    return ('#include "../all.h"\n' + "\n" * (edition % 7) + f"/* edition {edition} */\n"
            f"int step_{number}(int sum)\n{{\n{calls}    return step_{(number + 1) % FILES}(sum);\n}}\n")


def header_of(generation: int) -> str:
    return ("\n" * (generation // HEADER_PERIOD % 5) + "int hub(int);\n"
            + "".join(f"int step_{number}(int);\n" for number in range(FILES)))


@lru_cache(maxsize=8)
def lines_of(generation: int) -> list[Place]:
    files = {name_of(number): source_of(number, edition_of(number, generation)) for number in range(FILES)}
    files["all.h"] = header_of(generation)
    return [(path, line, text) for path, source in sorted(files.items())
            for line, text in enumerate(source.splitlines(), 1)]


@lru_cache(maxsize=16 * FILES)
def grep(pattern: str, directory: str, generation: int) -> list[Place]:
    search = re.compile(pattern).search
    return [place for place in lines_of(generation) if place[0].startswith(directory) and search(place[2])]


def json_places(body: bytes) -> list[Place]:
    return sorted((file["path"], line["line"], line["text"]) for file in json.loads(body)["files"]
                  for group in file["functions"] for line in group["lines"])


def grep_places(body: bytes) -> list[Place]:
    rows = (row.split(":", 3) for row in body.decode().splitlines())
    return sorted((path, int(line), text) for path, line, _, text in rows)


@dataclass
class Question:
    url: str
    read: Callable[[bytes], Any]
    expected: Callable[[int], Any]  # of a generation


def choose(chance: random.Random) -> Question:
    number = chance.randrange(FILES)
    name, part = f"step_{number}", f"part{number % 10}/"

    def listing(url: str, pattern: str, directory: str = "") -> Question:
        read = grep_places if "format=grep" in url else json_places
        return Question(url, read, lambda generation: grep(pattern, directory, generation))

    return chance.choice([
        listing(f"references?name={name}", rf"{name}\("),
        listing(f"definitions?name={name}", rf"{name}\(int sum"),
        listing(f"symbols?q={name}&match=exact", rf"{name}\(int sum"),
        listing(f"callers?name={name}", rf"return {name}\("),
        listing(f"callees?name={name}", r"hub\(|return", name_of(number)),
        listing("references?name=hub&format=grep", r"hub\("),
        listing(f"references?name=hub&role=call&path={part}", r"hub\(", part),
        listing("search?text=edition&format=grep", "edition"),
        listing(f"search?regex=hub%5C(%5B34%5D&path={part}", r"hub\([34]", part),
        Question(f"raw?file={name_of(number)}", bytes.decode,
                 lambda generation: source_of(number, edition_of(number, generation))),
        Question("references?name=hub&limit=1", lambda body: json.loads(body)["total"]["lines"],
                 lambda generation: len(grep(r"hub\(", "", generation))),
    ])


async def read_answer(reader: asyncio.StreamReader) -> tuple[int, bytes, bool]:
    """The status, the body, and whether the connection stays open."""
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    if length := re.search(rb"\ncontent-length: (\d+)", head):
        body = await reader.readexactly(int(length[1]))
    else:
        body = b""
        while size := int(await reader.readline(), 16):
            body += (await reader.readexactly(size + 2))[:-2]
        await reader.readline()
    return int(head.split()[1]), body, b"\nconnection: close" not in head


@dataclass
class Workload:
    tree: Path
    state: Path
    address: str
    excused: tuple[int, ...] = ()  # statuses besides 200 that are no fault
    is_running: bool = True
    published: int = 0  # the latest generation that is known to be
    written: int = 0  # the tree's
    statuses: Counter[int] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def edit(self) -> None:
        self.written += 1
        (self.tree / name_of(self.written % FILES)).write_text(source_of(self.written % FILES, self.written))
        if self.written % HEADER_PERIOD == 0:
            (self.tree / "all.h").write_text(header_of(self.written))

    async def start_index(self, *options: str, stderr: int | None = None) -> asyncio.subprocess.Process:
        return await asyncio.create_subprocess_exec(*index_command(self.tree, self.state, 1, *options),
                                                    stdout=subprocess.DEVNULL, stderr=stderr)

    def request(self, url: str) -> bytes:
        return f"GET /api/v1/{url} HTTP/1.1\r\nHost: {self.address}\r\n\r\n".encode()

    async def served_generation(self) -> int | None:
        """None while the service has no database."""
        reader, writer = await asyncio.open_connection(*self.address.split(":"))
        writer.write(self.request("search?text=edition&format=grep"))
        status, body, _ = await read_answer(reader)
        writer.close()
        return max(map(int, re.findall(rb"edition (\d+)", body)), default=-1) if status == 200 else None

    def check(self, question: Question, first: int, status: int, body: bytes) -> None:
        self.statuses[status] += 1
        if status in self.excused:
            return
        if status != 200 or question.read(body) not in map(question.expected, range(first, self.written + 1)):
            self.faults.append(f"{question.url} gave {status} in generation {first}: {body[:300]!r}")

    async def ask(self, seed: int) -> None:
        """Keeps one connection busy while `is_running`."""
        chance = random.Random(seed)
        while self.is_running:
            reader, writer = await asyncio.open_connection(*self.address.split(":"))
            is_open = True
            while is_open and self.is_running:
                question, first, start = choose(chance), self.published, time.perf_counter()
                writer.write(self.request(question.url))
                status, body, is_open = await read_answer(reader)
                self.seconds.append(time.perf_counter() - start)
                self.check(question, first, status, body)
                if status != 200:
                    await asyncio.sleep(0.02)
            writer.close()

    def report(self) -> int:
        """Returns an exit status."""
        print(f"requests: {len(self.seconds)}, by status {dict(self.statuses)}")
        print(f"faults: {len(self.faults)}", *self.faults[:10], sep="\n")
        return 1 if self.faults else 0


@contextmanager
def workload() -> Iterator[Workload]:
    """Generation 0, indexed and served."""
    if not REFDEX.exists():
        subprocess.run([SOURCE / "scripts/build", "build"], check=True)
    with tempfile.TemporaryDirectory() as directory:
        tree, state = Path(directory) / "tree", Path(directory) / "state"
        for number in range(FILES):
            (tree / name_of(number)).parent.mkdir(parents=True, exist_ok=True)
            (tree / name_of(number)).write_text(source_of(number, 0))
        (tree / "all.h").write_text(header_of(0))
        (tree / "compile_flags.txt").write_text("-std=c17\n")
        subprocess.run(index_command(tree, state, len(os.sched_getaffinity(0))), stdout=subprocess.DEVNULL, check=True)
        with serving(state) as address:
            yield Workload(tree, state, address)

"""A tree under test, with the indexes that refdex and its peers make of it. Each is made when it is first needed."""

import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from client import Answer, Client
from common import index_command, serving
from sample import TOKEN

WARMING_NAMES = 200


def read_into_page_cache(path: Path) -> None:
    subprocess.run(["find", "-H", path, "-type", "f", "-exec", "cat", "{}", "+"],
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@dataclass
class Subject:
    tree: Path
    home: Path
    jobs: int
    random: random.Random

    @property
    def name(self) -> str:
        return self.tree.name

    def target(self, ratio: float) -> float | None:
        """The targets of queries are set for all of Linux."""
        return ratio if self.name == "linux" else None

    @cached_property
    def state(self) -> Path:
        state = self.home / "state"
        if not state.exists():
            subprocess.run(index_command(self.tree, state, self.jobs, "--only-built"), stdout=sys.stderr, check=True)
        read_into_page_cache(state)
        return state.resolve()

    @cached_property
    def environment(self) -> dict[str, str]:
        return {"PATH": os.environ["PATH"], "LC_ALL": "C", "GTAGSROOT": str(self.tree),
                "GTAGSDBPATH": str(self.home / "gtags"), "CSEARCHINDEX": str(self.home / "csearch")}

    def run(self, *command: str) -> Answer:
        """Times a peer, with less overhead than subprocess has."""
        with chdir(self.tree):
            reader, writer = os.pipe()
            start = time.perf_counter()
            pid = os.posix_spawn(f"/usr/bin/{command[0]}", command, self.environment,
                                 file_actions=[(os.POSIX_SPAWN_DUP2, writer, 1)])
            os.close(writer)
            with open(reader, "rb", buffering=0) as pipe:
                output = pipe.readall()
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            milliseconds = (time.perf_counter() - start) * 1000
        if status not in (0, 1):
            sys.exit(f"{' '.join(command)} failed")
        return Answer(status, output, milliseconds)

    def prepare_peer(self, name: str, *command: object) -> None:
        if not (self.home / name).exists():
            if name == "gtags":
                (self.home / name).mkdir()
            subprocess.run([str(word) for word in command], cwd=self.tree, env=self.environment, check=True,
                           stderr=subprocess.DEVNULL)
        read_into_page_cache(self.home / name)
        read_into_page_cache(self.tree)

    @cached_property
    def defined_names(self) -> list[str]:
        """By GNU Global, so that refdex has no say in what it is asked."""
        self.prepare_peer("gtags", "gtags", "--quiet", self.home / "gtags")
        names = self.run("global", "-c").body.decode(errors="replace").split()
        return [name for name in names if name.isascii() and name.isidentifier()]

    def any_names(self, count: int) -> list[str]:
        """Every defined name is as likely. In Linux most are the macros of hardware registers."""
        return self.random.sample(self.defined_names, min(count, len(self.defined_names)))

    def used_names(self, count: int) -> list[str]:
        """Distinct defined names, each drawn from those of a source file that is drawn at random."""
        defined, drawn = set(self.defined_names), dict[str, None]()
        sources = sorted(self.run("global", "-P", r"\.(c|cc|cpp)$").body.decode().splitlines())
        for source in self.random.choices(sources, k=count):
            names = set(TOKEN.findall((self.tree / source).read_text(errors="replace"))) & defined
            if fresh := sorted(names - drawn.keys()):
                drawn[self.random.choice(fresh)] = None
        return list(drawn)

    @contextmanager
    def serving(self) -> Iterator[Client]:
        """A new service. Its threads have connected and it has read the manifest and the dictionaries, by way of other
        names; but it has nothing else in its cache."""
        names = self.any_names(WARMING_NAMES)
        with serving(self.state) as address:
            client = Client(address)
            for name in names:
                client.get("references", name=name)
            client.get("definitions", name="there_is_no_such_name")
            yield client

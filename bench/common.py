"""What the benchmarks share: their trees, and a refdex with a state directory of its own."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from corpora import CORPORA, SOURCE, install, lay_out

REFDEX = SOURCE / "build/refdex"


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", nargs="*", metavar="TREE", default=["googletest", "gdb", "linux-net"],
                        help=f"one of {', '.join(CORPORA)}, or a directory with a compile_commands.json")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--corpora", type=Path, default=Path(tempfile.gettempdir()) / "refdex-corpora",
                        help="where the named trees are laid out")
    return parser


def prepare(options: argparse.Namespace) -> list[Path]:
    """Builds refdex, and gives the trees."""
    install("run")
    subprocess.run([SOURCE / "scripts/build", "build"], check=True)
    return [lay_out(name, options.corpora.resolve()) if name in CORPORA else Path(name).resolve()
            for name in options.trees]


def index_command(tree: Path, state: Path, jobs: int, *options: str) -> list[str]:
    return [str(REFDEX), "index", str(tree), "--state", str(state), "--jobs", str(jobs), *options]


@contextmanager
def serving(state: Path, refdex: Path = REFDEX) -> Iterator[str]:
    """Runs `refdex up`, and gives its HOST:PORT."""
    with subprocess.Popen([refdex, "up", "--state", state, "--listen", "0"], stdout=subprocess.PIPE, text=True) as up:
        try:
            assert up.stdout
            if not (line := up.stdout.readline()):
                raise SystemExit("refdex up failed")
            yield line.split("http://")[1].split()[0]
        finally:
            up.terminate()


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def median_milliseconds(action: Callable[[], object], repeats: int) -> float:
    return statistics.median(milliseconds(action) for _ in range(repeats))


def get(connection: HTTPConnection, endpoint: str, **parameters: object) -> bytes:
    connection.request("GET", f"/api/v1/{endpoint}?{urlencode(parameters)}")
    reply = connection.getresponse()
    if reply.status != 200:
        raise SystemExit(reply.read().decode())
    return reply.read()


def sql(state: Path, script: str) -> list[list[str]]:
    """The rows that a script gives, while the server runs."""
    psql = ["psql", "-XqAt0", "-F\t", "-v", "ON_ERROR_STOP=1", "-h", str(state / "postgresql/socket"), "-p", "5432"]
    done = subprocess.run([*psql, "refdex", "refdex"], input=script, stdout=subprocess.PIPE, text=True, check=True)
    return [row.split("\t") for row in done.stdout.split("\0") if row]

"""Throughput at 16 connections, beside a FastCGI handler that does nothing behind the same nginx, on wrk's cores."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client import url
from common import REFDEX, serving
from subject import Subject
from table import Row

BENCH = Path(__file__).resolve().parent
SECONDS = 4
FULL_PAGE_LINES = 250
MANY_NAMES = 100_000
FEW_NAMES = 2000
CANDIDATES = 6000
MANY_FILES = 1000


@contextmanager
def serving_nothing() -> Iterator[str]:
    """`refdex up` starts the refdex-api that lies beside it."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
        programs = Path(folder)
        programs.chmod(0o755)
        shutil.copy(REFDEX, programs)
        shutil.copytree(REFDEX.with_name("web"), programs / "web")
        subprocess.run(["gcc", "-O2", "-o", programs / "refdex-api", BENCH / "idle.c", "-lfcgi"],
                       check=True, umask=0o022)
        with serving(Path(state), programs / "refdex") as address:
            yield address


def requests_a_second(address: str, urls: list[str]) -> float:
    with tempfile.NamedTemporaryFile("w") as file:
        print(*urls, sep="\n", file=file, flush=True)
        wrk = ["wrk", "-t1", "-c16", f"-d{SECONDS}s", "-s", str(BENCH / "load.lua"),
               f"http://{address}", "--", file.name]
        report = subprocess.run(wrk, stdout=subprocess.PIPE, text=True, check=True).stdout
    found = re.search(r"Requests/sec:\s*(\S+)", report)
    if not found or "Non-2xx" in report or "Socket errors" in report:
        sys.exit(report)
    return float(found[1])


def find_full_pages(subject: Subject) -> tuple[list[str], list[str]]:
    """First pages with ten lines in each of their 25 files: of names in few files, and in many."""
    pages: tuple[list[str], list[str]] = [], []
    with subject.serving() as client:
        for name in subject.used_names(CANDIDATES):
            answer = client.json("references", name=name, sort="relevance")
            if sum(len(group["lines"]) for file in answer["files"] for group in file["functions"]) >= FULL_PAGE_LINES:
                pages[answer["total"]["files"] >= MANY_FILES].append(url("references", name=name, sort="relevance"))
    return pages


def measure_load(subject: Subject) -> Iterator[Row]:
    many = [url("references", name=name) for name in subject.any_names(MANY_NAMES)]
    narrow, wide = find_full_pages(subject)
    with serving_nothing() as nothing:
        for label, urls, target in (
                (f"{len(many):,} random names in turn", many, 1 / 4),
                (f"{len(many[:FEW_NAMES]):,} random names, repeated", many[:FEW_NAMES], 1 / 4),
                (f"{len(narrow)} pages of 250 lines, repeated, of names in under {MANY_FILES:,} files", narrow, 1 / 10),
                (f"{len(wide)} pages of 250 lines, repeated, of names in more files", wide, 1 / 10)):
            if not urls:
                continue
            with subject.serving() as client:
                if "repeated" in label:
                    for page in urls * 2:
                        client.send(page)
                ours = requests_a_second(client.address, urls)
                idle = requests_a_second(nothing, urls)
            label += ", each asked once" * (ours * SECONDS < len(urls) and urls is many)
            yield Row(subject.name, f"throughput on {label}", "/s", ours, "doing nothing", idle, subject.target(target))

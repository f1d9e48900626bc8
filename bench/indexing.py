"""A full index into an empty state directory, from start to published, beside clangd's background index."""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from clangd import time_clangd
from common import index_command, serving, sql
from processes import family, kilobytes
from subject import Subject, read_into_page_cache
from table import Row

TARGETS = {"gdb": 4, "linux-net": 2.5, "linux": 2, "googletest": 1, "llvm": 1}
SAMPLE_SECONDS = 0.5
MEASURES = [("seconds", "time", "s"), ("cpu_seconds", "CPU time", "s"), ("peak_mb", "peak memory", "MB"),
            ("index_mb", "size", "MB")]


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_refdex(tree: Path, state: Path, jobs: int, *options: str) -> dict[str, float]:
    """CPU time and memory are those of all its processes, PostgreSQL's included."""
    peak, cpu_seconds, start = 0, children_cpu_seconds(), time.monotonic()
    with subprocess.Popen(index_command(tree, state, jobs, *options), stdout=sys.stderr) as index:
        while index.poll() is None:
            sizes = [kilobytes(pid) for pid, _ in family(index.pid)]
            shared = max(size["RssShmem"] for size in sizes) + max(size["RssFile"] for size in sizes)
            peak = max(peak, shared + sum(size["RssAnon"] for size in sizes))
            try:
                index.wait(SAMPLE_SECONDS)
            except subprocess.TimeoutExpired:
                pass
    if index.returncode:
        sys.exit("refdex index failed")
    figures = {"seconds": time.monotonic() - start, "cpu_seconds": children_cpu_seconds() - cpu_seconds,
               "peak_mb": peak / 1024}
    with serving(state):
        size, text = sql(state, "SELECT pg_database_size('refdex'), bytes FROM refdex.snapshots")[0]
    return figures | {"index_mb": int(size) / 2**20, "text_mb": int(text) / 2**20}


def figures_path(subject: Subject) -> Path:
    return subject.home / "indexing.json"


def index_anew(subject: Subject) -> dict[str, float]:
    if (subject.home / "state").exists():
        shutil.rmtree(subject.home / "state")
    read_into_page_cache(subject.tree)
    figures = time_refdex(subject.tree, subject.home / "state", subject.jobs, "--only-built")
    figures_path(subject).write_text(json.dumps(figures))
    return figures


def measure_index(subject: Subject, with_clangd: bool) -> Iterator[Row]:
    ours, theirs = index_anew(subject), {}
    if with_clangd:
        cpu_seconds = children_cpu_seconds()
        theirs = time_clangd(subject.tree, subject.jobs)
        theirs["cpu_seconds"] = children_cpu_seconds() - cpu_seconds
    for key, measure, unit in MEASURES:
        yield Row(subject.name, f"full index, {measure}", unit, ours[key], "clangd", theirs.get(key),
                  TARGETS.get(subject.name) if key == "seconds" else None)


def measure_no_database(subject: Subject) -> Iterator[Row]:
    """Of a copy that lacks compile_commands.json, so every file is parsed with a guessed command."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
        copy = shutil.copytree(subject.tree, Path(folder) / subject.name, symlinks=True,
                               ignore=shutil.ignore_patterns("compile_commands.json"))
        ours = time_refdex(copy, Path(state), subject.jobs)
    for key, measure, unit in MEASURES:
        yield Row(subject.name, f"index of every file with no compile database, {measure}", unit, ours[key])


def measure_growth(small: Subject, large: Subject) -> Iterator[Row]:
    """From the figures of each tree's latest timed index, if there are any."""
    if not (figures_path(small).exists() and figures_path(large).exists()):
        return
    before, after = (json.loads(figures_path(subject).read_text()) for subject in (small, large))
    units = [len(json.loads((subject.tree / "compile_commands.json").read_text())) for subject in (small, large)]
    for key, measure in (("seconds", "indexing time"), ("peak_mb", "indexing memory")):
        label, growth = f"growth of {measure} from {small.name}", after[key] / before[key]
        yield Row(large.name, label, "x", growth, "text", after["text_mb"] / before["text_mb"], 1)
        yield Row(large.name, label, "x", growth, "units", units[1] / units[0])

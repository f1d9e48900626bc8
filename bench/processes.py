"""Reads the memory of running processes from /proc."""

import re
from collections import defaultdict
from pathlib import Path


def read(path: Path) -> str:
    """Empty if the process has ended."""
    try:
        return path.read_text()
    except OSError:
        return ""


def kilobytes(pid: int) -> dict[str, int]:
    found = re.findall(r"(\w+):\s*(\d+) kB", read(Path(f"/proc/{pid}/status")))
    return defaultdict(int, {name: int(size) for name, size in found})


def family(ancestor: int) -> list[tuple[int, str]]:
    """The id and name of a process and of each of its descendants."""
    children = defaultdict(list)
    for path in Path("/proc").glob("[0-9]*"):
        if found := re.match(r"(\d+) \((.*)\) . (\d+)", read(path / "stat")):
            children[int(found[3])].append((int(found[1]), found[2]))
    members = [(ancestor, "")]
    for pid, _ in members:
        members += children[pid]
    return members

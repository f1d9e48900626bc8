"""Text search beside csearch and ripgrep. The run fails if its lines differ from ripgrep's.

A query is a row of search-queries.tsv: text or regex, whether case matters, and the pattern. refdex gives every line
(`format=grep`). One marked `broad` in a fourth column has too many lines to list, so refdex gives its first page.
"""

import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from subject import Subject
from table import Row

LONGEST_WHOLE_LINE = 500
REPEATS = 3


@dataclass
class Query:
    way: str
    case: str
    pattern: str
    scope: str = ""

    def refdex(self) -> dict[str, str]:
        return {self.way: self.pattern, "case": self.case, "format": "json" if self.scope else "grep"}

    def ripgrep(self, jobs: int) -> list[str]:
        flags = ["-F"] * (self.way == "text") + ["-i"] * (self.case == "no")
        return ["rg", "--no-config", "-uu", "-n", "--no-heading", f"-j{jobs}", *flags, "-e", self.pattern, "."]

    def csearch(self) -> list[str]:
        pattern = re.sub(r"([^\w\s])", r"\\\1", self.pattern) if self.way == "text" else self.pattern
        return ["csearch", "-n", *["-i"] * (self.case == "no"), "--", pattern]


def lines_of(output: bytes, row: str) -> dict[tuple[str, str], str]:
    """The text of each path and line."""
    rows = re.findall(row, output.decode(errors="replace"), flags=re.M)
    return {(path, line): text for path, line, text in rows}


def differences(ours: bytes, theirs: bytes, indexed: set[str]) -> list[str]:
    """refdex shortens a long line and shows control characters as pictures, so only the places of those count."""
    found = lines_of(ours, r"^(.+?):(\d+):\d+:(.*)$")
    wanted = {place: text for place, text in lines_of(theirs, r"^\./(.+?):(\d+):(.*?)\r?$").items()
              if place[0] in indexed}
    plain = {place for place, text in wanted.items()
             if len(text) <= LONGEST_WHOLE_LINE and text.expandtabs().isprintable() and "\ufffd" not in text}
    wrong = (found.keys() ^ wanted.keys()) | {place for place in plain if found.get(place) != wanted[place]}
    return sorted(map(":".join, wrong))


def middle_row(subject: Subject, measure: str, pairs: list[tuple[float, float]], peer: str,
               target: float | None) -> Row:
    ours, theirs = sorted(pairs, key=lambda pair: pair[1] / pair[0])[(len(pairs) - 1) // 2]
    return Row(subject.name, f"{measure}, the median ratio of {len(pairs)} queries", "ms", ours, peer, theirs, target)


def measure_search(subject: Subject) -> Iterator[Row]:
    subject.prepare_peer("csearch", "cindex", subject.tree)
    rows = Path(__file__).with_name("search-queries.tsv").read_text().splitlines()
    queries = [Query(*row.split("\t")) for row in rows]
    first, again, scanned, broad = [], [], [], []
    with subject.serving() as client:
        indexed = set(client.get("search", q="path:*", format="grep").body.decode().splitlines())
        for query in queries:
            ours, *repeated = (client.get("search", **query.refdex()) for _ in range(1 + REPEATS))
            ripgrep = subject.run(*query.ripgrep(subject.jobs))
            if query.scope:
                broad.append((ours.milliseconds, ripgrep.milliseconds))
                continue
            if wrong := differences(ours.body, ripgrep.body, indexed):
                sys.exit(f"{len(wrong)} lines of {query.pattern} differ from ripgrep's, such as {wrong[0]}")
            csearch = statistics.median(subject.run(*query.csearch()).milliseconds for _ in range(REPEATS))
            first.append((ours.milliseconds, csearch))
            again.append((statistics.median(answer.milliseconds for answer in repeated), csearch))
            scanned.append((ours.milliseconds, ripgrep.milliseconds))
            print(f"{query.pattern}: {ours.milliseconds:.1f} ms, then {again[-1][0]:.1f}; csearch {csearch:.1f}",
                  file=sys.stderr)
    yield middle_row(subject, "`search`, every line, first request", first, "csearch", subject.target(3))
    yield middle_row(subject, "`search`, every line, repeated", again, "csearch", subject.target(3))
    yield middle_row(subject, "`search`, every line, first request", scanned, "ripgrep", None)
    yield middle_row(subject, "`search` with no three literal bytes, first page, first request", broad, "ripgrep", None)

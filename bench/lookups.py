"""Definitions, references and completion beside GNU Global. The two take turns, so they meet the same noise."""

import statistics
from collections.abc import Callable, Iterator

from client import Client
from subject import Subject
from table import Row

NAMES = 1000
COMPLETIONS = 200
REPEATS = 7
RARE_LINES = 10
MOST_USED = {"linux": ["kfree", "NULL", "u32"], "linux-net": ["kfree"], "gdb": ["xfree"], "openvswitch": ["xmalloc"]}
LISTED = {"linux": "kmalloc", "linux-net": "kmalloc", "gdb": "gdb_printf", "openvswitch": "ds_put_format"}


def p99(times: list[float]) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[-1]


def medians(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def compare_names(subject: Subject, endpoint: str, flag: str, names: list[str], label: str) -> Iterator[Row]:
    with subject.serving() as client:
        pairs = [(client.get(endpoint, name=name).milliseconds, subject.run("global", flag, name).milliseconds)
                 for name in names]
    tails = p99([pair[0] for pair in pairs]), p99([pair[1] for pair in pairs])
    for (ours, theirs), word in ((medians(pairs), "median"), (tails, "p99")):
        yield Row(subject.name, f"`{endpoint}` of {label}, each asked once, {word}", "ms", ours,
                  f"`global {flag}`", theirs, subject.target(2))


def compare_one(subject: Subject, client: Client, name: str, label: str, target: float, **more: str) -> Iterator[Row]:
    first, *again = (client.get("references", name=name, **more).milliseconds for _ in range(1 + REPEATS))
    theirs = statistics.median(subject.run("global", "-rx", name).milliseconds for _ in range(3))
    for ours, when in ((first, "first request"), (statistics.median(again), "repeated")):
        yield Row(subject.name, f"{label} of `{name}`, {when}", "ms", ours, "`global -rx`", theirs,
                  subject.target(target))


def measure_lookups(subject: Subject) -> Iterator[Row]:
    for draw, label in ((subject.any_names, "any defined name"), (subject.used_names, "a name from a random source")):
        yield from compare_names(subject, "definitions", "-x", draw(NAMES), label)
        yield from compare_names(subject, "references", "-rx", draw(NAMES), label)
    with subject.serving() as client:
        for name in MOST_USED.get(subject.name, []):
            yield from compare_one(subject, client, name, "first page", 20)
        if subject.name in LISTED:
            yield from compare_one(subject, client, LISTED[subject.name], "every line", 2, format="grep")


def measure_completion(subject: Subject) -> Iterator[Row]:
    """Global has only prefixes, so each kind of match is set against the first half of the same name."""
    def mistype(name: str) -> str:
        place = subject.random.randrange(1, len(name) - 1)
        return name[:place] + name[place + 1] + name[place] + name[place + 2:]

    def start(name: str) -> str:
        return name[:len(name) // 2]

    def middle(name: str) -> str:
        return name[len(name) // 4:][:len(name) // 2]

    ways: list[tuple[str, Callable[[str], str], dict[str, str], float]] = [
        ("a prefix, `match=prefix`", start, {"match": "prefix"}, 1), ("a prefix, ranked with all else", start, {}, 1),
        ("a substring", middle, {}, 0.1), ("a typo", mistype, {}, 0.1)]
    with subject.serving() as client:
        for label, typed, more, target in ways:
            pairs = [(client.get("symbols", q=typed(name), **more).milliseconds,
                      subject.run("global", "-c", start(name)).milliseconds)
                     for name in subject.used_names(COMPLETIONS) if len(name) >= 8]
            ours, theirs = medians(pairs)
            yield Row(subject.name, f"`symbols` for {label}, each asked once, median", "ms", ours,
                      "`global -c`", theirs, subject.target(target))


def measure_latency_growth(small: Subject, large: Subject) -> Iterator[Row]:
    """Of names that both trees have, and that are rare even in the larger."""
    names = small.any_names(NAMES)
    with small.serving() as in_small, large.serving() as in_large:
        pairs = [(in_small.get("references", name=name).milliseconds,
                  in_large.get("references", name=name).milliseconds) for name in names]
        rare = [pair for name, pair in zip(names, pairs)
                if 0 < in_large.json("references", name=name, limit=1)["total"]["lines"] <= RARE_LINES]
    before, after = medians(rare)
    yield Row(large.name, "`references` of a rare name, each asked once, median", "ms", after, small.name, before, 0.5)

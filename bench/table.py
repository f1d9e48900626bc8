"""The rows of bench/run's table of ratios."""

from dataclasses import dataclass

HEADINGS = ["tree", "measure", "refdex", "peer", "ratio", "target", "met"]


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def markdown_row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def markdown(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(map(markdown_row, [headings, ["---"] * len(headings), *rows]))


@dataclass
class Row:
    """The ratio is above 1 where refdex is better: the peer's figure over its own, or the reverse for a rate."""
    tree: str
    measure: str
    unit: str
    refdex: float
    peer_name: str = ""
    peer: float | None = None
    target: float | None = None

    def ratio(self) -> float:
        assert self.peer is not None
        return self.refdex / self.peer if self.unit.endswith("/s") else self.peer / self.refdex

    def is_missed(self) -> bool:
        return self.peer is not None and self.target is not None and self.ratio() < self.target

    def cells(self) -> list[str]:
        cells = [self.tree, self.measure, f"{number(self.refdex)} {self.unit}"]
        if self.peer is not None:
            cells += [f"{self.peer_name} {number(self.peer)} {self.unit}", number(self.ratio())]
            if self.target is not None:
                cells += [number(self.target), "**no**" if self.is_missed() else "yes"]
        return cells + [""] * (len(HEADINGS) - len(cells))

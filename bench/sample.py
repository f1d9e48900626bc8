"""Draws identifiers at random from a tree's source text, and asks clangd for their references."""

import json
import random
import re
from pathlib import Path

from clangd import running_clangd

# Comments, strings and #include lines match without a group, and are passed over.
TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#\s*include[^\n]*|#\s*\w+|\d\w*"""
                   r"|([A-Za-z_]\w*)", re.S)
KEYWORDS = set("""alignas alignof asm auto bool break case catch char class const const_cast constexpr continue decltype
default defined delete do double dynamic_cast else enum explicit extern false final float for friend goto if inline int
long mutable namespace new noexcept nullptr operator override private protected public register reinterpret_cast return
short signed sizeof static static_assert static_cast struct switch template this throw true try typedef typeid typename
typeof union unsigned using virtual void volatile while""".split())
INCLUDE = re.compile(r'#\s*include\s*["<]([^">]+)[">]')
NAMES_PER_FILE = 8


def built_files(tree: Path) -> list[Path]:
    """The sources of the compile database, and the tree's headers that they name, where the name fits only one."""
    entries = json.loads((tree / "compile_commands.json").read_text())
    sources = {(Path(entry["directory"]) / entry["file"]).resolve() for entry in entries}
    headers: dict[str, list[Path]] = {}
    for header in tree.rglob("*.h"):
        if not any(part.startswith(".") for part in header.relative_to(tree).parts):
            headers.setdefault(header.name, []).append(header)
    files = set(sources)
    for name in {name for source in sources for name in INCLUDE.findall(source.read_text(errors="replace"))}:
        fitting = [header for header in headers.get(Path(name).name, []) if str(header).endswith("/" + name)]
        files.update(fitting if len(fitting) == 1 else [])
    return sorted(files)


def identifiers(path: Path) -> dict[str, list[tuple[int, int]]]:
    """The line and column of each, by name."""
    text = path.read_text(errors="replace")
    found: dict[str, list[tuple[int, int]]] = {}
    line, counted = 1, 0
    for token in TOKEN.finditer(text):
        if token[1] and token[1] not in KEYWORDS:
            line += text.count("\n", counted, token.start())
            counted = token.start()
            found.setdefault(token[1], []).append((line, counted - text.rfind("\n", 0, counted)))
    return found


def clangd_sample(tree: Path, jobs: int, seed: int, size: int) -> dict[str, list[str]]:
    """clangd's lines for `size` different symbols, by the PATH:LINE:COLUMN at which each was drawn."""
    chance = random.Random(seed)
    files = built_files(tree)
    chance.shuffle(files)
    sample: dict[str, list[str]] = {}
    seen = set()
    with running_clangd(tree, jobs) as clangd:
        clangd.index()
        for path in files:
            names = identifiers(path)
            clangd.open(path)
            for name in chance.sample(sorted(names), min(NAMES_PER_FILE, len(names))):
                line, column = chance.choice(names[name])
                lines = clangd.references(tree, path, line, column)
                if lines and (name, *lines) not in seen:
                    seen.add((name, *lines))
                    sample[f"{path.relative_to(tree)}:{line}:{column}"] = lines
            clangd.close(path)
            if len(sample) >= size:
                break
    return sample

"""A light cycle that claims the cells that it can reach before the others."""

from __future__ import annotations

import sys
from typing import Tuple

Cell = Tuple[int, int]

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def around(cells: set[Cell]) -> set[Cell]:
    return {(row + down, column + right) for row, column in cells for down, right in STEPS.values()}


def worth(free: set[Cell], target: Cell, others: set[Cell]) -> tuple[int, bool, int, int]:
    """Prefers a free cell, then one that no other cycle can take too, then more cells, then a wall."""
    if target not in free:
        return 0, False, 0, 0
    own, theirs = {target}, around(others) & free
    unclaimed, claimed = free - own - theirs, 0
    while own:
        theirs = around(theirs) & unclaimed
        unclaimed -= theirs
        own = around(own) & unclaimed
        unclaimed -= own
        claimed += len(own)
    is_safe = claimed > 0 and target not in around(others)
    return 1, is_safe, claimed, -len(around({target}) & free)


row, column, free, others = 0, 0, set(), set()
for line in sys.stdin:
    keyword, *words = line.split()
    if keyword == "you":
        row, column = map(int, words)
    elif keyword == "opponent":
        others = set(zip(map(int, words[::2]), map(int, words[1::2])))
    elif keyword == "board":
        rows = [sys.stdin.readline() for _ in range(int(words[0]))]
        free = {(y, x) for y, cells in enumerate(rows) for x, cell in enumerate(cells) if cell == "."}
    elif keyword == "go":
        worths = {way: worth(free, (row + y, column + x), others) for way, (y, x) in STEPS.items()}
        print(max(worths, key=worths.__getitem__), flush=True)

"""A Connect Four player that looks five moves ahead, and likes the middle.

A side's discs are the bits of one number. Each column has a spare bit on top, so no line wraps around.
"""

from __future__ import annotations

import random
import sys

DEPTH = 5
WIN = 1000


class Search:
    def __init__(self, rows: int, columns: int) -> None:
        self.height = rows + 1
        self.order = sorted(range(columns), key=lambda column: abs(2 * column - columns + 1))
        self.masks = {column: (1 << rows) - 1 << column * self.height for column in self.order}
        self.middle = sum(self.masks[column] for column in self.order[:3])

    def has_line(self, discs: int) -> bool:
        for step in 1, self.height - 1, self.height, self.height + 1:
            pairs = discs & discs >> step
            if pairs & pairs >> 2 * step:
                return True
        return False

    def drops(self, taken: int) -> dict[int, int]:
        """The bit that a disc would take, for each column that has room."""
        free = {column: mask & ~taken for column, mask in self.masks.items()}
        return {column: cells & -cells for column, cells in free.items() if cells}

    def worth(self, own: int, other: int, depth: int, least: int = -2 * WIN, most: int = 2 * WIN) -> int:
        """The worth of a position to the side that is to move, by alpha-beta search."""
        if self.has_line(other):
            return -WIN - depth
        drops = self.drops(own | other)
        if depth == 0 or not drops:
            return bin(own & self.middle).count("1") - bin(other & self.middle).count("1")
        for bit in drops.values():
            least = max(least, -self.worth(other, own | bit, depth - 1, -most, -least))
            if least >= most:
                break
        return least


def choose(board: list[str], discs: str, chance: random.Random) -> int:
    search = Search(len(board), len(board[0]))
    cells = [
        (1 << x * search.height + y, cell) for y, row in enumerate(board[::-1]) for x, cell in enumerate(row)
    ]
    own, other = (sum(bit for bit, cell in cells if cell == disc) for disc in discs)
    drops = search.drops(own | other)
    worths = {column: -search.worth(other, own | bit, DEPTH - 1) for column, bit in drops.items()}
    return chance.choice([column for column, worth in worths.items() if worth == max(worths.values())])


discs, board, chance = "XO", [], random.Random(0)
for line in sys.stdin:
    keyword, *words = line.split()
    if keyword == "seat":
        discs = "XO" if words[0] == "1" else "OX"
    elif keyword == "seed":
        chance.seed(int(words[0]))
    elif keyword == "board":
        board = [sys.stdin.readline().strip() for _ in range(int(words[0]))]
    elif keyword == "go":
        print(choose(board, discs, chance), flush=True)

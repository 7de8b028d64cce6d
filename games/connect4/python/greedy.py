"""A Connect Four player that wins if it can, blocks if it must, and otherwise plays at random."""

from __future__ import annotations

import random
import sys


def wins(board: list[str], column: int, disc: str) -> bool:
    """Whether dropping this disc in this column makes four in a line."""
    row = sum(cells[column] == "." for cells in board) - 1

    def run(down: int, right: int) -> int:
        y, x = row + down, column + right
        while 0 <= y < len(board) and 0 <= x < len(board[0]) and board[y][x] == disc:
            y, x = y + down, x + right
        return max(abs(y - row), abs(x - column)) - 1

    return any(run(y, x) + run(-y, -x) >= 3 for y, x in ((0, 1), (1, 0), (1, 1), (1, -1)))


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
        free = [column for column, cell in enumerate(board[0]) if cell == "."]
        urgent = [column for disc in discs for column in free if wins(board, column, disc)]
        print(urgent[0] if urgent else chance.choice(free), flush=True)

"""A 2048 player. The board comes as 16 numbers, row by row, and an empty cell is 0."""

from __future__ import annotations

import sys


def choose(board: list[list[int]], legal: list[str]) -> str:
    # IMPROVE ME: try each move on the board, and prefer one that leaves many empty cells.
    return next(way for way in ("down", "left", "right", "up") if way in legal)


board, legal = [], []
for line in sys.stdin:
    keyword, *words = line.split()
    if keyword == "board":
        tiles = [int(word) for word in words]
        board = [tiles[start : start + 4] for start in range(0, 16, 4)]
    elif keyword == "legal":
        legal = [sys.stdin.readline().strip() for _ in range(int(words[0]))]
    elif keyword == "go":
        print(choose(board, legal), flush=True)

"""A light cycle. On the board, . is free, # is a wall, a digit is a cycle and a letter is a trail."""

from __future__ import annotations

import sys

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def is_free(board: list[str], row: int, column: int) -> bool:
    return 0 <= row < len(board) and 0 <= column < len(board[0]) and board[row][column] == "."


def choose(board: list[str], you: list[int], others: list[int]) -> str:
    """`you` is your row and column. `others` has the row and column of each other cycle."""
    # IMPROVE ME: keep out of dead ends, and away from cells that another cycle can enter now.
    for way, (down, right) in STEPS.items():
        if is_free(board, you[0] + down, you[1] + right):
            return way
    return "up"


board, you, others = [], [], []
for line in sys.stdin:
    keyword, *words = line.split()
    if keyword == "you":
        you = [int(word) for word in words]
    elif keyword == "opponent":
        others = [int(word) for word in words]
    elif keyword == "board":
        board = [sys.stdin.readline().strip() for _ in range(int(words[0]))]
    elif keyword == "go":
        print(choose(board, you, others), flush=True)

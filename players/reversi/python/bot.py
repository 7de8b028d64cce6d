#!/usr/bin/env python3
"""A Reversi player. protocol.md describes the messages. Needs Python 3.8 or later."""

from __future__ import annotations

import sys
from typing import Dict, NamedTuple, Tuple

Hex = Tuple[int, int]  # q and r. The third coordinate is -q - r.
Board = Dict[Hex, str]  # Each cell is "O", "X", or "_" if it is empty.

DIRECTIONS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
OTHER = {"O": "X", "X": "O"}


class Position(NamedTuple):
    board: Board
    mover: str  # The symbol of the player whose turn it is.


# To show your thinking in the visualizer: print("@mark 1 -2 1 why", file=sys.stderr)
# protocol.md also has @heat, for a number in every cell, and @value, for a chart.
def choose(position: Position) -> Hex:
    """IMPROVE ME: return one of the legal moves. To look ahead, use `legal`, `play` and `result`."""
    return max(legal(position), key=lambda move: len(flips(position, move)))


def flips(position: Position, move: Hex) -> list[Hex]:
    """The discs that a move on an empty cell would flip."""
    board, mover = position
    flipped = []
    for dq, dr in DIRECTIONS:
        run, at = [], (move[0] + dq, move[1] + dr)
        while board.get(at) == OTHER[mover]:
            run.append(at)
            at = (at[0] + dq, at[1] + dr)
        if board.get(at) == mover:
            flipped += run
    return flipped


def legal(position: Position) -> list[Hex]:
    """The mover's moves. There is at least one, unless the game is over."""
    return [at for at, cell in position.board.items() if cell == "_" and flips(position, at)]


def play(position: Position, move: Hex) -> Position:
    """The position after a legal move. If the other player has no move there, the mover goes again."""
    board = {**position.board, **dict.fromkeys([move, *flips(position, move)], position.mover)}
    after = Position(board, OTHER[position.mover])
    return after if legal(after) else Position(board, position.mover)


def result(position: Position, player: str) -> int | None:
    """By how many discs `player` has won. It is negative for a loss, and None until the game is over."""
    cells = list(position.board.values())
    return None if legal(position) else cells.count(player) - cells.count(OTHER[player])


def parse_board(rows: list[str]) -> Board:
    radius = len(rows) // 2
    return {
        (q, r): cell
        for r, row in enumerate(rows, -radius)
        for q, cell in enumerate(row.split(), max(-radius, -radius - r))
    }


def main() -> None:
    board: Board = {}
    mine = ""
    for line in sys.stdin:
        keyword, *values = line.split()
        if keyword == "symbols":
            mine = values[0]
        elif keyword == "board":
            board = parse_board([input() for _ in range(int(values[0]))])
        elif keyword == "go":
            q, r = choose(Position(board, mine))
            # Only replies go to stdout. To debug, print(..., file=sys.stderr).
            print(f"{q} {r} {-q - r}", flush=True)


if __name__ == "__main__":
    main()

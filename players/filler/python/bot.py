#!/usr/bin/env python3
"""A Filler player for both dialects. protocol.md describes the messages. Needs Python 3.8 or later."""

from __future__ import annotations

import sys
from typing import NamedTuple, Tuple

Cell = Tuple[int, int]  # Row and column, from 0.


class Position(NamedTuple):
    board: list[str]  # "." is an empty cell. A cell that is neither player's is a wall.
    piece: list[str]  # Every cell but "." is solid.
    mine: str  # The symbols of your cells.
    theirs: str


# To show your thinking in the visualizer: print("@mark 8 2 why", file=sys.stderr)
# protocol.md also has @heat, for a number in every cell, and @value, for a chart.
def choose(position: Position, legal: list[Cell]) -> Cell:
    """IMPROVE ME: return one of the legal placements. There is at least one."""
    board = position.board
    middle_row, middle_column = len(board) // 2, len(board[0]) // 2
    return min(legal, key=lambda at: abs(at[0] - middle_row) + abs(at[1] - middle_column))


def cells(rows: list[str], symbols: str) -> set[Cell]:
    return {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell in symbols}


def placements(position: Position) -> list[Cell]:
    """Every place for the piece's top left corner, which may be off the board."""
    solid, empty = cells(position.piece, "*O"), cells(position.board, ".")
    legal = []
    for row, column in sorted(cells(position.board, position.mine)):
        if all((row + r, column + c) not in empty for r in (-1, 0, 1) for c in (-1, 0, 1)):
            continue
        # One solid cell lies on this cell of ours, and all the others must lie on empty ones.
        for grip in sorted(solid):
            top, left = row - grip[0], column - grip[1]
            if all((top + r, left + c) in empty for r, c in solid if (r, c) != grip):
                legal.append((top, left))
    return legal


def main() -> None:
    first = input().startswith("$$$ exec p1")
    for header in sys.stdin:
        # 42 says "Plateau ROWS COLUMNS:", and 01-edu says "Anfield COLUMNS ROWS:".
        anfield = header.startswith("Anfield")
        height_at = 2 if anfield else 1
        input()  # The column numbers.
        board = [input().split(" ", 1)[1] for _ in range(int(header.split()[height_at].strip(":")))]
        piece = [input() for _ in range(int(input().split()[height_at].strip(":")))]
        one, two = ("@a", "$s") if anfield else ("Oo", "Xx")
        position = Position(board, piece, one, two) if first else Position(board, piece, two, one)
        legal = placements(position)
        row, column = choose(position, legal) if legal else (0, 0)
        # Only replies go to stdout, each in one write. To debug, print(..., file=sys.stderr).
        sys.stdout.write(f"{column} {row}\n" if anfield else f"{row} {column}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()

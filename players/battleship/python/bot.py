#!/usr/bin/env python3
"""A Battleship player. protocol.md describes the messages. Needs Python 3.8 or later."""

from __future__ import annotations

import random
import sys
from typing import NamedTuple


class Position(NamedTuple):
    own: list[str]  # "." is water and "#" a ship. The enemy's shots are marked as in `enemy`.
    enemy: list[str]  # "." is unknown, "o" a miss, "x" a hit and "*" a sunk ship.
    fleet: list[int]  # The sizes of each side's ships.


# To show your thinking in the visualizer: print("@mark 4 7 why", file=sys.stderr)
# protocol.md also has @heat, for a number in every cell, and @value, for a chart.
def choose(position: Position) -> tuple[int, int]:
    """IMPROVE ME: return the (row, column) to fire at, counted from 1."""
    enemy = position.enemy
    unknown = [
        (row, column)
        for row, cells in enumerate(enemy, 1)
        for column, cell in enumerate(cells, 1)
        if cell == "."
    ]
    return random.choice(unknown or [(1, 1)])


def place_ship(own: list[str], size: int) -> str:
    """Lay the ship along any row with room. With none, the referee finds a place."""
    starts = [
        f"{row} {column} right"
        for row, cells in enumerate(own, 1)
        for column in range(1, len(cells) + 1)
        if cells.startswith("." * size, column - 1)
    ]
    return random.choice(starts or ["random"])


def main() -> None:
    boards: dict[str, list[str]] = {}
    fleet: list[int] = []
    for line in sys.stdin:
        keyword, *values = line.split()
        if keyword == "seed":
            random.seed(int(values[0]))
        elif keyword == "fleet":
            fleet = [int(size) for size in values]
        elif keyword in ("own", "enemy"):
            boards[keyword] = [input() for _ in range(int(values[0]))]
        elif keyword == "go":
            if values[0] == "place":
                reply = place_ship(boards["own"], int(values[1]))
            else:
                row, column = choose(Position(boards["own"], boards["enemy"], fleet))
                reply = f"{row} {column}"
            # Only replies go to stdout. To debug, print(..., file=sys.stderr).
            print(reply, flush=True)


if __name__ == "__main__":
    main()

"""A Gomoku bot that builds its own rows, and blocks only a row of four.

It speaks gridref's JSON protocol, because Gomocup's has no seed. With a seed, its games differ, so that a student's bot
cannot win them by repeating one line of play.
"""

import json
import random
import sys
from collections import Counter

Cell = tuple[int, int]
MINE, THEIRS = 1, 2
# What a row of five cells is worth, by the number of stones in it. A row with stones of both sides is worth nothing.
WORTH = {MINE: [0, 1, 8, 60, 100000, 0], THEIRS: [0, 0, 0, 0, 10000, 0]}


def choose(size: int, stones: dict[Cell, int], chance: random.Random) -> Cell:
    directions = [(1, 0), (0, 1), (1, 1), (1, -1)]
    starts = {
        (x - back * dx, y - back * dy, dx, dy)
        for x, y in stones
        for dx, dy in directions
        for back in range(5)
    }
    worth = Counter[Cell]()
    for x, y, dx, dy in starts:
        row = [(x + step * dx, y + step * dy) for step in range(5)]
        owners = [stones[cell] for cell in row if cell in stones]
        if min(*row[0], *row[4]) >= 0 and max(*row[0], *row[4]) < size:
            value = WORTH[owners[0]][len(owners)] if len(set(owners)) == 1 else 0
            worth.update({cell: value for cell in row if cell not in stones})
    if not stones:
        return size // 2 + chance.randint(-2, 2), size // 2 + chance.randint(-2, 2)
    empty = worth or [(x, y) for x in range(size) for y in range(size) if (x, y) not in stones]
    return max(sorted(empty), key=lambda cell: (worth[cell] + 1) * chance.uniform(0.8, 1))


def main() -> None:
    start = json.loads(sys.stdin.readline())
    own, chance = "XO"[start["seat"] - 1], random.Random(start["seed"])
    for message in map(json.loads, sys.stdin):
        if message["type"] == "turn":
            rows = message["view"]["board"]
            cells = [((x, y), stone) for y, row in enumerate(rows) for x, stone in enumerate(row)]
            stones = {cell: MINE if stone == own else THEIRS for cell, stone in cells if stone != "."}
            x, y = choose(len(rows), stones, chance)
            print(f"{x},{y}", flush=True)


if __name__ == "__main__":
    main()

"""A Gomoku bot that weighs every row of five cells, for both sides."""

import sys
from collections import Counter

Cell = tuple[int, int]
MINE, THEIRS = 1, 2
# What a row of five cells is worth, by the number of stones in it. A row with stones of both sides is worth nothing.
WORTH = {MINE: [0, 3, 22, 300, 100000, 0], THEIRS: [0, 2, 16, 170, 10000, 0]}


def choose(size: int, stones: dict[Cell, int]) -> Cell:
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
    middle = size // 2
    empty = worth or [(x, y) for x in range(size) for y in range(size) if (x, y) not in stones]
    return max(empty, key=lambda cell: (worth[cell], -abs(cell[0] - middle) - abs(cell[1] - middle), cell))


def main() -> None:
    size, stones = 0, dict[Cell, int]()
    for line in sys.stdin:
        command, _, rest = line.strip().partition(" ")
        if command == "START":
            size, stones = int(rest), {}
            print("OK", flush=True)
        elif command == "TURN":
            x, y = map(int, rest.split(","))
            stones[x, y] = THEIRS
        elif command == "BOARD":
            stones = {}
            while (stone := sys.stdin.readline().strip()) != "DONE":
                x, y, who = map(int, stone.split(","))
                stones[x, y] = who
        elif command == "ABOUT":
            print('name="balanced"', flush=True)
        elif command == "END":
            return
        if command in ("BEGIN", "TURN", "BOARD"):
            x, y = choose(size, stones)
            stones[x, y] = MINE
            print(f"{x},{y}", flush=True)


if __name__ == "__main__":
    main()

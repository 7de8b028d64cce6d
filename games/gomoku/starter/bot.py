"""A Gomoku bot that speaks Gomocup's protocol. It plays next to a stone, without a plan."""

import random
import sys

Cell = tuple[int, int]
MINE, THEIRS = 1, 2


def choose(size: int, stones: dict[Cell, int]) -> Cell:
    """Returns an empty cell as (column, row). `stones` says who has each cell that is taken."""
    # IMPROVE ME: complete your own rows of four, and block your opponent's.
    around = [(x + dx, y + dy) for x, y in stones for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    empty = [(x, y) for x, y in around if 0 <= x < size and 0 <= y < size and (x, y) not in stones]
    return random.Random(str(stones)).choice(empty) if empty else (size // 2, size // 2)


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
            print('name="starter"', flush=True)
        elif command == "END":
            return
        if command in ("BEGIN", "TURN", "BOARD"):
            x, y = choose(size, stones)
            stones[x, y] = MINE
            print(f"{x},{y}", flush=True)


if __name__ == "__main__":
    main()

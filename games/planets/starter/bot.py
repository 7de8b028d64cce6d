"""A Planet Wars bot. It sends one fleet at a time, to the weakest planet that it can take."""

import math
import sys
from typing import NamedTuple

NOBODY, ME, OPPONENT = 0, 1, 2


class Planet(NamedTuple):
    number: int
    x: float
    y: float
    owner: int
    ships: int
    growth: int


class Fleet(NamedTuple):
    owner: int
    ships: int
    source: int
    target: int
    trip: int
    turns_left: int


def turns_between(one: Planet, other: Planet) -> int:
    return math.ceil(math.dist((one.x, one.y), (other.x, other.y)))


def choose(planets: list[Planet], fleets: list[Fleet]) -> list[tuple[int, int, int]]:
    """Returns this turn's orders. Each is (from, to, ships)."""
    # IMPROVE ME: prefer planets that are near and grow fast, send several fleets, and defend your own planets.
    mine = [planet for planet in planets if planet.owner == ME]
    others = [planet for planet in planets if planet.owner == NOBODY and planet.growth > 0]
    if not mine or not others or any(fleet.owner == ME for fleet in fleets):
        return []
    source = max(mine, key=lambda planet: planet.ships)
    target = min(others, key=lambda planet: planet.ships + turns_between(source, planet))
    # A planet is taken only if it will have paid for itself within 50 turns.
    is_worth_it = target.ships < source.ships and target.ships < 50 * target.growth
    return [(source.number, target.number, target.ships + 1)] if is_worth_it else []


def main() -> None:
    planets: list[Planet] = []
    fleets: list[Fleet] = []
    for line in sys.stdin:
        kind, *words = line.split()
        if kind == "P":
            planets.append(Planet(len(planets), float(words[0]), float(words[1]), *map(int, words[2:])))
        elif kind == "F":
            fleets.append(Fleet(*map(int, words)))
        elif kind == "go":
            for order in choose(planets, fleets):
                print(*order)
            print("go", flush=True)
            planets, fleets = [], []


if __name__ == "__main__":
    main()

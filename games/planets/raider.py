"""A Planet Wars bot that keeps enough ships at home, and takes the planets that pay back soonest."""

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
    # How many more of my ships than the opponent's are on their way to each planet.
    coming = [0] * len(planets)
    for fleet in fleets:
        coming[fleet.target] += fleet.ships if fleet.owner == ME else -fleet.ships
    orders = []
    for source in (planet for planet in planets if planet.owner == ME):
        spare = source.ships + min(0, coming[source.number])
        wanted = []
        for target in (planet for planet in planets if planet.growth > 0 and planet != source):
            turns = turns_between(source, target)
            defenders = target.ships + (target.growth * turns if target.owner == OPPONENT else 0)
            needed = (-target.ships if target.owner == ME else defenders + 1) - coming[target.number]
            payback = 2 * turns + (needed / target.growth if target.owner == NOBODY else 0)
            if needed > 0 and payback < 70:
                wanted.append((payback, target.number, needed))
        for _, number, needed in sorted(wanted)[:4]:
            if needed <= spare:
                orders.append((source.number, number, needed))
                spare -= needed
                coming[number] += needed
    return orders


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

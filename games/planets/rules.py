"""The rules of Planet Wars, and the engine's side of the 2010 contest's protocol."""

from __future__ import annotations

import json
import math
import random
import re
import sys
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Order = tuple[int, int, int]
ORDER = re.compile(r"\s*(-?[0-9]{1,9})\s+(-?[0-9]{1,9})\s+(-?[0-9]{1,9})\s*")
SEATS = (1, 2)
# A map from the seed has this many pairs of planets, and one more planet in the middle.
PAIRS = 11
MIDDLE = 12.0
LEAST_GAP = 2.5
MOST_PLANETS = 200
DRAWN_SIDE = 25
LEGEND = {
    "N": {"shape": "ring", "meaning": "A planet with no owner"},
    "A": {"shape": "circle", "owner": 1, "meaning": "A planet of player 1"},
    "B": {"shape": "square", "owner": 2, "meaning": "A planet of player 2"},
    "a": {"shape": "triangle", "owner": 1, "meaning": "A fleet of player 1"},
    "b": {"shape": "diamond", "owner": 2, "meaning": "A fleet of player 2"},
}


@dataclass
class Planet:
    x: float
    y: float
    owner: int
    ships: int
    growth: int


@dataclass
class Fleet:
    owner: int
    ships: int
    source: int
    target: int
    trip: int
    turns_left: int


def planets_from_seed(chance: random.Random) -> list[Planet]:
    """Makes a map that looks the same from both players' planets, so neither seat has an advantage."""
    planets = [Planet(MIDDLE, MIDDLE, 0, chance.randint(1, 100), chance.randint(0, 5))]
    while len(planets) < 1 + 2 * PAIRS:
        # Sixteenths are exact in binary, so the two sides' distances round in the same way.
        dx, dy = (chance.randint(-192, 192) / 16 for _ in range(2))
        is_home = len(planets) == 1
        is_crowded = any(math.dist((MIDDLE + dx, MIDDLE + dy), (it.x, it.y)) < LEAST_GAP for it in planets)
        if is_crowded or is_home and math.hypot(dx, dy) < 5:
            continue
        ships, growth = (100, 5) if is_home else (chance.randint(1, 100), chance.randint(1, 5))
        for seat, side in [(1, 1), (2, -1)]:
            planets.append(
                Planet(MIDDLE + side * dx, MIDDLE + side * dy, seat if is_home else 0, ships, growth)
            )
    return planets


def planets_from_map(text: str) -> list[Planet]:
    """Reads a map in the contest's format. A mistake raises ValueError."""
    planets = []
    for number, line in enumerate(text.splitlines(), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        try:
            kind, x, y, owner, ships, growth = words
            planet = Planet(float(x), float(y), int(owner), int(ships), int(growth))
        except ValueError:
            kind = ""
        if (
            kind != "P"
            or planet.owner not in (0, 1, 2)
            or min(planet.ships, planet.growth) < 0
            or not abs(planet.x) + abs(planet.y) < 1e6
        ):
            raise ValueError(f"line {number} of the map is not P X Y OWNER SHIPS GROWTH")
        planets.append(planet)
    if len(planets) > MOST_PLANETS or not {1, 2} <= {planet.owner for planet in planets}:
        raise ValueError(f"a map needs a planet for each player, and has at most {MOST_PLANETS}")
    return planets


class Game:
    def __init__(self, start: Json) -> None:
        self.random = random.Random(start["seed"])
        self.planets = planets_from_map(start["map"]) if "map" in start else planets_from_seed(self.random)
        self.fleets: list[Fleet] = []
        self.turn, self.last_turn = 0, start["options"]["turns"]
        if not 1 <= self.last_turn <= 1000:
            raise ValueError("--turns must be from 1 to 1000")

    def orders_in(self, seat: int, reply: str) -> list[Order] | Json:
        """Reads one player's orders, or returns the refusal. The reply's last line is `go`."""
        orders, ships_left = [], [planet.ships for planet in self.planets]
        lines = reply.split("\n")
        for line in lines[:-1] if lines[-1].strip().lower() == "go" else lines:
            match = ORDER.fullmatch(line)
            if not match:
                return {
                    "malformed": f"expected an order FROM TO SHIPS, or go, and not {line[:40]!r}",
                    "seat": seat,
                }
            source, target, ships = map(int, match.groups())
            if not (0 <= source < len(self.planets) and 0 <= target < len(self.planets)):
                return {
                    "illegal": f"{line}: the planets are numbered from 0 to {len(self.planets) - 1}",
                    "seat": seat,
                }
            if self.planets[source].owner != seat:
                return {"illegal": f"{line}: planet {source} is not yours", "seat": seat}
            if not 0 <= ships <= ships_left[source]:
                return {
                    "illegal": f"{line}: planet {source} has {ships_left[source]} ships to send",
                    "seat": seat,
                }
            if ships > 0 and source != target:
                ships_left[source] -= ships
                orders.append((source, target, ships))
        return orders

    def launch(self, seat: int, orders: list[Order]) -> None:
        """Makes one fleet of all the ships that go the same way on this turn."""
        fleets: dict[tuple[int, int], Fleet] = {}
        for source, target, ships in orders:
            start, end = self.planets[source], self.planets[target]
            trip = max(1, math.ceil(math.dist((start.x, start.y), (end.x, end.y))))
            fleets.setdefault((source, target), Fleet(seat, 0, source, target, trip, trip)).ships += ships
            start.ships -= ships
        self.fleets += fleets.values()

    def advance(self) -> None:
        self.turn += 1
        forces = [[0, 0, 0] for _ in self.planets]
        for fleet in self.fleets:
            fleet.turns_left -= 1
            if fleet.turns_left == 0:
                forces[fleet.target][fleet.owner] += fleet.ships
        self.fleets = [fleet for fleet in self.fleets if fleet.turns_left > 0]
        for planet, force in zip(self.planets, forces):
            force[planet.owner] += planet.ships + (planet.growth if planet.owner else 0)
            largest, second, _ = sorted(force, reverse=True)
            planet.ships = largest - second
            if largest > second:
                planet.owner = force.index(largest)

    def play(self, step: Json) -> Json:
        if any(step["faults"]):
            winners = [seat for seat in SEATS if not step["faults"][seat - 1]]
            if winners:
                return self.ending(winners[0], f"player {3 - winners[0]} made no move")
            return self.ending(None, "neither player made a move")
        orders = {}
        for seat in SEATS:
            own = self.orders_in(seat, step["replies"][seat - 1])
            if isinstance(own, dict):
                return own
            orders[seat] = own
        for seat in SEATS:
            self.launch(seat, orders[seat])
        self.advance()
        return self.position()

    def owned_by(self, seat: int) -> list[Planet | Fleet]:
        everything: list[Planet | Fleet] = [*self.planets, *self.fleets]
        return [it for it in everything if it.owner == seat]

    def scores(self) -> list[int]:
        return [sum(it.ships for it in self.owned_by(seat)) for seat in SEATS]

    def text_for(self, seat: int) -> str:
        """The whole position, in which this seat is player 1."""
        seen = {0: 0, seat: 1, 3 - seat: 2}
        planets = [f"P {it.x} {it.y} {seen[it.owner]} {it.ships} {it.growth}\n" for it in self.planets]
        fleets = [
            f"F {seen[it.owner]} {it.ships} {it.source} {it.target} {it.trip} {it.turns_left}\n"
            for it in self.fleets
        ]
        return "".join(planets + fleets) + "go\n"

    def sample_for(self, seat: int) -> list[str]:
        own = [number for number, planet in enumerate(self.planets) if planet.owner == seat]
        if not own:
            return ["go"]
        source, target = self.random.choice(own), self.random.randrange(len(self.planets))
        return ["go", f"{source} {target} {self.planets[source].ships // 2}\ngo"]

    def picture(self) -> Json:
        left, top = min(it.x for it in self.planets), min(it.y for it in self.planets)
        span = max(1, *(max(it.x - left, it.y - top) for it in self.planets))
        cells = [["."] * DRAWN_SIDE for _ in range(DRAWN_SIDE)]

        def mark(x: float, y: float, glyph: str) -> None:
            cells[round((y - top) / span * (DRAWN_SIDE - 1))][round((x - left) / span * (DRAWN_SIDE - 1))] = (
                glyph
            )

        for fleet in self.fleets:
            start, end, behind = (
                self.planets[fleet.source],
                self.planets[fleet.target],
                fleet.turns_left / fleet.trip,
            )
            mark(end.x + (start.x - end.x) * behind, end.y + (start.y - end.y) * behind, ".ab"[fleet.owner])
        for planet in self.planets:
            mark(planet.x, planet.y, "NAB"[planet.owner])
        first, second = (sum(planet.owner == seat for planet in self.planets) for seat in SEATS)
        return {
            "board": ["".join(row) for row in cells],
            "caption": f"Turn {self.turn}. Planets: {first} against {second}.",
        }

    def ending(self, winner: int | None, reason: str) -> Json:
        return {"end": {"winner": winner, "reason": reason}, "scores": self.scores(), "draw": self.picture()}

    def position(self) -> Json:
        alive, (first, second) = [seat for seat in SEATS if self.owned_by(seat)], self.scores()
        if len(alive) < 2:
            return self.ending(alive[0] if alive else None, "a player has no planets and no fleets")
        if self.turn >= self.last_turn:
            return self.ending(
                None if first == second else 1 if first > second else 2, "the last turn was played"
            )
        return {
            "to_move": list(SEATS),
            "send": [self.text_for(seat) for seat in SEATS],
            "samples": [self.sample_for(seat) for seat in SEATS],
            "scores": [first, second],
            "draw": self.picture(),
        }


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "start":
            try:
                game = Game(request)
                answer = game.position() | {"legend": LEGEND}
            except ValueError as error:
                answer = {"error": str(error)}
        else:
            answer = game.play(request)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

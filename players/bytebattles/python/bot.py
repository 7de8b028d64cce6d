#!/usr/bin/env python3
"""A ByteBattles player. protocol.md describes the messages. Needs Python 3.8 or later."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from typing import NamedTuple

DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Link(NamedTuple):
    name: str
    identity: str  # "D1" to "V4", or "?" for a hidden enemy link.
    row: int
    column: int
    step: int
    is_revealed: bool


@dataclass
class Position:
    forward: str  # "down" for player 1, and "up" for player 2.
    board: list[str] = field(default_factory=list)
    mine: list[Link] = field(default_factory=list)  # The links that are still on the board.
    theirs: list[Link] = field(default_factory=list)
    data: list[int] = field(default_factory=list)  # How many you have downloaded, and then the enemy.
    viruses: list[int] = field(default_factory=list)
    cards: dict[int, str] = field(default_factory=dict)  # The letter of each card that is ready, by number.
    enemy_played: str = ""  # The letters of the cards that the enemy has played.
    may_play_card: bool = False


# To show your thinking in the visualizer: print("@mark 3 4 why", file=sys.stderr)
# protocol.md also has @heat, for a number in every cell, and @value, for a chart.
def choose(position: Position) -> str:
    """IMPROVE ME: return a reply. This runs its data forward, and plays no card."""
    link, direction = max(
        legal_moves(position),
        key=lambda move: (move[1] == position.forward, move[0].identity.startswith("D")),
    )
    return f"move {link.name} {direction}"


def legal_moves(position: Position) -> list[tuple[Link, str]]:
    home = 0 if position.forward == "down" else 7
    legal = []
    for link in position.mine:
        for direction, (down, right) in DIRECTIONS.items():
            row, column = link.row + down * link.step, link.column + right * link.step
            if 0 <= row < 8 and 0 <= column < 8:
                blockers = ["X", *(own.name for own in position.mine), *(["S"] if row == home else [])]
                allowed = position.board[row][column] not in blockers
            else:
                allowed = direction == position.forward
            if allowed:
                legal.append((link, direction))
    return legal


def main() -> None:
    position = Position("down")
    for line in sys.stdin:
        keyword, *values = line.split()
        if keyword == "seat":
            position.forward = "down" if values[0] == "1" else "up"
        elif keyword == "score":
            position.data = [int(values[0]), int(values[1])]
        elif keyword == "viruses":
            position.viruses = [int(values[0]), int(values[1])]
        elif keyword == "link" and values[2] != "-1":
            row, column, step = map(int, values[2:5])
            link = Link(values[0], values[1], row, column, step, values[5] == "revealed")
            is_mine = link.name.islower() == (position.forward == "down")
            (position.mine if is_mine else position.theirs).append(link)
        elif keyword == "card" and values[2] == "ready":
            position.cards[int(values[0])] = values[1]
        elif keyword == "enemy-cards":
            position.enemy_played = values[1].strip("-")
        elif keyword == "board":
            position.board = [input() for _ in range(int(values[0]))]
        elif keyword == "go":
            position.may_play_card = values[0] == "turn"
            reply = {"links": "random", "cards": "LFDSP"}.get(values[0]) or choose(position)
            # Only replies go to stdout. To debug, print(..., file=sys.stderr).
            print(reply, flush=True)
            position = Position(position.forward)


if __name__ == "__main__":
    main()

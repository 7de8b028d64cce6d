"""Light cycles, for two to four seats that move at once.

gridref sends one JSON object a line, and each gets one in answer.
Another program can import this file and use Game itself.
"""

from __future__ import annotations

import json
import random
import sys
from typing import Any, Tuple

Cell = Tuple[int, int]

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
FREE, WALL, HEADS, TRAILS = ".", "#", "1234", "abcd"


def starts(rows: list[str], chance: random.Random) -> list[Cell]:
    """Picks four free cells that mirror each other, so that no seat starts better."""
    bottom, right = len(rows) - 1, len(rows[0]) - 1
    mirrored = [
        [(row, column), (bottom - row, right - column), (row, right - column), (bottom - row, column)]
        for row in range(len(rows) // 2)
        for column in range(len(rows[0]) // 2)
    ]
    free = [cells for cells in mirrored if all(rows[row][column] == FREE for row, column in cells)]
    if not free:
        raise ValueError("the map needs four free cells that mirror each other, to start from")
    return chance.choice(free)


class Game:
    def __init__(self, seats: int, seed: int, size: int = 15, map_text: str | None = None) -> None:
        side = min(size, 61)
        rows = [FREE * side] * side if map_text is None else map_text.split()
        if not (5 <= len(rows) <= 60 and 5 <= len(rows[0]) <= 60):
            raise ValueError("--size is from 5 to 60, and so are a map's sides")
        if any(len(row) != len(rows[0]) or set(row) - {FREE, WALL} for row in rows):
            raise ValueError("a map is rows of . and #, all of one length")
        self.board = [list(row) for row in rows]
        self.seats = range(1, seats + 1)
        # The heads of the cycles that still ride.
        self.heads = dict(zip(self.seats, starts(rows, random.Random(seed))))
        self.moves = dict.fromkeys(self.seats, 0)
        self.caption = "The cycles are ready."
        for seat, (row, column) in self.heads.items():
            self.board[row][column] = HEADS[seat - 1]

    def legend(self) -> dict[str, Any]:
        legend: dict[str, Any] = {WALL: {"shape": "wall", "meaning": "A wall"}}
        for seat, head, trail in zip(self.seats, HEADS, TRAILS):
            legend[head] = {"shape": "diamond", "owner": seat, "meaning": f"Player {seat}'s cycle"}
            legend[trail] = {"shape": "fill", "owner": seat, "meaning": f"Player {seat}'s trail"}
        return legend

    def ahead(self, seat: int, way: str) -> Cell | None:
        """The next cell in that direction, or None at the edge."""
        row, column = self.heads[seat][0] + STEPS[way][0], self.heads[seat][1] + STEPS[way][1]
        is_on_board = 0 <= row < len(self.board) and 0 <= column < len(self.board[0])
        return (row, column) if is_on_board else None

    def legal(self, seat: int) -> list[Any]:
        """A move that crashes is legal: it puts the cycle out, but it is no fault."""
        cells = {way: self.ahead(seat, way) for way in STEPS}
        return [{"reply": way, "cells": [cell]} if cell else way for way, cell in cells.items()]

    def view(self, seat: int, rows: list[str]) -> dict[str, Any]:
        """`opponent` has the row and the column of each other cycle that still rides."""
        others = [number for other, head in self.heads.items() if other != seat for number in head]
        return {"you": self.heads.get(seat), "opponent": others, "board": rows}

    def position(self) -> dict[str, Any]:
        rows = ["".join(row) for row in self.board]
        scores = list(self.moves.values())
        shown = {
            "views": [self.view(seat, rows) for seat in self.seats],
            "draw": {"board": rows, "caption": self.caption},
            "scores": scores,
        }
        if len(self.heads) > 1:
            legals = [self.legal(seat) if seat in self.heads else None for seat in self.seats]
            return {**shown, "to_move": list(self.heads), "legals": legals}
        ranks = [1 + sum(other > own for other in scores) for own in scores]
        reason = "it was the last to ride" if self.heads else "the last cycles crashed on the same move"
        return {**shown, "end": {"ranks": ranks, "reason": reason}}

    def play(self, replies: list[str | None]) -> dict[str, Any]:
        """Moves every cycle. A cycle that still rides and has no reply has had a fault, and crashes."""
        ways = {seat: way for seat, way in zip(self.seats, replies) if way is not None}
        for seat, way in ways.items():
            if way not in STEPS:
                return {"seat": seat, "malformed": "expected up, down, left or right"}
        targets = {seat: self.ahead(seat, way) for seat, way in ways.items()}
        riding = {
            seat: cell
            for seat, cell in targets.items()
            if cell and self.board[cell[0]][cell[1]] == FREE and list(targets.values()).count(cell) == 1
        }
        news = [f"{seat} goes {ways[seat]}" if seat in riding else f"{seat} crashes" for seat in self.heads]
        self.caption = f"Cycle {', '.join(news)}."
        for seat, (row, column) in self.heads.items():
            self.board[row][column] = TRAILS[seat - 1]
        for seat, (row, column) in riding.items():
            self.board[row][column] = HEADS[seat - 1]
            self.moves[seat] += 1
        self.heads = riding
        return self.position()


def main() -> None:
    for message in map(json.loads, sys.stdin):
        if message["type"] == "start":
            try:
                game = Game(message["seats"], message["seed"], message["options"]["size"], message.get("map"))
                answer = {**game.position(), "legend": game.legend()}
            except ValueError as error:
                answer = {"error": str(error)}
        else:
            answer = game.play(message["replies"])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

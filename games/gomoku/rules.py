"""The rules of Gomoku, and the manager's side of Gomocup's protocol."""

from __future__ import annotations

import json
import random
import re
import sys
from typing import Any

Json = dict[str, Any]
MOVE = re.compile(r"\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*")
DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1)]
STONES = {1: "X", 2: "O"}
LEGEND = {
    "X": {"shape": "circle", "owner": 1, "meaning": "A stone of player 1"},
    "O": {"shape": "ring", "owner": 2, "meaning": "A stone of player 2"},
}
# The cells around a stone from which a sample of moves is drawn.
NEARBY = [(x, y) for x in range(-2, 3) for y in range(-2, 3)]
SAMPLE_SIZE = 3


class Game:
    def __init__(self, start: Json) -> None:
        self.size: int = start["options"]["size"]
        self.needs_exactly_five = start["options"]["rule"] == "standard"
        self.limits: Json = start["limits"]
        self.random = random.Random(start["seed"])
        self.rows = ["." * self.size] * self.size
        self.moves: list[tuple[int, int]] = []
        # For each seat, the stones so far as BOARD lists them, and whether its bot has been told of them.
        self.stone_lines = {1: "", 2: ""}
        self.knows_board = {1: True, 2: True}

    def to_move(self) -> int:
        return len(self.moves) % 2 + 1

    def at(self, x: int, y: int) -> str:
        return self.rows[y][x] if 0 <= x < self.size and 0 <= y < self.size else "#"

    def place(self, reply: str) -> Json | None:
        """Puts a stone down, or returns the refusal."""
        match = MOVE.fullmatch(reply)
        if not match:
            return {"malformed": "expected a move such as 10,7, with the column first"}
        x, y, seat = int(match[1]), int(match[2]), self.to_move()
        if self.at(x, y) == "#":
            return {"illegal": f"that cell is off the board, which runs from 0 to {self.size - 1}"}
        if self.at(x, y) != ".":
            return {"illegal": f"column {x}, row {y} has a stone already", "cells": [[y, x]]}
        self.rows[y] = self.rows[y][:x] + STONES[seat] + self.rows[y][x + 1 :]
        self.moves.append((x, y))
        self.stone_lines[seat] += f"{x},{y},1\n"
        self.stone_lines[3 - seat] += f"{x},{y},2\n"
        return None

    def winning_row(self) -> list[list[int]]:
        """The cells of the row that the last move has completed, as [row, column]."""
        x, y = self.moves[-1]
        stone = self.rows[y][x]
        for dx, dy in DIRECTIONS:
            back, ahead = 0, 0
            while self.at(x - (back + 1) * dx, y - (back + 1) * dy) == stone:
                back += 1
            while self.at(x + (ahead + 1) * dx, y + (ahead + 1) * dy) == stone:
                ahead += 1
            length = back + 1 + ahead
            if length == 5 or length > 5 and not self.needs_exactly_five:
                return [[y + step * dy, x + step * dx] for step in range(-back, ahead + 1)]
        return []

    def sample(self) -> list[str]:
        """A few legal moves near the last one. Listing all 400 would slow every turn."""
        x, y = self.moves[-1] if self.moves else (self.size // 2, self.size // 2)
        nearby = self.random.choices(NEARBY, k=SAMPLE_SIZE)
        found = [f"{x + dx},{y + dy}" for dx, dy in nearby if self.at(x + dx, y + dy) == "."]
        return found or [next(f"{row.index('.')},{y}" for y, row in enumerate(self.rows) if "." in row)]

    def handshake(self) -> list[Json]:
        info = {
            "game_type": 1,
            "rule": int(self.needs_exactly_five),
            "max_memory": self.limits["memory"] or 0,
        }
        if self.limits["time_ms"]:
            # A bot that keeps to either limit must never lose on time. One move may not count on the bank, then.
            whole = self.limits["time_ms"] + self.limits["bank_ms"]
            info |= {
                "timeout_turn": self.limits["time_ms"],
                "timeout_match": self.limits["bank_ms"] and whole,
            }
        return [
            {"send": f"START {self.size}\n", "expect": "OK", "refusal": "ERROR"},
            {"send": "".join(f"INFO {key} {value}\n" for key, value in info.items())},
        ]

    def position(self, bank_ms: list[int]) -> Json:
        draw: Json = {"board": self.rows, "click": "{column},{row}"}
        position: Json = {"draw": draw, "view": {"board": self.rows}}
        if self.moves:
            x, y = self.moves[-1]
            row = self.winning_row()
            draw |= {"last": row or [[y, x]], "caption": f"Player {3 - self.to_move()} plays {x},{y}."}
            if row:
                return position | {"end": {"winner": 3 - self.to_move(), "reason": "five in a row"}}
            if len(self.moves) == self.size**2:
                return position | {"end": {"winner": None, "reason": "the board is full"}}
        seat = self.to_move()
        clock = (
            f"INFO time_left {self.limits['time_ms'] + bank_ms[seat - 1]}\n" if self.limits["bank_ms"] else ""
        )
        whole = f"BOARD\n{self.stone_lines[seat]}DONE\n" if self.moves else "BEGIN\n"
        prompt = f"TURN {x},{y}\n" if self.moves and self.knows_board[seat] else whole
        self.knows_board[seat] = True
        for field, text in [("send", prompt), ("resume", whole)]:
            position[field] = [clock + text, None] if seat == 1 else [None, clock + text]
        return position | {"to_move": seat, "sample": self.sample()}

    def first_position(self, opening: str) -> Json:
        for move in re.sub("#.*", "", opening).split():
            refusal = self.place(move)
            if refusal:
                return {"error": f"the map's move {move}: {refusal.get('illegal') or refusal['malformed']}"}
            if self.winning_row():
                return {"error": f"the map's move {move} ends the game"}
            self.knows_board = {1: False, 2: False}
        return self.position([self.limits["bank_ms"]] * 2) | {"handshake": self.handshake(), "legend": LEGEND}


def problem_with(options: Json) -> str | None:
    if options["rule"] == "renju":
        return (
            "Renju is not supported, because its forbidden moves are not judged. Choose freestyle or standard"
        )
    return None if 5 <= options["size"] <= 100 else "--size must be from 5 to 100"


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        answer: Json
        if request["type"] == "start" and (problem := problem_with(request["options"])):
            answer = {"error": problem}
        elif request["type"] == "start":
            game = Game(request)
            answer = game.first_position(request.get("map", ""))
        else:
            answer = game.place(request["reply"]) or game.position(request["bank_ms"])
        sys.stdout.write(json.dumps(answer) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()

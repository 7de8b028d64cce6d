"""Connect Four.

gridref sends one JSON object a line, and each gets one in answer.
Another program can import this file and use Game itself.
"""

from __future__ import annotations

import json
import sys
from typing import Any

DISCS = {1: "X", 2: "O"}
LEGEND = {
    disc: {"shape": "circle", "owner": seat, "meaning": f"A disc of player {seat}"}
    for seat, disc in DISCS.items()
}


class Game:
    def __init__(self, rows: int, columns: int) -> None:
        self.board = [["."] * columns for _ in range(rows)]

    def position(self, to_move: int, last: list[tuple[int, int]]) -> dict[str, Any]:
        rows = ["".join(row) for row in self.board]
        caption = (
            f"Player {3 - to_move} drops a disc in column {last[0][1]}." if last else "The board is empty."
        )
        picture = {"board": rows, "last": last, "caption": caption}
        shown: dict[str, Any] = {"view": {"board": rows}, "draw": picture}
        free = [column for column, cell in enumerate(rows[0]) if cell == "."]
        if len(last) >= 4:
            return {**shown, "end": {"winner": 3 - to_move, "reason": "four in a line"}}
        if not free:
            return {**shown, "end": {"winner": None, "reason": "the board is full"}}
        # A row of None lets a person click anywhere in the column.
        legal = [{"reply": str(column), "cells": [[None, column]]} for column in free]
        return {**shown, "to_move": to_move, "legal": legal}

    def play(self, seat: int, reply: str) -> dict[str, Any]:
        if reply not in map(str, range(len(self.board[0]))):
            return {"malformed": f"expected a column from 0 to {len(self.board[0]) - 1}"}
        column = int(reply)
        free = [row for row, cells in enumerate(self.board) if cells[column] == "."]
        if not free:
            return {"illegal": "that column is full", "cells": [[0, column]]}
        row = free[-1]
        self.board[row][column] = DISCS[seat]
        for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
            line = self.run(row, column, down, right) + self.run(row, column, -down, -right)[1:]
            if len(line) >= 4:
                return self.position(3 - seat, line)
        return self.position(3 - seat, [(row, column)])

    def run(self, row: int, column: int, down: int, right: int) -> list[tuple[int, int]]:
        """The cells from this one on, in one direction, that hold the same disc."""
        disc, cells = self.board[row][column], []
        while 0 <= row < len(self.board) and 0 <= column < len(self.board[0]):
            if self.board[row][column] != disc:
                break
            cells.append((row, column))
            row, column = row + down, column + right
        return cells


def main() -> None:
    game = Game(0, 0)
    for message in map(json.loads, sys.stdin):
        if message["type"] == "reply":
            answer = game.play(message["seat"], message["reply"])
        elif all(4 <= message["options"][side] <= 20 for side in ("rows", "columns")):
            game = Game(message["options"]["rows"], message["options"]["columns"])
            answer = {**game.position(1, []), "legend": LEGEND}
        else:
            answer = {"error": "--rows and --columns are from 4 to 20"}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

"""2048, a solo game.

gridref sends one JSON object a line, and each gets one in answer.
Another program can import this file and use slide() or Game itself.
"""

from __future__ import annotations

import json
import random
import sys
from typing import Any, List

# The tiles, row by row. An empty cell is 0.
Board = List[List[int]]

SIDE = 4
WAYS = ["up", "down", "left", "right"]


def slide_left(row: list[int]) -> tuple[list[int], int]:
    """Returns the new row and the points for it. A tile joins at most once in a move."""
    tiles, joined, points = [tile for tile in row if tile], [], 0
    while tiles:
        tile = tiles.pop(0)
        if tiles and tiles[0] == tile:
            tile += tiles.pop(0)
            points += tile
        joined.append(tile)
    return joined + [0] * (len(row) - len(joined)), points


def slide(board: Board, way: str) -> tuple[Board, int]:
    """Returns the board after a move, before its new tile, and the points for the move."""
    is_upright, step = way in ("up", "down"), 1 if way in ("up", "left") else -1
    lines = [list(column) for column in zip(*board)] if is_upright else board
    slid = [slide_left(line[::step]) for line in lines]
    lines = [line[::step] for line, _ in slid]
    return [list(row) for row in zip(*lines)] if is_upright else lines, sum(points for _, points in slid)


class Game:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.board = [[0] * SIDE for _ in range(SIDE)]
        self.score = 0
        self.add_tile()
        self.add_tile()

    def add_tile(self) -> None:
        empty = [
            (row, column) for row in range(SIDE) for column in range(SIDE) if not self.board[row][column]
        ]
        row, column = self.chance.choice(empty)
        self.board[row][column] = 4 if self.chance.random() < 0.1 else 2

    def legal(self) -> list[str]:
        return [way for way in WAYS if slide(self.board, way)[0] != self.board]

    def shown(self, caption: str) -> dict[str, Any]:
        rule = "+------" * SIDE + "+"
        rows = ["".join(f"|{tile or '':^6}" for tile in row) + "|" for row in self.board]
        text = "\n".join([rule] + [f"{row}\n{rule}" for row in rows])
        view = {"score": self.score, "board": self.board}
        return {"view": view, "draw": {"text": text, "caption": caption}, "scores": [self.score]}

    def position(self, caption: str = "The game begins with two tiles.") -> dict[str, Any]:
        if legal := self.legal():
            return {**self.shown(caption), "to_move": [1], "legal": legal}
        reason = f"no move is left, and the largest tile is {max(map(max, self.board))}"
        return {**self.shown(caption), "end": {"reason": reason}}

    def play(self, way: str | None) -> dict[str, Any]:
        """Plays a move. None stands for a fault, which ends the game with the score so far."""
        if way is None:
            return {**self.shown("The player made no move."), "end": {"reason": "it made no move"}}
        if way not in WAYS:
            return {"malformed": "expected up, down, left or right"}
        board, points = slide(self.board, way)
        if board == self.board:
            return {"illegal": "no tile can slide that way"}
        self.board = board
        self.score += points
        self.add_tile()
        return self.position(f"The tiles slide {way}" + (f", for {points} points." if points else "."))


def main() -> None:
    for message in map(json.loads, sys.stdin):
        if message["type"] == "start":
            game = Game(message["seed"])
            answer = game.position()
        else:
            answer = game.play(message["replies"][0])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

"""Chess over UCI. The rules are those of the python-chess library: pip install chess."""

from __future__ import annotations

import json
import sys
from typing import Any

Json = dict[str, Any]

try:
    import chess
except ImportError:
    for _ in sys.stdin:
        print(json.dumps({"error": "python-chess is not installed; run: pip install chess"}), flush=True)
    sys.exit()

HANDSHAKE = [{"send": "uci\n", "expect": "uciok"}, {"send": "ucinewgame\nisready\n", "expect": "readyok"}]
LEGEND = {
    letter: {"shape": "letter", "owner": owner, "meaning": f"{side} {chess.piece_name(kind)}"}
    for kind in chess.PIECE_TYPES
    for letter, owner, side in [
        (chess.piece_symbol(kind).upper(), 1, "A white"),
        (chess.piece_symbol(kind), 2, "A black"),
    ]
}
# An engine is told of only this share of each move's time, because it needs the rest to answer.
SHARE_OF_TIME = 0.8
MOVE_TIME_WITHOUT_LIMIT_MS = 10_000


def cell(square: int) -> list[int]:
    return [7 - chess.square_rank(square), chess.square_file(square)]


class Game:
    def __init__(self, start: Json) -> None:
        self.options, self.limits = start["options"], start["limits"]
        fen = self.options["fen"]
        self.board = chess.Board() if fen == "startpos" else chess.Board(fen)
        if not self.board.is_valid():
            raise ValueError("that position cannot occur in a game")
        self.first = "startpos" if fen == "startpos" else f"fen {self.board.fen()}"
        self.caption = ""

    def go(self, bank_ms: list[int]) -> str:
        fixed = [f"{name} {self.options[name]}" for name in ("depth", "nodes") if self.options[name]]
        time_ms = max(1, int((self.limits["time_ms"] or MOVE_TIME_WITHOUT_LIMIT_MS) * SHARE_OF_TIME))
        if fixed:
            return "go " + " ".join(fixed)
        if self.limits["bank_ms"]:
            # A move's own time is lost if it is not used, so it is both the increment and a part of the clock.
            return (
                f"go wtime {bank_ms[0] + time_ms} btime {bank_ms[1] + time_ms} winc {time_ms} binc {time_ms}"
            )
        return f"go movetime {time_ms}"

    def ending(self) -> Json | None:
        if outcome := self.board.outcome():
            winner = None if outcome.winner is None else 1 if outcome.winner == chess.WHITE else 2
            return {"winner": winner, "reason": outcome.termination.name.lower().replace("_", " ")}
        if self.board.is_repetition(3):
            return {"winner": None, "reason": "threefold repetition"}
        return {"winner": None, "reason": "the fifty-move rule"} if self.board.is_fifty_moves() else None

    def position(self, bank_ms: list[int]) -> Json:
        board = self.board
        last = [
            cell(square) for move in board.move_stack[-1:] for square in (move.from_square, move.to_square)
        ]
        draw = {"board": str(board).replace(" ", "").split("\n"), "last": last, "caption": self.caption}
        position = {"view": {"fen": board.fen()}, "draw": draw}
        if end := self.ending():
            return position | {"end": end}
        moves = "".join(f" {move.uci()}" for move in board.move_stack)
        prompt = f"position {self.first}{' moves' if moves else ''}{moves}\n{self.go(bank_ms)}\n"
        # A click promotes to a queen. The other promotions get buttons.
        legal = [
            {"reply": move.uci(), "cells": [cell(move.from_square), cell(move.to_square)]}
            if move.promotion in (None, chess.QUEEN)
            else move.uci()
            for move in board.legal_moves
        ]
        is_white = board.turn == chess.WHITE
        return position | {
            "to_move": 1 if is_white else 2,
            "legal": legal,
            "send": [prompt, None] if is_white else [None, prompt],
        }

    def play(self, request: Json) -> Json:
        """An engine's reply is `bestmove MOVE`, and may go on. A person types only the move."""
        words = request["reply"].removeprefix("bestmove").split()
        try:
            move = chess.Move.from_uci(words[0] if words else "")
        except ValueError:
            return {"malformed": "expected a move such as e2e4"}
        if move not in list(self.board.legal_moves):
            return {"illegal": f"{move.uci()} is not a legal move here"}
        self.caption = self.board.variation_san([move])
        self.board.push(move)
        return self.position(request["bank_ms"]) | {"result": move.uci()}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "start":
            try:
                game = Game(request)
                answer = game.position([game.limits["bank_ms"]] * 2) | {
                    "handshake": HANDSHAKE,
                    "legend": LEGEND,
                }
            except ValueError as error:
                answer = {"error": f"--fen: {error}"}
        else:
            answer = game.play(request)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

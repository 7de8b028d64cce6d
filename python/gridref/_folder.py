"""A game folder, whose rules are a program. `referee` runs that program and checks its answers.

The program holds one game at a time. So a state is its seed and its moves, and the game is played again
from the start whenever another state was played on last.
"""

from __future__ import annotations

import json
import operator
import os
import random
import threading
from collections.abc import Mapping
from typing import Any, NoReturn

from ._native import IllegalMove, RulesFailed
from ._referee import Json, Referee, RefereeEnded, flags
from ._types import View


class FolderGame:
    def __init__(self, game: str | os.PathLike[str], options: Mapping[str, Any]) -> None:
        self.name = os.fspath(game)
        self._referee = Referee(
            ["states", game if isinstance(game, str) else os.path.abspath(game), *flags(options)]
        )
        self._lock = threading.Lock()
        # The last answer of the referee, which is the position that it holds.
        self._held: Json | None = None
        try:
            self.seats = len(self.new(0).scores)
        except RulesFailed as error:
            problem = str(error).replace("unrecognized subcommand", "there is no game")
            raise ValueError(problem.replace("similar subcommand", "similar game")) from None

    def new(self, seed: int | None = None) -> FolderState:
        seed = random.getrandbits(53) if seed is None else operator.index(seed)
        if not -(2**63) <= seed < 2**64:
            raise ValueError("a seed is a whole number that fits in 64 bits")
        with self._lock:
            return FolderState(self, seed, [], self._ask({"seed": seed}))

    def _ask(self, request: Json) -> Json:
        held, self._held = self._held, None
        self._referee.send(request)
        try:
            answer = self._referee.receive()
        except RefereeEnded as error:
            raise RulesFailed(str(error)) from None
        self._held = held if "illegal" in answer else answer
        return answer

    def _play(self, position: Json, seed: int, moves: list[str], move: str) -> Json:
        """Plays `move` in the `position` that `seed` and `moves` led to."""
        with self._lock:
            if self._held is not position:
                self._ask({"seed": seed})
                for earlier in moves:
                    self._ask({"play": earlier})
                if self._held != position:
                    raise RulesFailed(
                        f"the rules of {self.name} gave another game for the same seed and moves"
                    )
            return self._ask({"play": move})

    def _lacks(self, what: str) -> NoReturn:
        raise NotImplementedError(
            f"only the four built-in games have {what}, and {self.name} is a game folder"
        )

    def from_view(self, view: View, seed: int | None = None) -> NoReturn:
        self._lacks("from_view")

    def array(self, view: View) -> NoReturn:
        self._lacks("arrays")

    @property
    def shape(self) -> NoReturn:
        self._lacks("arrays")

    @property
    def action_count(self) -> NoReturn:
        self._lacks("actions")


class FolderState:
    def __init__(self, game: FolderGame, seed: int, moves: list[str], position: Json) -> None:
        self._game, self._seed, self._moves, self._position = game, seed, moves, position

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def to_move(self) -> int | None:
        seat: int | None = self._position["to_move"]
        return seat

    @property
    def ranks(self) -> list[int] | None:
        return list(self._position["ranks"]) if self.is_over else None

    @property
    def scores(self) -> list[float]:
        return [int(score) if score.is_integer() else score for score in self._position["scores"]]

    def view(self, seat: int | None = None) -> View:
        seat = self.to_move if seat is None else seat
        if seat is None:
            raise ValueError("the game is over, so no seat is to move; name a seat")
        if not 1 <= seat <= self._game.seats:
            raise ValueError(f"there is no seat {seat}; this game's seats are 1 to {self._game.seats}")
        view: View = json.loads(self._position["views"][seat - 1])
        return view

    def legal(self) -> list[str]:
        return list(self._position["legal"])

    def play(self, move: str) -> None:
        if not isinstance(move, str):
            raise TypeError(f"a move is a str, as `legal` gives it, not {move!r}")
        answer = self._game._play(self._position, self._seed, self._moves, move)
        if "illegal" in answer:
            raise IllegalMove(answer["illegal"])
        self._moves.append(move)
        self._position = answer

    def copy(self) -> FolderState:
        return FolderState(self._game, self._seed, list(self._moves), self._position)

    __copy__ = copy

    def __str__(self) -> str:
        return json.dumps(self.view(self.to_move or 1), indent=1)

    def __deepcopy__(self, memo: object) -> FolderState:
        return self.copy()

    def array(self, seat: int | None = None) -> NoReturn:
        self._game._lacks("arrays")

    def actions(self) -> NoReturn:
        self._game._lacks("actions")

    def mask(self) -> NoReturn:
        self._game._lacks("actions")

    def play_action(self, action: int) -> NoReturn:
        self._game._lacks("actions")

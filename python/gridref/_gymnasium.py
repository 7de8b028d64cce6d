"""A built-in game as a Gymnasium environment, against any player.

Each episode is a real `referee play`, so the opponent is built, greeted and judged as it always is. This
module follows that game in a state of its own, from the same seed and the moves in the log.
"""

from __future__ import annotations

import os
import queue
import shlex
import tempfile
from collections.abc import Mapping
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._native import Game
from ._referee import Referee, RefereeEnded, flags
from ._reward import reward

Observation = NDArray[np.float32]
Info = dict[str, Any]

# The referee's clock is off, because the agent may stop to learn. The opponent gets this long instead.
SECONDS_FOR_THE_OPPONENT = 60
# The player in the agent's seat. It passes on what is written to a named pipe, and ignores its prompts.
RELAY = 'cat "$0" & exec cat > /dev/null'


class Episode:
    """One game under the referee."""

    def __init__(self, game: Game, options: Mapping[str, Any], opponent: str, seat: int, seed: int) -> None:
        self.state, self.seat = game.new(seed), seat
        self.opponents_fault: str | None = None
        self._has_opponent_moved = False
        self._folder = tempfile.TemporaryDirectory(prefix="gridref-")
        pipe = os.path.join(self._folder.name, "moves")
        os.mkfifo(pipe)
        self._moves = open(pipe, "r+b", buffering=0)  # noqa: SIM115 (`close` closes it)
        players = {f"p{each}": opponent for each in range(1, game.seats + 1)}
        players[f"p{seat}"] = shlex.join(["sh", "-c", RELAY, pipe])
        self._referee = Referee(
            ["play", game.name, *flags({**options, **players, "seed": seed, "time": "none"})]
        )
        try:
            self._referee.receive()
        except RefereeEnded as error:
            self.close()
            raise ValueError(str(error)) from None
        self._follow_opponent()

    def play(self, move: str) -> None:
        self.state.play(move)
        self._moves.write(move.encode() + b"\n")
        self._follow_opponent()

    def _follow_opponent(self) -> None:
        while self.state.to_move not in (None, self.seat):
            try:
                event = self._referee.receive(SECONDS_FOR_THE_OPPONENT)
            except queue.Empty:
                raise TimeoutError(f"the opponent made no move in {SECONDS_FOR_THE_OPPONENT} s") from None
            except RefereeEnded as error:
                raise RuntimeError(f"the referee has stopped: {error}") from None
            if event.get("seat") == self.seat:
                continue
            if event["event"] == "move":
                self.state.play(event["reply"])
                self._has_opponent_moved = True
            elif event["event"] == "fault" and not self._has_opponent_moved:
                # An opponent that does not work would reward the agent for anything.
                self.close()
                raise RuntimeError(f"the opponent failed before its first move: {event['message']}")
            elif event["event"] in ("fault", "retire"):
                self.state._make_fault(event["kind"])
                self.opponents_fault = event["message"] if event["event"] == "fault" else None

    def close(self) -> None:
        self._referee.close()
        self._moves.close()
        self._folder.cleanup()


class OneSeatEnv(gymnasium.Env[Observation, np.int64]):
    """`info` has `action_mask` and `seat`, and `opponents_fault` once the opponent has made one."""

    def __init__(self, name: str, options: Mapping[str, Any], opponent: str, seat: int | None) -> None:
        self.game = Game(name, options)
        if seat is not None and not 1 <= seat <= self.game.seats:
            raise ValueError(f"there is no seat {seat}; this game's seats are 1 to {self.game.seats}")
        self._options, self._opponent, self._seat = options, opponent, seat
        self._episode: Episode | None = None
        self.observation_space = gymnasium.spaces.Box(0, 1, self.game.shape, np.float32)
        self.action_space = gymnasium.spaces.Discrete(self.game.action_count)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.close()
        seat = self._seat or int(self.np_random.integers(self.game.seats)) + 1
        episode = Episode(self.game, self._options, self._opponent, seat, int(self.np_random.integers(2**53)))
        if episode.state.is_over:
            episode.close()
            raise RuntimeError(f"the game ended before your first move: {episode.opponents_fault}")
        self._episode = episode
        return self._observe(episode)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        """Plays an action, and then the opponent's answer. An action that the mask forbids loses the game."""
        episode = self._current()
        move = episode.state.actions().get(int(action))
        if move is not None:
            episode.play(move)
        observation, info = self._observe(episode)
        is_over = move is None or episode.state.is_over
        if is_over:
            self.close()
        return (
            observation,
            -1.0 if move is None else reward(episode.state, episode.seat),
            is_over,
            False,
            info,
        )

    def action_masks(self) -> NDArray[np.int8]:
        """The mask of `info`, under the name that sb3-contrib looks for."""
        return self._current().state.mask()

    def close(self) -> None:
        if self._episode:
            self._episode.close()
        self._episode = None

    def _current(self) -> Episode:
        if not self._episode:
            raise gymnasium.error.ResetNeeded("no game is being played; call reset")
        return self._episode

    def _observe(self, episode: Episode) -> tuple[Observation, Info]:
        info: Info = {"action_mask": episode.state.mask(), "seat": episode.seat}
        if episode.opponents_fault:
            info["opponents_fault"] = episode.opponents_fault
        return episode.state.array(episode.seat), info

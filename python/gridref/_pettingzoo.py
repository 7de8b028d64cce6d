"""A built-in game as a PettingZoo environment, in which the agents take turns."""

from __future__ import annotations

import random
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._native import Game
from ._reward import reward

Observation = dict[str, NDArray[Any]]


class AllSeatsEnv(AECEnv):  # type: ignore[misc]
    """The agents are `player_1` and `player_2`. `game_state` is the position, with its secrets."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode is None or 'ansi', not {render_mode!r}")
        self.metadata = {
            "name": f"gridref_{game.name}_v0",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.game, self.render_mode = game, render_mode
        self._seats = {f"player_{seat}": seat for seat in range(1, game.seats + 1)}
        self._random = random.Random()
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(game.action_count) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, game.shape, np.float32),
                action_mask=spaces.Box(0, 1, (game.action_count,), np.int8),
            )
            for agent in self._seats
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random.seed(int(seed))
        self.game_state = self.game.new(self._random.getrandbits(53) if seed is None else seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, self.game_state.is_over)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = f"player_{self.game_state.to_move or 1}"

    def observe(self, agent: str) -> Observation:
        state, seat = self.game_state, self._seats[agent]
        mask = state.mask() if seat == state.to_move else np.zeros(self.game.action_count, np.int8)
        return {"observation": state.array(seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Plays an action. One that the mask forbids raises IllegalMove, and changes nothing."""
        state = self.game_state
        if state.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("the game is not over, so the agent needs an action")
        state.play_action(action)
        if state.is_over:
            self.rewards = {agent: reward(state, seat) for agent, seat in self._seats.items()}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = f"player_{state.to_move}"

    def render(self) -> str | None:
        return str(self.game_state) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

"""Random play from Python, with an observation at each step, beside OpenSpiel and PettingZoo.

Run it with a Python that has gridref's wheel, open-spiel, pettingzoo and pygame: python benches/python_play.py
"""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import gridref
import pyspiel
from pettingzoo.classic import connect_four_v3

ROUNDS = 7
SECONDS_A_ROUND = 0.3
Play = Callable[[], int]


def ours(observe: str) -> Play:
    game = gridref.load("reversi")
    look = getattr(type(game.new()), observe)

    def play() -> int:
        state, steps = game.new(), 0
        while not state.is_over:
            look(state)
            state.play(random.choice(state.legal()))
            steps += 1
        return steps

    return play


def open_spiel() -> Play:
    game = pyspiel.load_game("othello")

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def petting_zoo(env: Any) -> Play:
    def play() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, is_over, _, _ = env.last()
            env.step(None if is_over else int(random.choice(observation["action_mask"].nonzero()[0])))
            steps += not is_over
        return steps

    return play


def steps_a_second(play: Play) -> float:
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS_A_ROUND:
        steps += play()
    return steps / (time.perf_counter() - began)


def main() -> None:
    plays = {
        "gridref's Reversi, with arrays": ours("array"),
        "gridref's Reversi, with views": ours("view"),
        "gridref's Reversi, through gridref.env": petting_zoo(gridref.env("reversi")),
        "OpenSpiel's Othello": open_spiel(),
        "PettingZoo's Connect Four": petting_zoo(connect_four_v3.env()),
    }
    # The games take turns, so that a noisy machine slows them all alike.
    rounds = [[steps_a_second(play) for play in plays.values()] for _ in range(ROUNDS)]
    rates = [statistics.median(column) for column in zip(*rounds)]
    for name, rate in zip(plays, rates):
        print(
            f"{name}: {rate:,.0f} steps a second, {rate / rates[3]:.2f} times OpenSpiel, {rate / rates[4]:.1f} times PettingZoo"
        )


if __name__ == "__main__":
    main()

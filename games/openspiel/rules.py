"""Lets OpenSpiel (https://github.com/google-deepmind/open_spiel) be the rules."""

import json
import math
import random
import sys
from typing import Any

import boards

try:
    import pyspiel
except ImportError:
    sys.exit("this game needs OpenSpiel: pip install open-spiel")

Kind = pyspiel.GameType
# Some games have no bound on their returns, and gridref has one on scores.
LARGEST_SCORE = 1e15


def load(name: str, seats: int, seed: int) -> pyspiel.Game:
    parameters = pyspiel.game_parameters_from_string(name)
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if parameters["name"] not in kinds:
        raise ValueError(f"OpenSpiel has no such game; it has {', '.join(kinds)}")
    known = kinds[parameters["name"]].parameter_specification
    kind = kinds[parameters["name"]]
    if not kind.min_num_players <= seats <= kind.max_num_players:
        raise ValueError(f"it is not for {seats}; give --seats {kind.min_num_players}")
    for key in {"players", "num_players"} & set(known):
        parameters.setdefault(key, seats)
    # Some games throw their own dice.
    for key in {"seed", "rng_seed"} & set(known):
        parameters.setdefault(key, seed % 2**31)
    game = pyspiel.load_game(parameters.pop("name"), parameters)
    if game.num_players() != seats:
        raise ValueError(f"it is not for {seats} with these parameters; give --seats {game.num_players()}")
    return game


class Game:
    def __init__(self, name: str, seats: int, seed: int) -> None:
        game = load(name, seats, seed)
        self.players = range(seats)
        self.least_return = game.min_utility()
        self.kind = game.get_type()
        self.is_open = (
            self.kind.information == Kind.Information.PERFECT_INFORMATION
            and self.kind.dynamics == Kind.Dynamics.SEQUENTIAL
        )
        self.board = boards.BOARDS.get(self.kind.short_name)
        self.state = game.new_initial_state()
        self.chance = random.Random(seed)
        # For each player that is to move, its actions by name.
        self.actions: dict[int, dict[str, int]] = {}
        # For each player that has had a fault, how many actions had been played by then.
        self.out: dict[int, int] = {}

    def movers(self) -> list[int]:
        if not self.state.is_simultaneous_node():
            return [self.state.current_player()]
        return [player for player in self.players if self.state.legal_actions(player)]

    def apply(self, chosen: dict[int, int]) -> None:
        """Plays the chosen actions. A player that is out plays at random, so the others can go on."""
        for player in self.movers():
            if player not in chosen:
                chosen[player] = self.chance.choice(self.state.legal_actions(player))
        if self.state.is_simultaneous_node():
            self.state.apply_actions([chosen.get(it, pyspiel.INVALID_ACTION) for it in self.players])
        else:
            self.state.apply_action(*chosen.values())

    def is_over(self) -> bool:
        has_no_rival = bool(self.out) and len(self.players) - len(self.out) <= 1
        return has_no_rival or bool(self.state.is_terminal())

    def settle(self) -> None:
        """Goes on until a player has to choose, or the game is over."""
        while not self.is_over():
            if self.state.is_chance_node():
                outcomes, weights = zip(*self.state.chance_outcomes(), strict=True)
                self.state.apply_action(self.chance.choices(outcomes, weights)[0])
            elif all(player in self.out for player in self.movers()):
                self.apply({})
            else:
                return

    def name_actions(self, player: int) -> dict[str, int]:
        """An action whose name is empty, long or shared goes by its number."""
        legal = self.state.legal_actions(player)
        names = [" ".join(self.state.action_to_string(player, it).split()) for it in legal]
        if len(set(names)) < len(names) or not all(0 < len(name) < 200 for name in names):
            names = [str(action) for action in legal]
        return dict(zip(names, legal, strict=True))

    def observation(self, player: int) -> str:
        if self.is_open:
            return str(self.state)
        if self.kind.provides_observation_string:
            return str(self.state.observation_string(player))
        if self.kind.provides_information_state_string:
            return str(self.state.information_state_string(player))
        if self.kind.provides_observation_tensor:
            return " ".join(f"{value:g}" for value in self.state.observation_tensor(player))
        return ""

    def position(self) -> dict[str, Any]:
        self.settle()
        seen = [self.observation(player) for player in self.players]
        history = {"history": self.state.history()} if self.is_open else {}
        shown: dict[str, Any] = {"views": [{"state": f"{text}\n"} | history for text in seen]}
        if self.board:
            picture = self.board.picture(str(self.state))
            shown |= {"draw": picture, "draws": [picture for _ in self.players]}
        else:
            shown |= {"draw": {"text": str(self.state)}, "draws": [{"text": it} for it in seen]}
        if self.is_over():
            return shown | self.result()
        self.actions = {it: self.name_actions(it) for it in self.movers() if it not in self.out}
        legals: list[Any] = [list(self.actions.get(player, {})) for player in self.players]
        if self.board:
            rows = len(shown["draw"]["board"])
            legals = [[{"reply": it, "cells": self.board.cells(it, rows)} for it in own] for own in legals]
        # A game for more seats may keep its running returns secret.
        scores = self.state.returns() if len(self.players) == 1 else [0 for _ in self.players]
        return shown | {"to_move": [it + 1 for it in self.actions], "legals": legals, "scores": scores}

    def result(self) -> dict[str, Any]:
        """A player that was at fault gets the least return that the game has, so stopping never pays."""
        returns = [self.least_return if it in self.out else self.state.returns()[it] for it in self.players]
        merits = [(self.out.get(player, math.inf), returns[player]) for player in self.players]
        ranks = [1 + sum(other > own for other in merits) for own in merits]
        reason = "a player made no move" if self.out else "the returns decide"
        scores = [min(max(it, -LARGEST_SCORE), LARGEST_SCORE) for it in returns]
        return {"scores": scores, "end": {"ranks": ranks, "reason": reason}}

    def play(self, replies: list[str | None]) -> dict[str, Any]:
        given = {player: reply for player, reply in enumerate(replies) if reply is not None}
        for player, reply in given.items():
            if reply not in self.actions[player]:
                return {"seat": player + 1, "illegal": "it is not one of the legal moves"}
        self.out |= dict.fromkeys(self.actions.keys() - given.keys(), len(self.state.history()))
        if not self.is_over():
            self.apply({player: self.actions[player][reply] for player, reply in given.items()})
        return self.position()


def main() -> None:
    answer: dict[str, Any]
    for message in map(json.loads, sys.stdin):
        if message["type"] == "start":
            name = message["options"]["spiel"]
            try:
                game = Game(name, message["seats"], message["seed"])
            except (pyspiel.SpielError, ValueError, IndexError) as error:
                answer = {"error": f"cannot load {name}: {error}"}
            else:
                answer = game.position() | {"legend": game.board.legend() if game.board else {}}
        else:
            answer = game.play(message["replies"])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

"""OpenSpiel's Monte Carlo tree search, as a player."""

import json
import sys

import pyspiel

SIMULATIONS = 1000
EXPLORATION = 2.0
MEMORY_MB = 200

greeting = json.loads(sys.stdin.readline())
parameters = pyspiel.game_parameters_from_string(greeting["settings"]["spiel"])
name = parameters.pop("name")
known = next(kind for kind in pyspiel.registered_games() if kind.short_name == name).parameter_specification
for key in {"players", "num_players"} & set(known):
    parameters.setdefault(key, greeting["settings"]["seats"])
game = pyspiel.load_game(name, parameters)
seed = greeting["seed"] % 2**31
evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
search = pyspiel.MCTSBot(game, evaluator, EXPLORATION, SIMULATIONS, MEMORY_MB, True, seed, False)
for message in map(json.loads, sys.stdin):
    if message["type"] != "turn":
        continue
    if "history" not in message["view"]:
        sys.exit("mcts plays only games that hide nothing and take turns")
    state = game.new_initial_state()
    for action in message["view"]["history"]:
        state.apply_action(action)
    # The legal moves come in the order of OpenSpiel's own actions.
    print(message["legal"][state.legal_actions().index(search.step(state))], flush=True)

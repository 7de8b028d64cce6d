"""The reward of both environments."""

from ._native import State


def reward(state: State, seat: int) -> float:
    """Returns 0 until the game ends. Then a win gives 1, a loss -1, and a solo game its score."""
    ranks = state.ranks
    if ranks is None:
        return 0.0
    if len(ranks) == 1:
        return float(state.scores[0])
    return float(ranks[2 - seat] - ranks[seat - 1])

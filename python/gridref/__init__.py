"""The rules of gridref's games, for bots that search, learn or are tested.

game = gridref.load("reversi", size=4)
state = game.new(seed=1)
while not state.is_over:
    state.play(state.legal()[0])
print(state.ranks, state.scores)
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from . import _native
from ._native import IllegalMove, RulesFailed
from ._types import Game, State, View

if TYPE_CHECKING:
    from ._gymnasium import OneSeatEnv
    from ._pettingzoo import AllSeatsEnv

__all__ = ["Game", "IllegalMove", "RulesFailed", "State", "View", "env", "gym", "load"]
__version__ = _native.VERSION


def load(game: str | os.PathLike[str], **options: Any) -> Game:
    """Loads a game by its name, or a game folder by its path.

    The options are the game's own from `referee play GAME --help`, and also `map` and `seats`.
    """
    if isinstance(game, str) and game in _native.NAMES:
        return _native.Game(game, _with_plain_values(options))
    # A bot starts sooner if it imports only what it uses.
    from ._folder import FolderGame

    return FolderGame(game, _with_plain_values(options))


def env(game: str, render_mode: str | None = None, **options: Any) -> AllSeatsEnv:
    """Makes a PettingZoo environment of a built-in game, in which your code plays every seat."""
    _require("pettingzoo")
    from ._pettingzoo import AllSeatsEnv

    return AllSeatsEnv(_native.Game(game, _with_plain_values(options)), render_mode)


def gym(
    game: str,
    opponent: str | os.PathLike[str] = "builtin:random",
    seat: int | None = None,
    **options: Any,
) -> OneSeatEnv:
    """Makes a Gymnasium environment of a built-in game, in which your code plays one seat.

    `opponent` is any player that `referee play` takes. With no `seat`, each game draws yours at random.
    """
    _require("gymnasium")
    from ._gymnasium import OneSeatEnv

    return OneSeatEnv(game, _with_plain_values(options), os.fspath(opponent), seat)


def _with_plain_values(options: dict[str, Any]) -> dict[str, Any]:
    """Turns paths and numpy's values into ones that JSON has."""

    def plain(value: Any) -> Any:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return value.tolist() if hasattr(value, "tolist") else value

    return {name: plain(value) for name, value in options.items()}


def _require(package: str) -> None:
    from importlib.util import find_spec

    if find_spec(package) is None:
        raise ModuleNotFoundError(
            f"No module named '{package}'. To get it: pip install {package}", name=package
        )

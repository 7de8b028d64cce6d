"""What every game and every state can do, whether the rules are built in or a game folder's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

View = dict[str, Any]


class State(Protocol):
    """A position of a game. Seats count from 1, and moves are written as in the protocol."""

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""

    @property
    def to_move(self) -> int | None:
        """The seat whose turn it is, or None at the end. Seats that move at once come one after another."""

    @property
    def ranks(self) -> list[int] | None:
        """Each seat's rank from 1, or None until the game is over. Seats that tie have the same rank."""

    @property
    def scores(self) -> list[float]:
        """Each seat's score so far. Seat 1's is at index 0."""

    def view(self, seat: int | None = None) -> View:
        """What the JSON protocol would send to a seat. By default, that is the seat to move."""

    def legal(self) -> list[str]:
        """The moves of the seat to move. The list is empty only when the game is over."""

    def play(self, move: str) -> None:
        """Plays a move for the seat to move, or raises IllegalMove with the rule that it breaks."""

    def copy(self) -> State:
        """A state that can be played on without changing this one."""

    def array(self, seat: int | None = None) -> NDArray[np.float32]:
        """A seat's view as numbers from 0 to 1, with the game's `shape`."""

    def actions(self) -> dict[int, str]:
        """The legal moves, each under its action. An action is a number below the game's `action_count`."""

    def mask(self) -> NDArray[np.int8]:
        """For each action, 1 if it is legal now and 0 if not."""

    def play_action(self, action: int) -> None:
        """Plays the move that an action stands for, or raises IllegalMove."""


class Game(Protocol):
    """A game with its options. Where a seed is left out, it is drawn with Python's `random`."""

    @property
    def name(self) -> str:
        """The name or the path that the game was loaded by."""

    @property
    def seats(self) -> int:
        """The number of players."""

    @property
    def shape(self) -> tuple[int, int, int]:
        """The planes, rows and columns of an array."""

    @property
    def action_count(self) -> int:
        """The length of a mask."""

    def new(self, seed: int | None = None) -> State:
        """Begins a game, with the pieces and the secrets that `referee play --seed` would give it."""

    def from_view(self, view: View, seed: int | None = None) -> State:
        """A state that fits a view, with that seat to move. What the view hides is drawn at random."""

    def array(self, view: View) -> NDArray[np.float32]:
        """A view as numbers from 0 to 1, as `State.array` gives it."""

//! How a game is shown, in addition to the scene that each seat's view gives. Nothing here changes a game's result.

use super::drawing::Canvas;
use super::scene::Scene;
use super::{Patch, Seat};

/// The optional methods for showing a game.
///
/// Every method has a default, so `impl Draw for MyGame {}` is enough.
pub trait Draw {
    /// Gives the scene with nothing hidden. With `None`, spectators see player 1's scene, which suits a game with no secrets.
    fn overview(&self) -> Option<Scene> {
        None
    }

    /// Says how the move that was just played changes `before`, which is the viewer's scene from just before that move.
    /// With `None`, the whole scene is made again, which is quick enough on a small board.
    fn patch(&self, _viewer: Option<Seat>, _before: &Scene) -> Option<Patch> {
        None
    }

    /// Says where a seat's own drawings go. With `None`, its drawing commands stay ordinary stderr.
    fn canvas(&self, _seat: Seat) -> Option<Canvas> {
        None
    }
}

//! What one seat may know of a game.

use serde::Serialize;
use serde_json::Value;

use super::scene::Scene;
use super::tool::Tool;
use super::{Encoding, Guide};

/// What one seat may know. Everything that the seat is shown comes from here.
pub trait View: ToJson {
    /// The settings that the greeting announces, as a JSON object.
    fn settings(&self) -> Value;

    /// Writes one turn of the text protocol, up to the line that asks for a reply.
    fn write_prompt(&self, out: &mut Vec<u8>);

    /// The legal replies of this seat, when it is to move.
    fn legal_moves(&self) -> Vec<String>;

    /// One legal reply, if there is any.
    fn any_legal_move(&self) -> Option<String> {
        self.legal_moves().into_iter().next()
    }

    /// This view as numbers, if the game has such a form.
    fn encoding(&self) -> Option<&dyn Encoding> {
        None
    }

    fn scene(&self) -> Scene;

    /// The text that asks a person to type a move.
    fn request(&self) -> String;

    /// The ways to make this turn's move by pointing. If there are none, a person types the move.
    fn tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    /// The help to show in a web page. With `None`, the page shows the same help text as the terminal.
    fn guide(&self) -> Option<Guide> {
        None
    }

    /// Whether this move only sets up the seat's own side. A person may take such a move back, because it reveals
    /// nothing to them.
    fn is_setting_up(&self) -> bool {
        false
    }

    /// Whether the seat will win whichever legal moves it makes.
    fn is_sure_to_win(&self) -> bool {
        false
    }

    /// The result of the seat's own last move, if the scene no longer shows it.
    fn recap(&self) -> Option<String> {
        None
    }

    /// The greeting, for a game that uses an older text protocol instead of ours. Such a protocol has no closing
    /// message.
    fn native_greeting(&self, _path: &str) -> Option<String> {
        None
    }

    /// The game's traditional drawing, shown to a person in place of the scene.
    fn drawing(&self) -> Option<String> {
        None
    }

    /// The answer to a person's command that is not a move.
    fn answer(&self, _command: &str) -> Option<String> {
        None
    }
}

/// Serializes a value as JSON. Unlike `Serialize`, this trait can be used in a trait object.
pub trait ToJson {
    fn write_json(&self, out: &mut Vec<u8>);
}

impl<T: Serialize + ?Sized> ToJson for T {
    fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("plain data serializes into memory");
    }
}

//! What one seat may know of a game.

use serde::Serialize;
use serde_json::Value;

use super::Guide;
use super::scene::Scene;
use super::tool::Tool;

/// What one seat may know. Everything that the seat is shown comes from here.
pub trait View: ToJson {
    /// The settings that the greeting announces, as a JSON object.
    fn settings(&self) -> Value;

    /// One turn of the text protocol, up to the line that asks for a reply.
    fn write_prompt(&self, out: &mut Vec<u8>);

    /// The replies open to this seat, when it is to move.
    fn legal_moves(&self) -> Vec<String>;

    /// One legal reply, if there is any.
    fn any_legal_move(&self) -> Option<String> {
        self.legal_moves().into_iter().next()
    }

    fn scene(&self) -> Scene;

    /// What a person is asked to type.
    fn request(&self) -> String;

    /// The ways to make this turn's move by pointing. With none, a person types it.
    fn tools(&self) -> Vec<Tool> {
        Vec::new()
    }

    /// The help for a page. With none, it shows the text that the terminal does.
    fn guide(&self) -> Option<Guide> {
        None
    }

    /// Whether this move only sets the seat's own side up, so that a person may take it back and learn nothing.
    fn is_setting_up(&self) -> bool {
        false
    }

    /// Whether the seat will win whichever legal moves it makes.
    fn is_sure_to_win(&self) -> bool {
        false
    }

    /// What came of the seat's own last move, if the scene no longer tells.
    fn recap(&self) -> Option<String> {
        None
    }

    /// The greeting of a text protocol that is older than ours, and has no closing message.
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

/// `Serialize` for trait objects.
pub trait ToJson {
    fn write_json(&self, out: &mut Vec<u8>);
}

impl<T: Serialize> ToJson for T {
    fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("plain data serializes into memory");
    }
}

//! How a person makes a move by pointing. A front end offers tools, and the game turns the use of a tool into a reply.

use serde::Serialize;

/// Row and column on a scene's board, from 0.
pub type Pick = [i64; 2];
type Reply = Box<dyn Fn(&[Pick]) -> Result<String, String> + Send>;

#[derive(Serialize)]
pub struct Tool {
    pub label: String,
    /// The label of the button that confirms a use.
    pub action: String,
    /// The text that tells a person how to use the tool.
    pub hint: String,
    /// The tool's keyboard shortcut. If several tools share a key, each press selects the next of them.
    pub key: Option<char>,
    pub board: usize,
    /// How many cells a person must pick. With 0, the tool is a button. A button that has a hint asks for confirmation
    /// first.
    pub picks: usize,
    /// The cells that follow the pointer, as offsets from it.
    pub stamp: Vec<Pick>,
    pub manner: PickMode,
    /// Every legal way to use the tool.
    pub choices: Vec<Choice>,
    #[serde(skip)]
    reply: Reply,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PickMode {
    /// Any cell may be tried, and a wrong one is explained.
    Free,
    /// Cells that are not among the tool's choices are disabled.
    ChoicesOnly,
    /// A cell is selected first, and then confirmed.
    SelectFirst,
}

#[derive(Serialize)]
pub struct Choice {
    pub cells: Vec<Pick>,
    /// The other cells that this choice would change.
    pub effects: Vec<Pick>,
    /// A warning about a surprising result. The person must confirm the choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Tool {
    pub fn button(label: &str, reply: String) -> Tool {
        Tool::new(label, "", 0, move |_| Ok(reply.clone()))
    }

    /// Creates a tool. `reply` turns the picked cells into a reply, and is always given exactly `picks` cells.
    pub fn new(
        label: &str,
        hint: &str,
        picks: usize,
        reply: impl Fn(&[Pick]) -> Result<String, String> + Send + 'static,
    ) -> Tool {
        let (label, hint, reply) = (label.to_owned(), hint.to_owned(), Box::new(reply));
        Tool {
            action: label.clone(),
            label,
            hint,
            key: None,
            board: 0,
            picks,
            stamp: Vec::new(),
            manner: PickMode::Free,
            choices: Vec::new(),
            reply,
        }
    }

    pub fn with_key(self, key: char) -> Tool {
        Tool { key: Some(key), ..self }
    }

    pub fn with_action(self, action: impl Into<String>) -> Tool {
        Tool { action: action.into(), ..self }
    }

    pub fn on_board(self, board: usize) -> Tool {
        Tool { board, ..self }
    }

    pub fn with_stamp(self, stamp: Vec<Pick>) -> Tool {
        Tool { stamp, ..self }
    }

    pub fn with_choices(
        self,
        manner: PickMode,
        choices: impl IntoIterator<Item = impl Into<Choice>>,
    ) -> Tool {
        Tool { manner, choices: choices.into_iter().map(Into::into).collect(), ..self }
    }

    /// Returns the reply that picking these cells stands for. The rules have not yet checked that the move is legal.
    pub fn reply(&self, cells: &[Pick]) -> Result<String, String> {
        if cells.len() != self.picks || cells.iter().flatten().any(|index| !(0..10_000).contains(index)) {
            return Err("that is not a way to use this tool".to_owned());
        }
        (self.reply)(cells)
    }
}

impl From<Vec<Pick>> for Choice {
    fn from(cells: Vec<Pick>) -> Choice {
        Choice { cells, effects: Vec::new(), warning: None }
    }
}

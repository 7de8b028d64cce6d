//! How a person points at a move. A front end offers tools, and the game turns their use into a reply.

use serde::Serialize;

/// Row and column on a scene's board, from 0.
pub type Pick = [i64; 2];
type Reply = Box<dyn Fn(&[Pick]) -> Result<String, String> + Send>;

#[derive(Serialize)]
pub struct Tool {
    pub label: String,
    /// The label of the button that confirms a use.
    pub action: String,
    /// What to do with it.
    pub hint: String,
    /// Tools that share a key take turns.
    pub key: Option<char>,
    pub board: usize,
    /// How many cells a use takes. With none, it is a button, which asks first if it has a hint.
    pub picks: usize,
    /// The cells that follow the pointer, as offsets from it.
    pub stamp: Vec<Pick>,
    pub manner: PickMode,
    /// Every legal use.
    pub choices: Vec<Choice>,
    #[serde(skip)]
    reply: Reply,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PickMode {
    /// Any cell may be tried, and a wrong one is explained.
    Free,
    /// Cells that are no choice are disabled.
    ChoicesOnly,
    /// A cell is selected first, and then confirmed.
    SelectFirst,
}

#[derive(Serialize)]
pub struct Choice {
    pub cells: Vec<Pick>,
    /// The other cells that it would change.
    pub effects: Vec<Pick>,
    /// A surprising result, which the person must confirm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Tool {
    pub fn button(label: &str, reply: String) -> Tool {
        Tool::new(label, "", 0, move |_| Ok(reply.clone()))
    }

    /// `reply` is given exactly `picks` cells.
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

    /// The reply that picking these cells stands for. It has yet to be judged.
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

//! Moves that a person has made, but may still take back. They are tried on a copy of the game.

use crate::games::scene::{Cell, Scene};
use crate::games::tool::Tool;
use crate::games::{GameInProgress, PlayError, Seat, Status};

pub struct Draft<'a> {
    game: &'a GameInProgress,
    seat: Seat,
    pub replies: Vec<String>,
    /// The game after them.
    position: GameInProgress,
}

impl<'a> Draft<'a> {
    pub fn new(game: &'a GameInProgress, seat: Seat) -> Draft<'a> {
        Draft { game, seat, replies: Vec::new(), position: game.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.replies.is_empty()
    }

    pub fn is_setting_up(&self) -> bool {
        self.position.status() == Status::ToMove(self.seat) && self.position.view(self.seat).is_setting_up()
    }

    /// The set-up has no move left to make.
    pub fn is_complete(&self) -> bool {
        !self.is_empty() && !self.is_setting_up()
    }

    pub fn is_sure_to_win(&self) -> bool {
        self.game.is_seated(self.seat.other()) && self.position.view(self.seat).is_sure_to_win()
    }

    pub fn tools(&self) -> Vec<Tool> {
        if self.is_complete() { Vec::new() } else { self.position.view(self.seat).tools() }
    }

    pub fn request(&self) -> String {
        match self.is_complete() {
            true => "Everything is in place.".to_owned(),
            false => self.position.view(self.seat).request(),
        }
    }

    /// The error is why it is refused.
    pub fn add(&mut self, reply: String) -> Result<(), String> {
        if self.is_complete() {
            return Err("everything is in place; say that you are ready, or take something back".to_owned());
        }
        self.position.check_reply(&reply)?;
        // Rules that have failed will fail again when the game takes the reply, which stops it.
        if let Err(PlayError::Refused(error)) = self.position.play(self.seat, &reply) {
            return Err(error.to_string());
        }
        self.replies.push(reply);
        Ok(())
    }

    pub fn take_back(&mut self) -> Result<(), String> {
        self.replies.pop().ok_or("there is nothing to take back")?;
        self.position = self.game.clone();
        std::mem::take(&mut self.replies).into_iter().try_for_each(|reply| self.add(reply))
    }

    /// How the seat's scene differs from the real one: a board, a cell's index in it, and what is there now.
    pub fn changed_cells(&self) -> Vec<(usize, usize, Cell)> {
        if self.is_empty() {
            return Vec::new();
        }
        let [real, drafted]: [Scene; 2] = [self.game, &self.position].map(|game| game.scene(Some(self.seat)));
        let mut changes = Vec::new();
        for (board, (real, drafted)) in real.boards.iter().zip(&drafted.boards).enumerate() {
            let cells = real.cells.iter().zip(&drafted.cells).enumerate();
            changes.extend(
                cells.filter(|(_, (was, now))| was != now).map(|(index, (_, now))| (board, index, *now)),
            );
        }
        changes
    }
}

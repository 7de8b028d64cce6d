//! Moves that a person has made but may still take back. The moves are played on a copy of the game.

use crate::games::scene::{Cell, Scene};
use crate::games::tool::Tool;
use crate::games::{GameInProgress, Seat, Status};

pub struct Draft<'a> {
    game: &'a GameInProgress,
    seat: Seat,
    pub replies: Vec<String>,
    /// The copy of the game, with the `replies` of a set-up played.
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
        self.position.status() == Status::turn_of(self.seat) && self.position.view(self.seat).is_setting_up()
    }

    /// Whether the draft has moves and the set-up needs no more.
    pub fn is_complete(&self) -> bool {
        !self.is_empty() && !self.is_setting_up()
    }

    pub fn is_sure_to_win(&self) -> bool {
        self.game.seats() > 1 && self.position.view(self.seat).is_sure_to_win()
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

    /// Plays `reply` on the copy of the game. The error says why the reply was refused.
    pub fn add(&mut self, reply: String) -> Result<(), String> {
        if self.is_complete() {
            return Err("everything is in place; say that you are ready, or take something back".to_owned());
        }
        self.position.check_reply(self.seat, &reply)?;
        // Any other move completes the draft, which is then played in the real game.
        if self.is_setting_up() {
            self.position.play_alone(self.seat, &reply).map_err(|error| error.to_string())?;
        }
        self.replies.push(reply);
        Ok(())
    }

    pub fn take_back(&mut self) -> Result<(), String> {
        self.replies.pop().ok_or("there is nothing to take back")?;
        self.position = self.game.clone();
        std::mem::take(&mut self.replies).into_iter().try_for_each(|reply| self.add(reply))
    }

    /// Lists the cells of the seat's scene that the draft changes. Each item is the board's index, the cell's index in
    /// that board, and the new cell.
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

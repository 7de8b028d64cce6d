//! Captures a player's stderr up to a size limit, and shows it live on request.

use super::drawing_parser::DrawingParser;
use super::echo::echo;
use crate::games::Seat;
use crate::games::drawing::{Canvas, Drawing};
use crate::text::indented;

/// A longer line is shown in parts.
const LONGEST_LABELLED_LINE: usize = 16 << 10;
const TURN_HEAD: usize = 1 << 10;
const TURN_TAIL: usize = 3 << 10;
const GAME_CAP: usize = 256 << 10;

/// What happens to stderr besides being kept for the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StderrMode {
    #[default]
    Hidden,
    /// Shown as it comes, each line labelled with its seat.
    Labelled,
    /// Passed on byte for byte, as the original Filler referees do.
    PassedOn,
}

/// The start and the end of a stream, in bounded memory.
pub struct Excerpt {
    kept: Vec<u8>,
    head: usize,
    tail: usize,
    omitted: usize,
}

impl Excerpt {
    pub fn new(head: usize, tail: usize) -> Excerpt {
        Excerpt { kept: Vec::new(), head, tail, omitted: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.kept.extend_from_slice(bytes);
        let excess = self.kept.len().saturating_sub(self.head + self.tail);
        if excess > 0 {
            self.kept.drain(self.head..self.head + excess);
            self.omitted += excess;
        }
    }

    pub fn take(&mut self) -> String {
        let omitted = std::mem::take(&mut self.omitted);
        if omitted > 0 {
            self.kept.splice(self.head..self.head, format!("\n[{omitted} bytes left out]\n").into_bytes());
        }
        let text = String::from_utf8_lossy(&self.kept).into_owned();
        self.kept.clear();
        text
    }
}

/// One seat's stderr over a game.
pub struct StderrCapture {
    seat: Seat,
    mode: StderrMode,
    turn: Excerpt,
    /// The latest turn's text that was not empty, whether or not the log had room for it.
    latest: String,
    /// How many more bytes the log can take, or `None` after the notice that the log is full.
    room: Option<usize>,
    /// For labelling: a line that has not ended yet.
    unfinished: Vec<u8>,
    stopped: bool,
    drawing_parser: Option<DrawingParser>,
}

impl StderrCapture {
    pub fn new(seat: Seat, mode: StderrMode, canvas: Option<Canvas>) -> StderrCapture {
        let turn = Excerpt::new(TURN_HEAD, TURN_TAIL);
        StderrCapture {
            seat,
            mode,
            turn,
            latest: String::new(),
            room: Some(GAME_CAP),
            unfinished: Vec::new(),
            stopped: false,
            drawing_parser: canvas.map(DrawingParser::new),
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if self.stopped {
            return;
        }
        if self.mode == StderrMode::PassedOn {
            echo(bytes);
        }
        match self.drawing_parser.take() {
            Some(mut drawing_parser) => {
                drawing_parser.filter(bytes, &mut |rest| self.push_text(rest));
                self.drawing_parser = Some(drawing_parser);
            }
            None => self.push_text(bytes),
        }
    }

    pub fn take_drawings(&mut self) -> Vec<Drawing> {
        self.drawing_parser.as_mut().map(DrawingParser::take_turn).unwrap_or_default()
    }

    /// Treats an unfinished drawing as ordinary text. Call this when no more stderr will come.
    pub fn end_drawing(&mut self) {
        if let Some(mut drawing_parser) = self.drawing_parser.take() {
            drawing_parser.give_back(&mut |rest| self.push_text(rest));
            self.drawing_parser = Some(drawing_parser);
        }
    }

    fn push_text(&mut self, bytes: &[u8]) {
        self.turn.push(bytes);
        match self.mode {
            StderrMode::Hidden | StderrMode::PassedOn => {}
            StderrMode::Labelled => {
                self.unfinished.extend_from_slice(bytes);
                let whole = self.unfinished.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
                self.label(if self.unfinished.len() - whole > LONGEST_LABELLED_LINE {
                    self.unfinished.len()
                } else {
                    whole
                });
            }
        }
    }

    fn label(&mut self, count: usize) {
        if count > 0 {
            let lines = String::from_utf8_lossy(&self.unfinished[..count]);
            echo(indented(&lines, &format!("[p{}] ", self.seat)).as_bytes());
            self.unfinished.drain(..count);
        }
    }

    /// Takes the text since the last call. When the game's size limit is reached, returns a notice once, and empty text
    /// after that.
    pub fn take_turn(&mut self) -> String {
        if self.bytes_this_turn() == 0 {
            return String::new();
        }
        let text = self.take_regardless();
        match self.room {
            None => String::new(),
            Some(room) => {
                self.room = room.checked_sub(text.len());
                let full = || "[the log is full: from here on, stderr is kept only for a fault]\n".to_owned();
                self.room.map_or_else(full, |_| text)
            }
        }
    }

    /// Takes the text since the last call, even if the game's size limit has been reached.
    pub fn take_regardless(&mut self) -> String {
        self.label(self.unfinished.len());
        let text = self.turn.take();
        if !text.is_empty() {
            self.latest.clone_from(&text);
        }
        text
    }

    /// Returns this turn's text without taking it. If this turn has none, returns the text of the latest turn that had
    /// any.
    pub fn latest(&self) -> String {
        match self.turn.kept.is_empty() {
            true => self.latest.clone(),
            false => String::from_utf8_lossy(&self.turn.kept).into_owned(),
        }
    }

    pub fn bytes_this_turn(&self) -> usize {
        self.turn.kept.len() + self.turn.omitted
    }

    /// Stops capturing. Later stderr is neither kept nor shown.
    pub fn stop(&mut self) {
        self.stopped = true;
    }
}

//! The conversation with one running player.

mod failure;

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::bystander::{self, Bystander, Bystanders};
use super::os::{Child, Events, GroupId};
use super::replies::{MAX_REPLY, Replies, Reply};
use super::spawn::{Process, spawn};
use super::stderr::StderrCapture;
use super::{ExitingPlayer, Launch, Sandbox, StderrMode};
use crate::games::cause::Cause;
use crate::games::drawing::Drawing;
use crate::games::protocol::Protocol;
use crate::games::wire::ReplyForm;
use crate::games::{GameInProgress, Seat};

pub type Answer = Result<Reply, Box<Cause>>;

pub struct Conversation {
    process: Process,
    capture: StderrCapture,
    replies: Replies,
    /// A reply that arrived before the whole prompt was sent. It is accepted once the rest of the prompt is sent.
    early_reply: Option<Reply>,
    /// Bytes for the player. The bytes from index `sent` on have not been written to its pipe yet.
    outbox: Vec<u8>,
    sent: usize,
    sent_in_all: usize,
    answered: u32,
    protocol: Protocol,
    /// Whether prompts are sent in parts, with pauses between the parts.
    pub splits_prompts: bool,
    /// The player's sandbox, if any. A sandboxed player is also paused outside its own turn.
    sandbox: Option<Arc<Sandbox>>,
}

impl Conversation {
    pub fn start(
        launch: &Launch,
        seat: Seat,
        protocol: Protocol,
        game: &GameInProgress,
        mode: StderrMode,
        sandbox: Option<Arc<Sandbox>>,
    ) -> io::Result<Conversation> {
        let conversation = Conversation {
            process: spawn(launch, sandbox.as_deref())?,
            capture: StderrCapture::new(seat, mode, game.draw().canvas(seat)),
            replies: Replies::new(game.framing()),
            early_reply: None,
            outbox: Vec::new(),
            sent: 0,
            sent_in_all: 0,
            answered: 0,
            protocol,
            splits_prompts: false,
            sandbox,
        };
        conversation.set_paused(true);
        Ok(conversation)
    }

    /// Pauses or resumes a sandboxed player. Does nothing for any other player.
    pub fn set_paused(&self, paused: bool) {
        if self.sandbox.is_some() {
            self.group().set_paused(paused);
        }
    }

    pub fn group(&self) -> GroupId {
        self.process.child.group()
    }

    /// Sends what `write` appends, as far as the pipe takes it at once. [`Self::listen`] sends the rest.
    pub fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.queue(write);
        if !self.splits_prompts {
            self.write_up_to(self.outbox.len());
        }
    }

    /// Keeps what `write` appends, for [`Self::wake`] to send.
    pub fn queue(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.outbox.drain(..self.sent);
        self.sent = 0;
        write(&mut self.outbox);
    }

    /// Sends what is queued, as far as the pipe takes it at once, and lets the player run.
    pub fn wake(&mut self) {
        self.write_up_to(self.outbox.len());
        self.set_paused(false);
    }

    fn write_up_to(&mut self, end: usize) {
        if self.sent >= end {
            return;
        }
        match self.process.child.stdin.write(&self.outbox[self.sent..end]) {
            Some(count) => {
                self.sent += count;
                self.sent_in_all += count;
            }
            // The player has closed its input, but it may still have written a reply.
            None => self.sent = self.outbox.len(),
        }
    }

    /// Sends the prompt in parts, as a full pipe would. The last byte stays unsent, so that the last line is split too.
    pub fn send_in_parts(&mut self) {
        self.set_paused(false);
        let last = self.outbox.len().saturating_sub(1);
        for end in [3, last / 3, last / 2, last] {
            self.write_up_to(end.min(last));
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Lets a player that shares our core run, and reads what it has said by then.
    ///
    /// If the reply has arrived, [`Self::listen`] does not have to sleep. Sleeping and waking cost more than judging
    /// the move.
    pub fn make_way(&mut self) {
        if self.has_sent_extra() || self.sent < self.outbox.len() {
            return;
        }
        if !self.read_stdout() {
            std::thread::yield_now();
            self.read_stdout();
        }
        self.drain_stderr();
    }

    /// Waits for the player to take its prompt and answer. Returns `None` if that is not complete by `until`.
    pub fn listen(&mut self, until: Instant, bystanders: &mut Bystanders) -> Option<Answer> {
        let mut now = Instant::now();
        loop {
            let wake = self.process.next_check_of_limits().map_or(until, |check| check.min(until));
            let answer = self.listen_once(wake.saturating_duration_since(now), bystanders);
            if let Some(limit) = self.process.check_limits() {
                return Some(Err(Box::new(Cause::OverLimit { limit, exit: None, received: String::new() })));
            }
            if answer.is_some() {
                return answer;
            }
            now = Instant::now();
            if now >= until {
                return None;
            }
        }
    }

    fn listen_once(&mut self, time: Duration, bystanders: &mut Bystanders) -> Option<Answer> {
        if self.has_sent_extra()
            && let Some(answer) = self.take_answer()
        {
            return Some(answer);
        }
        // `make_way` may have read to the end already, which leaves nothing to wait for.
        if self.process.child.stdout.has_ended() {
            return Some(self.last_answer());
        }
        let room = self.sent < self.outbox.len();
        let wanted = Events { room, stdout: self.early_reply.is_none(), stderr: true, exit: true };
        let events = bystander::wait(&self.process.child, wanted, time, bystanders);
        self.tend(events);
        if events.room {
            self.write_up_to(self.outbox.len());
        }
        if events.stdout {
            self.read_stdout();
        }
        let child = &self.process.child;
        let has_gone = child.stdout.has_ended() || events.exit && child.exit().is_some();
        if has_gone { Some(self.last_answer()) } else { self.take_answer() }
    }

    /// Reads from the player's stdout without waiting, and returns whether any bytes came.
    fn read_stdout(&mut self) -> bool {
        self.process.child.stdout.read::<MAX_REPLY>(|bytes| self.replies.push(bytes)) > 0
    }

    fn drain_stderr(&mut self) {
        self.process.child.stderr.drain(|bytes| self.capture.push(bytes));
    }

    /// Says what form the next reply has, in a game with a wire.
    pub fn expect(&mut self, form: ReplyForm) {
        self.replies.expect(form);
    }

    /// Stops counting the answers so far as moves. This is for the answers of a handshake.
    pub fn forget_answers(&mut self) {
        self.answered = 0;
    }

    fn keep_chatter(&mut self) {
        let chatter = self.replies.take_chatter();
        if !chatter.is_empty() {
            self.capture.push(&chatter);
        }
    }

    fn take_answer(&mut self) -> Option<Answer> {
        if self.early_reply.is_none() {
            let taken = self.replies.take();
            self.keep_chatter();
            self.early_reply = match taken {
                Ok(reply) => reply,
                Err(cause) => return Some(Err(cause)),
            };
        }
        if self.sent < self.outbox.len() {
            return None;
        }
        let reply = self.early_reply.take()?;
        self.answered += 1;
        Some(Ok(reply))
    }

    /// Checks once more for a reply, without waiting. A reply may have come since the last wait, for example if the
    /// referee has just been resumed.
    pub fn read_once_more(&mut self) -> Option<Answer> {
        self.write_up_to(self.outbox.len());
        if self.early_reply.is_none() {
            self.read_stdout();
        }
        self.drain_stderr();
        self.take_answer()
    }

    /// Returns the answer of a player that has exited or closed its stdout. This is the reply that it left, or else a
    /// failure.
    fn last_answer(&mut self) -> Answer {
        self.sent = self.outbox.len();
        loop {
            if let Some(answer) = self.take_answer() {
                return answer;
            }
            if !self.read_stdout() {
                break;
            }
        }
        let last = self.replies.take_last();
        self.keep_chatter();
        if let Some(reply) = last? {
            return Ok(reply);
        }
        Err(Box::new(self.cause_of_crash()))
    }

    /// Whether the player has sent output that has not been taken as a reply.
    pub fn has_sent_extra(&self) -> bool {
        self.replies.has_more()
    }

    /// The stderr that belongs to the turn just played.
    pub fn stderr_of_move(&mut self) -> String {
        self.capture.take_turn()
    }

    /// The stderr of a turn that failed, which is kept however full the log is.
    pub fn stderr_of_failure(&mut self) -> String {
        self.drain_stderr();
        self.capture.end_drawing();
        self.capture.take_regardless()
    }

    /// Takes the drawings that came with the stderr that was last taken.
    pub fn drawings(&mut self) -> Vec<Drawing> {
        self.capture.take_drawings()
    }

    pub fn note_peak_memory(&mut self) {
        self.process.child.note_peak_memory();
    }

    /// Lowers the player's CPU priority. This is for a player that leaves while others play on.
    pub fn lower_priority(&self) {
        self.process.child.lower_priority();
    }

    /// Ends the player's input, and gives it `grace` to exit.
    pub fn dismiss(self, grace: Duration) -> ExitingPlayer {
        self.set_paused(false);
        ExitingPlayer::new(self.process, self.capture, grace)
    }
}

/// A player's stderr is read while others think, so that the pipe does not fill up.
impl Bystander for Conversation {
    fn watched(&self) -> Option<(&Child, Events)> {
        Some((&self.process.child, Events { stderr: true, ..Events::NONE }))
    }

    fn tend(&mut self, events: Events) {
        if events.stderr {
            self.drain_stderr();
        }
    }
}

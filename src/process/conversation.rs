//! The conversation with one running player.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, sleep, timeout};

use super::last_words::{broken_limit, last_words, symptom};
use super::os::{self, Activity, Alarm, GroupId, Pipes, Receiver, Sender};
use super::replies::{MAX_REPLY, Replies, Reply};
use super::spawn::{Process, spawn};
use super::stderr::{Capture, StderrPipe};
use super::{Launch, Sandbox, StderrMode};
use crate::games::cause::{Cause, Exit, Stall, Symptom};
use crate::games::drawing::Drawing;
use crate::games::protocol::Protocol;
use crate::games::terms::Usage;
use crate::games::{AnyGame, Seat};

/// A dying process closes its pipes a moment before its status can be read.
const STATUS_WAIT: Duration = Duration::from_millis(200);
/// How long a player whose input we have ended gets to let out a reply that it had not flushed.
const FLUSH_WAIT: Duration = Duration::from_millis(500);
/// This much stderr on one turn is a flood.
const FLOOD: usize = 64 << 10;

pub type Answer = Result<Reply, Box<Cause>>;

pub struct Conversation {
    process: Process,
    /// `None` once we have ended its input.
    stdin: Option<Sender>,
    stdout: Receiver,
    stderr: StderrPipe,
    capture: Capture,
    replies: Replies,
    /// A reply that came before the player had taken its whole prompt. It counts once that is done.
    early_reply: Option<Reply>,
    chunk: Box<[u8]>,
    alarm: Alarm,
    /// Bytes for the player. Those from `sent` on have not been taken by its pipe yet.
    outbox: Vec<u8>,
    sent: usize,
    sent_in_all: usize,
    answered: u32,
    protocol: Protocol,
    /// Prompts go out in parts, with a pause before each.
    pub splits_prompts: bool,
    /// A sandboxed player also runs only on its own turn.
    sandbox: Option<Arc<Sandbox>>,
}

/// What is left of a program after its game.
pub struct Ended {
    pub stderr: String,
    pub usage: Usage,
    /// `None` if it had to be killed.
    pub exit: Option<Exit>,
}

impl Conversation {
    pub fn start(
        launch: &Launch,
        seat: Seat,
        protocol: Protocol,
        game: &dyn AnyGame,
        mode: StderrMode,
        sandbox: Option<Arc<Sandbox>>,
    ) -> io::Result<Conversation> {
        let (process, Pipes { stdin, stdout, stderr }) = spawn(launch, sandbox.as_deref())?;
        let conversation = Conversation {
            process,
            stdin: Some(stdin),
            stdout,
            stderr: StderrPipe::new(stderr),
            capture: Capture::new(seat, mode, game.canvas(seat)),
            replies: Replies::new(game.framing()),
            early_reply: None,
            chunk: vec![0; MAX_REPLY].into(),
            alarm: Alarm::new()?,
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

    /// Only a sandboxed player is ever paused.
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
        self.outbox.drain(..self.sent);
        self.sent = 0;
        write(&mut self.outbox);
        if !self.splits_prompts {
            self.write_up_to(self.outbox.len());
        }
    }

    fn write_up_to(&mut self, end: usize) {
        if let Some(stdin) = &self.stdin
            && self.sent < end
        {
            self.note_written(os::write_now(stdin, &self.outbox[self.sent..end]));
        }
    }

    fn note_written(&mut self, written: io::Result<usize>) {
        match written {
            Ok(count) => {
                self.sent += count;
                self.sent_in_all += count;
            }
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
            // It has closed its input, but its reply may be waiting for us all the same.
            Err(_) => self.sent = self.outbox.len(),
        }
    }

    /// Cuts the prompt as a full pipe would. The last byte stays unsent, so that the last line is cut too.
    pub async fn send_in_parts(&mut self) {
        let last = self.outbox.len().saturating_sub(1);
        for end in [3, last / 3, last / 2, last] {
            self.write_up_to(end.min(last));
            sleep(Duration::from_millis(1)).await;
        }
    }

    /// Waits for the player to take its prompt and answer. `None` if it has done neither by `until`.
    pub async fn listen(&mut self, until: Instant) -> Option<Answer> {
        loop {
            let wake = self.process.next_memory_check().map_or(until, |check| check.min(until));
            let answer = self.listen_until(wake).await;
            if let Some(limit) = self.process.check_memory() {
                return Some(Err(Box::new(Cause::OverLimit { limit, exit: None, received: String::new() })));
            }
            if answer.is_some() || wake == until {
                return answer;
            }
        }
    }

    async fn listen_until(&mut self, until: Instant) -> Option<Answer> {
        loop {
            if let Some(answer) = self.take_answer() {
                return Some(answer);
            }
            let unsent = &self.outbox[self.sent..];
            let stdin = self.stdin.as_mut().filter(|_| !unsent.is_empty());
            // In this order, a reply that is already in the pipe beats both the exit and the clock.
            tokio::select! {
                biased;
                read = self.stdout.read(&mut self.chunk), if self.early_reply.is_none() => match read {
                    Ok(count @ 1..) => self.take_in(count),
                    _ => return Some(Box::pin(self.last_answer()).await),
                },
                Some(written) = async { Some(stdin?.write(unsent).await) } => self.note_written(written),
                _ = self.process.child.exited() => return Some(Box::pin(self.last_answer()).await),
                () = self.alarm.wait_until(until) => return self.read_once_more(),
                never = self.stderr.pump(|bytes| self.capture.push(bytes)) => match never {},
            }
        }
    }

    fn take_answer(&mut self) -> Option<Answer> {
        if self.early_reply.is_none() {
            self.early_reply = match self.replies.take() {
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

    /// The runtime may not have heard of a reply yet, as when we have only just been resumed.
    pub fn read_once_more(&mut self) -> Option<Answer> {
        self.write_up_to(self.outbox.len());
        if self.early_reply.is_none()
            && let Ok(count @ 1..) = os::read_now(&self.stdout, &mut self.chunk)
        {
            self.replies.push(&self.chunk[..count]);
        }
        self.take_answer()
    }

    fn take_in(&mut self, count: usize) {
        self.replies.push(&self.chunk[..count]);
        if count < self.chunk.len() {
            // The pipe is empty, so the runtime is told not to try it again until the system says.
            // That saves a call a turn, and any stderr written before a reply is announced with it.
            self.stdout.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into())).ok();
        }
    }

    /// The player has exited or closed its stdout: it either left a reply behind or crashed.
    async fn last_answer(&mut self) -> Answer {
        self.sent = self.outbox.len();
        loop {
            if let Some(answer) = self.take_answer() {
                return answer;
            }
            let Ok(count @ 1..) = os::read_now(&self.stdout, &mut self.chunk) else { break };
            self.replies.push(&self.chunk[..count]);
        }
        if let Some(reply) = self.replies.take_last()? {
            return Ok(reply);
        }
        let exit = tokio::select! {
            biased;
            exit = timeout(STATUS_WAIT, self.process.child.exited()) => exit.ok(),
            never = self.stderr.pump(|bytes| self.capture.push(bytes)) => match never {},
        };
        Err(Box::new(self.cause_of_crash(exit)))
    }

    fn cause_of_crash(&mut self, exit: Option<Exit>) -> Cause {
        self.stderr.drain(|bytes| self.capture.push(bytes));
        let stderr = self.capture.latest();
        let received = self.replies.partial();
        if let (Some(sandbox), Some(ending)) = (&self.sandbox, &exit)
            && let Some(limit) = broken_limit(&stderr, ending, sandbox.limits)
        {
            return Cause::OverLimit { limit, exit, received };
        }
        let speaks_json = self.protocol == Protocol::Json;
        let read_nothing =
            self.stdin.as_ref().is_some_and(|stdin| os::unread_bytes(stdin) == self.sent_in_all);
        let symptom = match symptom(&stderr, self.sandbox.is_some(), speaks_json) {
            None if self.answered == 0 && read_nothing => Some(Symptom::ReadNothing),
            None if self.answered == 0 && speaks_json => Some(Symptom::SentJson),
            symptom => symptom,
        };
        let last_words = last_words(&stderr);
        Cause::Crash { exit, answered: self.answered, last_words, symptom, received, mistake: None }
    }

    /// Finds out what a player that has lost on time was doing. It cannot play on afterwards.
    pub async fn cause_of_timeout(&mut self, limit: Duration) -> Cause {
        let received = self.replies.partial();
        let stall = match self.group().activity() {
            Some(Activity::Stopped) => Stall::Stopped,
            _ if self.sent < self.outbox.len() => Stall::NotReading { unsent: self.outbox.len() - self.sent },
            _ if !received.is_empty() => Stall::NoNewline,
            Some(Activity::Reading) => self.end_input_and_watch().await.unwrap_or(Stall::WantsMoreInput),
            _ if self.capture.bytes_this_turn() > FLOOD => {
                Stall::FloodingStderr { bytes: self.capture.bytes_this_turn() }
            }
            Some(Activity::Computing) => Stall::Computing,
            Some(Activity::Asleep) => Stall::Asleep,
            None if self.answered == 0 => self.end_input_and_watch().await.unwrap_or(Stall::Unknown),
            None => Stall::Unknown,
        };
        Cause::Timeout { limit, stall, answered: self.answered, received, mistake: None }
    }

    /// A program flushes its output as it exits, so ending its input shows whether it had a reply ready.
    /// `None` if it does not react.
    async fn end_input_and_watch(&mut self) -> Option<Stall> {
        // What it says of its input ending is our doing, and would mislead its author.
        self.stderr.drain(|bytes| self.capture.push(bytes));
        self.capture.stop();
        self.stdin = None;
        match timeout(FLUSH_WAIT, self.stdout.read(&mut self.chunk)).await.ok()? {
            Ok(1..) => Some(Stall::Unflushed),
            _ => Some(Stall::WantsMoreInput),
        }
    }

    /// Whether it has sent more than it was asked for.
    pub fn has_sent_extra(&self) -> bool {
        self.replies.has_more()
    }

    /// Keeps its stderr flowing while the opponent thinks.
    pub async fn idle(&mut self) -> Infallible {
        self.stderr.pump(|bytes| self.capture.push(bytes)).await
    }

    /// The stderr that belongs to the turn just played.
    pub fn stderr_of_move(&mut self) -> String {
        self.stderr.read_announced(|bytes| self.capture.push(bytes));
        self.capture.take_turn()
    }

    /// The stderr of a turn that failed, which is kept however full the log is.
    pub fn stderr_of_failure(&mut self) -> String {
        self.stderr.drain(|bytes| self.capture.push(bytes));
        self.capture.end_drawing();
        self.capture.take_regardless()
    }

    /// Those that came with the stderr last taken.
    pub fn drawings(&mut self) -> Vec<Drawing> {
        self.capture.take_drawings()
    }

    pub fn note_peak_memory(&mut self) {
        self.process.child.note_peak_memory();
    }

    /// For a player that leaves while its opponent still has a clock to beat.
    pub fn yield_cpu(&self) {
        self.process.child.yield_cpu();
    }

    /// Ends the player's input, gives it `grace` to exit, and kills whatever is left.
    pub async fn dismiss(self: Box<Self>, grace: Duration) -> Ended {
        self.set_paused(false);
        let Conversation { mut process, stdin, mut stdout, mut stderr, mut capture, mut chunk, .. } = *self;
        drop(stdin);
        // Output is still read, so that a player with last things to say can finish and exit.
        let discard = async {
            while let Ok(1..) = stdout.read(&mut chunk).await {
                tokio::task::yield_now().await;
            }
            std::future::pending::<Infallible>().await
        };
        let exit = tokio::select! {
            biased;
            exit = timeout(grace, process.child.exited()) => exit.ok(),
            never = stderr.pump(|bytes| capture.push(bytes)) => match never {},
            never = discard => match never {},
        };
        let usage = process.child.finish();
        stderr.drain(|bytes| capture.push(bytes));
        capture.end_drawing();
        Ended { stderr: capture.take_turn(), usage, exit }
    }
}

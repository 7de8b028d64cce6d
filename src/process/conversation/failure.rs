//! Finding out why a player gave no reply.

use std::time::{Duration, Instant};

use super::Conversation;
use crate::games::cause::{Cause, Symptom, TimeoutState};
use crate::games::protocol::Protocol;
use crate::process::bystander::{self, Bystander};
use crate::process::error_summary::{broken_limit, error_summary, symptom};
use crate::process::os::{Activity, Child, Events};
use crate::process::replies::MAX_REPLY;

/// A dying process closes its pipes a moment before its status can be read.
const STATUS_WAIT: Duration = Duration::from_millis(200);
/// How long to wait for an unflushed reply after we close the player's input.
const FLUSH_WAIT: Duration = Duration::from_millis(500);
/// How long to watch for a second reply to one prompt, and how often to look at the player meanwhile.
const SECOND_REPLY_WAIT: Duration = Duration::from_millis(250);
const LOOK_EVERY: Duration = Duration::from_millis(2);
/// More than this many bytes of stderr in one turn count as a flood.
const FLOOD: usize = 64 << 10;

impl Conversation {
    /// Finds out why a player exited or closed its stdout without leaving a reply.
    pub(super) fn cause_of_crash(&mut self) -> Cause {
        let exit = self.wait_for(Events { exit: true, ..Events::NONE }, STATUS_WAIT, |child| child.exit());
        self.drain_stderr();
        let stderr = self.capture.latest();
        let received = self.replies.partial();
        if let (Some(sandbox), Some(ending)) = (&self.sandbox, &exit)
            && let Some(limit) = broken_limit(&stderr, ending, sandbox.limits)
        {
            return Cause::OverLimit { limit, exit, received };
        }
        let speaks_json = self.protocol == Protocol::Json;
        let read_nothing = self.process.child.stdin.unread_bytes() == Some(self.sent_in_all);
        let symptom = match symptom(&stderr, self.sandbox.is_some(), speaks_json) {
            None if self.answered == 0 && read_nothing => Some(Symptom::ReadNothing),
            None if self.answered == 0 && speaks_json => Some(Symptom::SentJson),
            symptom => symptom,
        };
        let error_summary = error_summary(&stderr);
        Cause::Crash { exit, answered: self.answered, error_summary, symptom, received, mistake: None }
    }

    /// Finds out what a player was doing when it ran out of time. The player cannot continue afterwards.
    pub fn cause_of_timeout(&mut self, limit: Duration) -> Cause {
        let received = self.replies.partial();
        let stall = match self.group().activity() {
            Some(Activity::Stopped) => TimeoutState::Stopped,
            _ if self.sent < self.outbox.len() => {
                TimeoutState::NotReading { unsent: self.outbox.len() - self.sent }
            }
            _ if self.replies.is_within_a_line() => TimeoutState::NoNewline,
            Some(Activity::Reading) => match self.end_input_and_watch() {
                Some(TimeoutState::Unflushed) => TimeoutState::Unflushed,
                _ => self.state_of_waiting(&received),
            },
            _ if self.capture.bytes_this_turn() > FLOOD => {
                TimeoutState::FloodingStderr { bytes: self.capture.bytes_this_turn() }
            }
            Some(Activity::Computing) => TimeoutState::Computing,
            Some(Activity::Asleep) => TimeoutState::Asleep,
            None if self.answered == 0 => self.end_input_and_watch().unwrap_or(TimeoutState::Unknown),
            None => TimeoutState::Unknown,
        };
        Cause::Timeout { limit, stall, answered: self.answered, received, mistake: None }
    }

    /// Lets a player whose reply was refused run on, until it waits for input. Returns whether it gave another reply.
    pub fn gives_another_reply(&mut self) -> bool {
        self.replies.expect_another();
        self.set_paused(false);
        let began = Instant::now();
        let has_replied = loop {
            let has_read_all = self.process.child.stdin.unread_bytes() == Some(0);
            let is_waiting = has_read_all && self.group().activity() == Some(Activity::Reading);
            self.read_stdout();
            match self.replies.take() {
                Ok(Some(reply)) if !reply.line.trim().is_empty() => break true,
                Ok(None) if !is_waiting && !self.process.child.stdout.has_ended() => {}
                _ => break false,
            }
            if began.elapsed() > SECOND_REPLY_WAIT {
                break false;
            }
            std::thread::sleep(LOOK_EVERY);
        };
        self.set_paused(true);
        has_replied
    }

    /// Says why a player that waits for input has given no whole reply. `received` is the part that it gave.
    fn state_of_waiting(&self, received: &str) -> TimeoutState {
        let Some(awaited) = self.replies.awaited() else { return TimeoutState::WantsMoreInput };
        let form = awaited.form.describe();
        match awaited.last_chatter.clone() {
            _ if !received.is_empty() => TimeoutState::Unfinished { form },
            Some(last) => TimeoutState::OnlyChatter { last, form },
            None => TimeoutState::NoReply { form },
        }
    }

    /// Closes the player's input, to see whether it had an unflushed reply. A program flushes its output when it exits.
    /// Returns `None` if the player does not react.
    fn end_input_and_watch(&mut self) -> Option<TimeoutState> {
        // Stop capturing stderr. We cause any error about the end of input, so that error would mislead the player's
        // author.
        self.drain_stderr();
        self.capture.stop();
        self.process.child.stdin.end();
        self.wait_for(Events { stdout: true, ..Events::NONE }, FLUSH_WAIT, |child| {
            match child.stdout.read::<MAX_REPLY>(|_| {}) {
                0 => child.stdout.has_ended().then_some(TimeoutState::WantsMoreInput),
                _ => Some(TimeoutState::Unflushed),
            }
        })
    }

    /// Tries `find` whenever one of the `wanted` events may have happened, until `time` is up.
    fn wait_for<T>(
        &mut self,
        wanted: Events,
        time: Duration,
        find: impl Fn(&mut Child) -> Option<T>,
    ) -> Option<T> {
        let began = Instant::now();
        loop {
            let left = time.saturating_sub(began.elapsed());
            let events =
                bystander::wait(&self.process.child, Events { stderr: true, ..wanted }, left, &mut []);
            self.tend(events);
            let found = find(&mut self.process.child);
            if found.is_some() || left.is_zero() {
                return found;
            }
        }
    }
}

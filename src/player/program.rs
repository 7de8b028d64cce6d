//! The conversation with one running player.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use humantime::format_duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::unix::pipe::{Receiver, Sender};
use tokio::time::{Instant, Sleep, sleep, timeout};

use super::os::Activity;
use super::process::{Exit, Pipes, Process};
use super::replies::{MAX_REPLY, Replies};
use super::stderr::{Capture, StderrPipe};
use super::{Failure, Launch, Reply, Sandbox, StderrMode, Usage};
use crate::games::notation::{counted, quoted};
use crate::games::{FaultKind, Framing, Seat};

/// A dying process closes its pipes a moment before its status can be read.
const STATUS_WAIT: Duration = Duration::from_millis(200);
const FLUSH: &str = "Flush stdout after every reply: fflush(stdout) in C, print(..., flush=True) in Python.";

pub struct Program {
    process: Process,
    stdin: Sender,
    stdout: Receiver,
    stderr: StderrPipe,
    capture: Capture,
    replies: Replies,
    chunk: Box<[u8]>,
    /// Reset each turn: moving a timer later costs far less than making one.
    alarm: Pin<Box<Sleep>>,
    /// Bytes for the player that its pipe has not taken yet, from `sent` on.
    outbox: Vec<u8>,
    sent: usize,
    /// Prompts go out in parts, with a pause before each.
    trickles: bool,
    /// A sandboxed player also runs only on its own turn.
    sandbox: Option<Arc<Sandbox>>,
    /// Set once it has crashed and been reaped.
    usage: Option<Usage>,
}

/// What is left of a program after its game.
pub struct Departure {
    pub stderr: String,
    pub usage: Usage,
    /// `None` if it had to be killed.
    pub exit: Option<Exit>,
}

impl Program {
    pub fn start(
        launch: &Launch,
        seat: Seat,
        framing: Framing,
        mode: StderrMode,
        sandbox: Option<Arc<Sandbox>>,
    ) -> io::Result<Program> {
        let (process, Pipes { stdin, stdout, stderr }) = Process::spawn(launch, sandbox.as_deref())?;
        let program = Program {
            process,
            stdin,
            stdout,
            stderr,
            capture: Capture::new(seat, mode),
            replies: Replies::new(framing),
            chunk: vec![0; MAX_REPLY].into(),
            alarm: Box::pin(sleep(Duration::ZERO)),
            outbox: Vec::new(),
            sent: 0,
            trickles: false,
            sandbox,
            usage: None,
        };
        program.set_paused(true);
        Ok(program)
    }

    fn set_paused(&self, paused: bool) {
        if self.sandbox.is_some() {
            self.process.set_paused(paused);
        }
    }

    /// Sends what `write` appends, as far as the pipe takes it at once. [`Self::reply`] sends the rest.
    pub fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.outbox.drain(..self.sent);
        self.sent = 0;
        write(&mut self.outbox);
        if !self.outbox.is_empty() && !self.trickles {
            let written = rustix::io::write(&self.stdin, &self.outbox).map_err(io::Error::from);
            self.note_written(written);
        }
    }

    fn note_written(&mut self, written: io::Result<usize>) {
        match written {
            Ok(count) => self.sent += count,
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
            // It has closed its input, but its reply may be waiting for us all the same.
            Err(_) => self.sent = self.outbox.len(),
        }
    }

    /// Waits for the player to take its prompt and answer, both within `limit` from now.
    pub async fn reply(&mut self, limit: Option<Duration>) -> Result<Reply, Failure> {
        self.set_paused(false);
        if self.trickles {
            Box::pin(self.send_in_parts()).await;
        }
        let reply = self.exchange(limit).await;
        self.set_paused(true);
        reply
    }

    /// From now on, each prompt is cut into parts, as a full pipe would cut it.
    pub fn trickle(&mut self) {
        self.trickles = true;
    }

    /// Leaves the last byte unsent, so that the prompt's final line comes in parts too.
    async fn send_in_parts(&mut self) {
        let last = self.outbox.len().saturating_sub(1);
        for end in [3, last / 3, last / 2, last].map(|end| end.min(last)) {
            if let Some(part) = self.outbox.get(self.sent..end) {
                self.note_written(rustix::io::write(&self.stdin, part).map_err(io::Error::from));
                sleep(Duration::from_millis(1)).await;
            }
        }
    }

    async fn exchange(&mut self, limit: Option<Duration>) -> Result<Reply, Failure> {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        if let Some(deadline) = deadline {
            self.alarm.as_mut().reset(deadline);
        }
        let mut reply = None;
        loop {
            if reply.is_none() {
                reply = self.replies.next()?;
            }
            let writing = self.sent < self.outbox.len();
            if let Some(reply) = reply.take_if(|_| !writing) {
                return Ok(reply);
            }
            // In this order, a reply that is already in the pipe beats both the exit and the clock.
            tokio::select! {
                biased;
                read = self.stdout.read(&mut self.chunk), if reply.is_none() => match read {
                    Ok(count @ 1..) => self.take_in(count),
                    _ => return Box::pin(self.last_reply()).await,
                },
                written = self.stdin.write(&self.outbox[self.sent..]), if writing => self.note_written(written),
                _ = self.process.exited() => {
                    return match reply {
                        Some(reply) => Ok(reply),
                        None => Box::pin(self.last_reply()).await,
                    };
                }
                () = &mut self.alarm, if deadline.is_some() => return Err(self.timed_out(limit.unwrap_or_default())),
                never = self.stderr.pump(|bytes| self.capture.push(bytes)) => match never {},
            }
        }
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
    async fn last_reply(&mut self) -> Result<Reply, Failure> {
        while let Ok(count @ 1..) = rustix::io::read(&self.stdout, &mut self.chunk[..]) {
            self.replies.push(&self.chunk[..count]);
            if let Some(reply) = self.replies.next()? {
                return Ok(reply);
            }
        }
        if let Some(reply) = self.replies.last()? {
            return Ok(reply);
        }
        let exit = self.exit_within(STATUS_WAIT).await;
        let message = match exit {
            Some(exit) => format!("it {exit} before replying"),
            None => "it closed its stdout before replying".to_owned(),
        };
        let mut failure = Failure::new(FaultKind::Crash, message);
        failure.received = self.replies.partial();
        failure.signal = exit.and_then(Exit::signal_name);
        if exit.is_some_and(Exit::succeeded) {
            failure.hint =
                Some("A player is started once, and answers in a loop until its input ends.".into());
        }
        if let (Some(sandbox), Some(exit)) = (&self.sandbox, exit) {
            let usage = *self.usage.insert(self.process.finish());
            self.stderr.drain(|bytes| self.capture.push(bytes));
            if let Some(limit) = sandbox.broken_limit(exit, usage, &self.capture.so_far()) {
                let message = format!("it ran into {limit} and {exit}");
                failure = Failure { kind: FaultKind::Limit, message, hint: None, ..failure };
            }
        }
        Err(failure)
    }

    fn timed_out(&self, limit: Duration) -> Failure {
        let (limit, received) = (format_duration(limit), self.replies.partial());
        let activity = self.process.activity();
        let (detail, hint) = if self.sent < self.outbox.len() {
            let unread = counted(self.outbox.len() - self.sent, "byte");
            (
                format!("it did not read its input ({unread} could not be sent)"),
                "Read the whole prompt before replying.".to_owned(),
            )
        } else if !received.is_empty() {
            (
                format!("{} arrived, but no newline", quoted(&received)),
                format!("End each reply with a newline. {FLUSH}"),
            )
        } else {
            let (doing, hint) = match activity {
                Some(Activity::Computing) => (
                    ", and it was still computing",
                    "Look for an endless loop, or a search that takes too long.".to_owned(),
                ),
                Some(Activity::Reading) => (
                    ", and it was waiting for more input",
                    format!("{FLUSH} If it does, it is reading more than it was sent."),
                ),
                None => ("", format!("{FLUSH} If it does, look for an endless loop or a wait.")),
            };
            (format!("no bytes arrived{doing}"), hint)
        };
        let failure = Failure::new(FaultKind::Timeout, format!("no reply within {limit}: {detail}"));
        Failure { received, activity, ..failure.with_hint(hint) }
    }

    async fn exit_within(&mut self, wait: Duration) -> Option<Exit> {
        tokio::select! {
            biased;
            exit = timeout(wait, self.process.exited()) => exit.ok(),
            never = self.stderr.pump(|bytes| self.capture.push(bytes)) => match never {},
        }
    }

    /// Whether it has sent more than it was asked for.
    pub fn is_ahead(&self) -> bool {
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

    /// The stderr of a turn that failed. A crash is also told in the player's own last words.
    pub fn stderr_of_failure(&mut self, failure: &mut Failure) -> String {
        self.stderr.drain(|bytes| self.capture.push(bytes));
        let text = self.capture.take_regardless();
        // Languages differ on whether the error comes before its stack trace or after.
        let mut lines = self.capture.latest().lines().filter(|line| !line.trim().is_empty());
        let last_words = lines.clone().rfind(|line| !line.starts_with([' ', '\t'])).or(lines.next_back());
        if let (FaultKind::Crash, Some(words)) = (failure.kind, last_words) {
            failure.message += &format!("; its stderr ended with {}", quoted(words.trim()));
            let advice = self.sandbox.as_ref().and_then(|_| Sandbox::advice(self.capture.latest()));
            failure.hint = advice.map(str::to_owned).or(failure.hint.take());
        }
        text
    }

    /// For a player that leaves while its opponent still has a clock to beat.
    pub fn yield_cpu(&self) {
        self.process.yield_cpu();
    }

    /// Ends the player's input, gives it `grace` to exit, and kills whatever is left.
    pub async fn dismiss(self: Box<Self>, grace: Duration) -> Departure {
        self.set_paused(false);
        let Program { mut process, stdin, mut stdout, mut stderr, mut capture, mut chunk, usage, .. } = *self;
        let grace = if usage.is_some() { Duration::ZERO } else { grace };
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
            exit = timeout(grace, process.exited()) => exit.ok(),
            never = stderr.pump(|bytes| capture.push(bytes)) => match never {},
            never = discard => match never {},
        };
        let usage = usage.unwrap_or_else(|| process.finish());
        stderr.drain(|bytes| capture.push(bytes));
        Departure { stderr: capture.take_turn(), usage, exit }
    }
}

//! Each way in which a turn can fail, with the evidence that the referee saw.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{FaultKind, Mistake, MoveError};

/// Why a player's turn failed.
///
/// In each variant, `received` is output that did not form a reply, and `mistake` is the likely reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// The rules refused the line that the player sent.
    Refused { reply: String, error: MoveError, mistake: Option<Mistake> },
    /// The player sent something that is not a valid line of text.
    Garbled { flaw: BadLine, received: String },
    /// The player's time ran out. `answered` counts the turns that it had answered before.
    Timeout {
        limit: Duration,
        stall: TimeoutState,
        answered: u32,
        received: String,
        mistake: Option<Mistake>,
    },
    /// The player's process ended. If `exit` is `None`, the player only closed its stdout.
    Crash {
        exit: Option<Exit>,
        answered: u32,
        /// The most informative line of the player's stderr.
        error_summary: Option<String>,
        symptom: Option<Symptom>,
        received: String,
        mistake: Option<Mistake>,
    },
    /// The player broke a limit of the sandbox. If `exit` is `None`, the referee ended the process.
    OverLimit { limit: Limit, exit: Option<Exit>, received: String },
    /// A failure that was read from a log. The original evidence is no longer available.
    Recorded {
        kind: FaultKind,
        message: String,
        hint: Option<String>,
        received: String,
        signal: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BadLine {
    NulByte,
    NotUtf8,
    LongerThan(usize),
    /// A reply of several lines passed `most` bytes. `form` says how a reply ends.
    NoEnd {
        most: usize,
        form: String,
    },
    /// The chatter of one turn passed this many bytes.
    TooMuchChatter(usize),
    /// The player refused `sent`, in the way that the handshake allows.
    Refusal {
        sent: String,
    },
    /// The answer to `sent`, in the handshake, was not `expected`.
    NotTheHandshake {
        sent: String,
        expected: String,
    },
}

/// What a player was doing when its time ran out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TimeoutState {
    /// The player's input pipe was full, so `unsent` bytes of its prompt could not be sent.
    NotReading {
        unsent: usize,
    },
    /// Part of a line had arrived.
    NoNewline,
    /// The player was waiting for input, and printed once that input was closed. It may not have flushed its reply, or it
    /// may have wanted more input than a prompt has.
    Unflushed,
    /// Whole lines arrived, but not the reply's end, and the player then waited for input. `form` says how a reply ends.
    Unfinished {
        form: String,
    },
    /// The player printed chatter, which ended with the line `last`, and then waited for input.
    OnlyChatter {
        last: String,
        form: String,
    },
    /// The player printed nothing, and waited for input, in a game with a wire.
    NoReply {
        form: String,
    },
    /// The player was waiting for input, and had no reply ready.
    WantsMoreInput,
    Computing,
    /// The player was neither running nor reading its input.
    Asleep,
    /// A signal had stopped the player. This happens when a player reads from the terminal.
    Stopped,
    /// The player was flooding stderr, and wrote `bytes` bytes to it on this turn.
    FloodingStderr {
        bytes: usize,
    },
    /// The operating system does not say what the player was doing.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    /// A signal killed the process. The string is the signal's name, such as `SIGSEGV`.
    Signal(String),
}

/// A clue to the reason for a crash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Symptom {
    /// The player had not read any of its input.
    ReadNothing,
    /// The player's stderr mentions a module that could not be loaded.
    MissingModule { in_sandbox: bool },
    /// The player ran in the sandbox, and its stderr mentions something that was not allowed.
    DeniedBySandbox,
    /// The player was sent the text protocol, and its stderr mentions JSON that could not be parsed.
    ExpectedJson,
    /// The player was sent the JSON protocol, and failed on its first turn.
    SentJson,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Memory(u64),
    Processes(u64),
    FileSize(u64),
}

impl Exit {
    pub fn is_success(&self) -> bool {
        *self == Exit::Status(0)
    }
}

impl Cause {
    pub fn kind(&self) -> FaultKind {
        match self {
            Cause::Refused { error, .. } => error.kind(),
            Cause::Garbled { .. } => FaultKind::Malformed,
            Cause::Timeout { .. } => FaultKind::Timeout,
            Cause::Crash { .. } => FaultKind::Crash,
            Cause::OverLimit { .. } => FaultKind::Limit,
            Cause::Recorded { kind, .. } => *kind,
        }
    }

    pub fn mistake(&self) -> Option<&Mistake> {
        match self {
            Cause::Refused { mistake, .. }
            | Cause::Timeout { mistake, .. }
            | Cause::Crash { mistake, .. } => mistake.as_ref(),
            Cause::Garbled { .. } | Cause::OverLimit { .. } | Cause::Recorded { .. } => None,
        }
    }

    /// The line that the rules refused, if one arrived.
    pub fn reply(&self) -> Option<&str> {
        match self {
            Cause::Refused { reply, .. } => Some(reply),
            _ => None,
        }
    }

    pub fn received(&self) -> &str {
        match self {
            Cause::Refused { .. } => "",
            Cause::Garbled { received, .. }
            | Cause::Timeout { received, .. }
            | Cause::Crash { received, .. }
            | Cause::OverLimit { received, .. }
            | Cause::Recorded { received, .. } => received,
        }
    }

    /// The name of the signal that killed the player.
    pub fn signal(&self) -> Option<&str> {
        match self {
            Cause::Crash { exit: Some(Exit::Signal(name)), .. }
            | Cause::OverLimit { exit: Some(Exit::Signal(name)), .. } => Some(name),
            Cause::Recorded { signal, .. } => signal.as_deref(),
            _ => None,
        }
    }

    /// Returns a one-word name for the cause. Logs store this name, and faults are grouped by it. `docs/log.md` lists
    /// the names.
    pub fn name(&self) -> &str {
        if let Some(mistake) = self.mistake() {
            return match mistake {
                Mistake::DebugOutput => "debug-output",
                Mistake::Debugger => "debugger",
                Mistake::JsonReply => "json-reply",
                Mistake::ExtraLines => "extra-lines",
                Mistake::GaveUpEarly { .. } => "gave-up-early",
                Mistake::Layout => "reply-layout",
                Mistake::OfGame { name, .. } => name,
            };
        }
        match self {
            Cause::Refused { error: MoveError::Malformed { .. }, .. } => "not-a-move",
            Cause::Refused { error: MoveError::Illegal { .. }, .. } => "illegal-move",
            Cause::Garbled { flaw: BadLine::NulByte, .. } => "nul-byte",
            Cause::Garbled { flaw: BadLine::NotUtf8, .. } => "not-utf8",
            Cause::Garbled { flaw: BadLine::LongerThan(_), .. } => "endless-line",
            Cause::Garbled { flaw: BadLine::NoEnd { .. }, .. } => "endless-reply",
            Cause::Garbled { flaw: BadLine::TooMuchChatter(_), .. } => "chatter-flood",
            Cause::Garbled { flaw: BadLine::NotTheHandshake { .. } | BadLine::Refusal { .. }, .. } => {
                "wrong-handshake"
            }
            Cause::Timeout { stall, .. } => match stall {
                TimeoutState::NotReading { .. } => "not-reading",
                TimeoutState::NoNewline => "no-newline",
                TimeoutState::Unflushed => "unflushed",
                TimeoutState::Unfinished { .. } => "unfinished-reply",
                TimeoutState::OnlyChatter { .. } => "only-chatter",
                TimeoutState::WantsMoreInput | TimeoutState::NoReply { .. } => "wants-more-input",
                TimeoutState::Computing => "computing",
                TimeoutState::Asleep => "asleep",
                TimeoutState::Stopped => "stopped",
                TimeoutState::FloodingStderr { .. } => "stderr-flood",
                TimeoutState::Unknown => "silent",
            },
            Cause::Crash { symptom: Some(symptom), .. } => match symptom {
                Symptom::ReadNothing => "read-nothing",
                Symptom::MissingModule { .. } => "missing-module",
                Symptom::DeniedBySandbox => "denied-by-sandbox",
                Symptom::ExpectedJson | Symptom::SentJson => "wrong-protocol",
            },
            Cause::Crash { exit: None, .. } => "closed-stdout",
            Cause::Crash { exit: Some(Exit::Signal(_)), .. } => "killed-by-signal",
            Cause::Crash { exit: Some(Exit::Status(0)), .. } => "exited-early",
            Cause::Crash { exit: Some(Exit::Status(_)), .. } => "exited-with-error",
            Cause::OverLimit { limit: Limit::Memory(_), .. } => "memory-limit",
            Cause::OverLimit { limit: Limit::Processes(_), .. } => "process-limit",
            Cause::OverLimit { limit: Limit::FileSize(_), .. } => "file-limit",
            Cause::Recorded { .. } => "recorded",
        }
    }
}

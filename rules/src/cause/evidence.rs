//! Each way in which a turn can fail, with what was seen.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{FaultKind, Mistake, MoveError};

/// `received` is output that did not amount to a reply, and `mistake` is the likely reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// The rules refused the line that it sent.
    Refused { reply: String, error: MoveError, mistake: Option<Mistake> },
    /// What it sent is not a line of text.
    Garbled { flaw: BadLine, received: String },
    /// Its time ran out. `answered` counts the turns that it had answered before.
    Timeout {
        limit: Duration,
        stall: TimeoutState,
        answered: u32,
        received: String,
        mistake: Option<Mistake>,
    },
    /// It ended. With no `exit`, it only closed its stdout.
    Crash {
        exit: Option<Exit>,
        answered: u32,
        /// The line of its stderr that says most.
        error_summary: Option<String>,
        symptom: Option<Symptom>,
        received: String,
        mistake: Option<Mistake>,
    },
    /// It broke a limit of the sandbox. With no `exit`, the referee ended it.
    OverLimit { limit: Limit, exit: Option<Exit>, received: String },
    /// A failure that a log tells of, whose evidence is gone.
    Recorded {
        kind: FaultKind,
        message: String,
        hint: Option<String>,
        received: String,
        signal: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BadLine {
    NulByte,
    NotUtf8,
    LongerThan(usize),
}

/// What a player was doing when its time ran out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TimeoutState {
    /// This many bytes of its prompt could not be sent, because its input was full.
    NotReading {
        unsent: usize,
    },
    /// Part of a line had arrived.
    NoNewline,
    /// It was waiting for input, and its reply came out once that input was ended.
    Unflushed,
    /// It was waiting for input, and had no reply ready.
    WantsMoreInput,
    Computing,
    /// It was neither running nor reading its input.
    Asleep,
    /// A signal had stopped it, as reading the terminal does.
    Stopped,
    /// It wrote this many bytes to stderr on this turn.
    FloodingStderr {
        bytes: usize,
    },
    /// The system does not say.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    /// By its name, such as `SIGSEGV`.
    Signal(String),
}

/// What a crash shows of its reason.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Symptom {
    /// It had not read a byte of its input.
    ReadNothing,
    /// Its stderr tells of a module that could not be loaded.
    MissingModule { in_sandbox: bool },
    /// It ran in the sandbox, and its stderr tells of something that was not allowed.
    DeniedBySandbox,
    /// It was sent text, and its stderr tells of JSON that could not be read.
    ExpectedJson,
    /// It was sent JSON, and failed on its first turn.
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

    /// The name of the signal that the player died of.
    pub fn signal(&self) -> Option<&str> {
        match self {
            Cause::Crash { exit: Some(Exit::Signal(name)), .. }
            | Cause::OverLimit { exit: Some(Exit::Signal(name)), .. } => Some(name),
            Cause::Recorded { signal, .. } => signal.as_deref(),
            _ => None,
        }
    }

    /// One word for the cause, which logs hold and by which faults are grouped. `docs/log.md` lists them.
    pub fn name(&self) -> &str {
        if let Some(mistake) = self.mistake() {
            return match mistake {
                Mistake::DebugOutput => "debug-output",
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
            Cause::Timeout { stall, .. } => match stall {
                TimeoutState::NotReading { .. } => "not-reading",
                TimeoutState::NoNewline => "no-newline",
                TimeoutState::Unflushed => "unflushed",
                TimeoutState::WantsMoreInput => "wants-more-input",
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

//! The message and hint for each cause. A message states what was seen. A hint is given only where the evidence points
//! to a fix, because a wrong hint is worse than none.

use std::fmt;

use bytesize::ByteSize;

use super::{BadLine, Cause, Exit, Limit, Symptom, TimeoutState};
use crate::text::{counted, format_duration, quoted};
use crate::{Mistake, Remark};

const FLUSH: &str = "Flush stdout after every reply: fflush(stdout) in C, print(..., flush=True) in Python. If it does that already, it is waiting for more input than was sent: check how many lines it reads.";
const EXTRA_LINES: &str = "It printed two or more replies for one prompt. Each extra one is taken as the reply to a later prompt. Print one reply each turn, and print debug output to stderr.";
const ANSWER_IN_A_LOOP: &str = "A player is started once, and must answer in a loop until its input ends.";

impl Cause {
    pub fn message(&self) -> String {
        match self {
            Cause::Refused { reply, error, .. } => error.describe(reply),
            Cause::Garbled { flaw, received } => format!("it sent {flaw}: {}", quoted(received)),
            Cause::Timeout { limit, stall, answered, received, .. } => {
                let seen = describe_stall(stall, received, *answered);
                format!("no reply within {}: {seen}", format_duration(*limit))
            }
            Cause::Crash { exit, error_summary, symptom, .. } => {
                let ending = exit.as_ref().map_or("closed its stdout".to_owned(), Exit::to_string);
                let moment = match symptom {
                    Some(Symptom::ReadNothing) => "before it read anything",
                    _ => "before replying",
                };
                match error_summary {
                    Some(words) => format!("it {ending} {moment}; its latest stderr says {}", quoted(words)),
                    None => format!("it {ending} {moment}"),
                }
            }
            Cause::OverLimit { limit, exit: Some(exit), .. } => format!("it ran into {limit} and {exit}"),
            Cause::OverLimit { limit, exit: None, .. } => format!("it went over {limit}"),
            Cause::Recorded { message, .. } => message.clone(),
        }
    }

    /// Returns the likely fix, if the evidence points to one.
    pub fn hint(&self) -> Option<String> {
        if let Some(mistake) = self.mistake() {
            return mistake.advice().map(str::to_owned);
        }
        let hint = match self {
            Cause::Refused { .. } | Cause::OverLimit { .. } => return None,
            Cause::Recorded { hint, .. } => return hint.clone(),
            Cause::Garbled { flaw, .. } => match flaw {
                BadLine::NulByte => {
                    "Check the length passed to write(): it must leave out the string's final NUL."
                }
                BadLine::NotUtf8 => {
                    "A reply is text. Look for a number written as raw bytes, or an unset buffer."
                }
                BadLine::LongerThan(_) => {
                    "A reply is one short line. Look for a loop that prints with no newline."
                }
                BadLine::NoEnd { .. } => {
                    "Look for a loop that keeps printing, or a reply that leaves out its last line."
                }
                BadLine::TooMuchChatter(_) => {
                    "Print less on each turn. Look for a message inside the search's loop."
                }
                BadLine::Refusal { .. } => {
                    "It does not play on these terms. Try other options, such as the game's defaults."
                }
                BadLine::NotTheHandshake { .. } => {
                    "Answer the handshake first, and print nothing else on stdout before that."
                }
            },
            Cause::Timeout { stall, .. } => match stall {
                TimeoutState::NotReading { .. } => "Read the whole prompt before replying.",
                TimeoutState::NoNewline => "End each reply with a newline.",
                TimeoutState::Unflushed => FLUSH,
                TimeoutState::Unfinished { .. } => "Print every line of the reply, on every turn.",
                TimeoutState::OnlyChatter { .. } => return None,
                TimeoutState::NoReply { .. } => {
                    "Every prompt needs a reply. `referee extract` shows what the player was sent."
                }
                TimeoutState::WantsMoreInput => {
                    "The player tries to read more than it was sent, or it skips the line that asks for a reply."
                }
                TimeoutState::Computing => "Look for an endless loop, or a search that takes too long.",
                TimeoutState::Asleep => {
                    "Look for a sleep, a deadlock, or a wait for something other than stdin."
                }
                TimeoutState::Stopped => {
                    "A player cannot use the terminal. Read only stdin, and not /dev/tty."
                }
                TimeoutState::FloodingStderr { .. } => "Look for a loop that keeps printing to stderr.",
                TimeoutState::Unknown => return None,
            },
            Cause::Crash { symptom: Some(symptom), .. } => return symptom.advice().map(str::to_owned),
            Cause::Crash { exit: Some(Exit::Status(0)), .. } => ANSWER_IN_A_LOOP,
            Cause::Crash { .. } => return None,
        };
        Some(hint.to_owned())
    }
}

fn describe_stall(stall: &TimeoutState, received: &str, answered: u32) -> String {
    let arrived = if received.is_empty() {
        "no bytes arrived".to_owned()
    } else {
        format!("only {} arrived", quoted(received))
    };
    let slow = match answered {
        0 => String::new(),
        1 => "; it had answered once, so it was slow on this turn".to_owned(),
        2 => "; it had answered twice, so it was slow on this turn".to_owned(),
        _ => format!("; it had answered {answered} times, so it was slow on this turn"),
    };
    match stall {
        TimeoutState::NotReading { unsent } => {
            format!("it did not read its input ({} could not be sent)", counted(unsent, "byte"))
        }
        TimeoutState::NoNewline => format!("{} arrived, but no newline", quoted(received)),
        TimeoutState::Unflushed => {
            "no bytes arrived while it waited for input. Its output came only when gridref closed that input"
                .to_owned()
        }
        TimeoutState::Unfinished { form } => {
            format!("{} arrived, and it then waited for input, but a reply {form}", quoted(received))
        }
        TimeoutState::OnlyChatter { last, form } => {
            format!(
                "it printed {} and waited for input, but that line is no reply. A reply {form}",
                quoted(last)
            )
        }
        TimeoutState::NoReply { form } => {
            format!("no bytes arrived, and it was waiting for more input. A reply {form}")
        }
        TimeoutState::WantsMoreInput => "no bytes arrived, and it was waiting for more input".to_owned(),
        TimeoutState::Computing => format!("{arrived}, and it was still computing{slow}"),
        TimeoutState::Asleep => format!("{arrived}, and it was asleep or waiting{slow}"),
        TimeoutState::Stopped => {
            "it had been stopped by a signal, as a program is when it reads the terminal".to_owned()
        }
        TimeoutState::FloodingStderr { bytes } => {
            format!("it was flooding stderr, with {} on this turn", ByteSize(*bytes as u64))
        }
        TimeoutState::Unknown => format!("{arrived}{slow}"),
    }
}

impl Symptom {
    fn advice(self) -> Option<&'static str> {
        Some(match self {
            Symptom::ReadNothing => return None,
            Symptom::MissingModule { in_sandbox: false } => "A module that it imports is missing.",
            Symptom::MissingModule { in_sandbox: true } => {
                "A module that it imports is missing, or lies outside what it may read: its own folder, or else the files that its command names. --sandbox=off lifts that limit."
            }
            Symptom::DeniedBySandbox => {
                "In the sandbox, a player reads only its own files and writes only in $TMPDIR. Send debug output to stderr. If you trust the player, --sandbox=off runs it with all your rights."
            }
            Symptom::ExpectedJson => "It was sent the text protocol. For JSON, name it as json:COMMAND.",
            Symptom::SentJson => "It was sent the JSON protocol; is that what it reads?",
        })
    }
}

impl Mistake {
    fn advice(&self) -> Option<&str> {
        match self {
            Mistake::DebugOutput => {
                Some("Everything on stdout is read as a reply. Print debug output to stderr.")
            }
            Mistake::Debugger => Some(
                "That line is from Python's debugger, which needs stdin and stdout for itself. \"Use a debugger\" in the tutorial shows a way that works.",
            ),
            Mistake::JsonReply => Some(
                "A reply is a plain line of text, under the JSON protocol too. Print debug output to stderr.",
            ),
            Mistake::ExtraLines => Some(EXTRA_LINES),
            Mistake::GaveUpEarly { advice } => advice.as_deref(),
            Mistake::Layout => None,
            Mistake::OfGame { advice, .. } => Some(advice),
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Remark::SplitReply => f.write_str(
                "its reply came in more than one write, which the original referee rejects; write the line and its newline at once",
            ),
            Remark::SurplusAfterReply => f.write_str(
                "it sent more after its reply's line feed, which makes the original referee, and this one, misread the reply; send one line only",
            ),
            Remark::StrayLine { line } => write!(
                f,
                "it printed {}, which the protocol does not allow there. gridref skips such a line, but other referees may not",
                quoted(line)
            ),
            Remark::AfterExtraLines { problem } => write!(f, "{problem} {EXTRA_LINES}"),
            Remark::PoorPlay { problem } => f.write_str(problem),
            Remark::OriginalDiffers { problem, advice } => write!(f, "{problem} {advice}"),
            Remark::RecordingRanOut => f.write_str("its recorded replies have run out, so it resigns"),
        }
    }
}

impl fmt::Display for BadLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BadLine::NulByte => f.write_str("a NUL byte"),
            BadLine::NotUtf8 => f.write_str("bytes that are not UTF-8"),
            BadLine::LongerThan(most) => write!(f, "a line of more than {most} bytes"),
            BadLine::NoEnd { most, form } => {
                write!(f, "more than {most} bytes, and no end of a reply, which {form}")
            }
            BadLine::TooMuchChatter(most) => {
                write!(f, "more than {} of chatter in one turn", ByteSize(*most as u64))
            }
            BadLine::Refusal { sent } => write!(f, "a refusal of {}", quoted(sent)),
            BadLine::NotTheHandshake { sent, expected } => {
                write!(f, "a wrong answer to {}, which needs {}", quoted(sent), quoted(expected))
            }
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Limit::Memory(bytes) => write!(f, "the memory limit of {} (--max-memory)", ByteSize(bytes)),
            Limit::Processes(count) => {
                write!(f, "the limit of {count} processes and threads (--max-processes)")
            }
            Limit::FileSize(bytes) => {
                write!(f, "the limit of {} for its files (--max-file-size)", ByteSize(bytes))
            }
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Exit::Status(status) => return write!(f, "exited with status {status}"),
            Exit::Signal(name) => name.as_str(),
        };
        let meaning = match name {
            "SIGSEGV" => " (segmentation fault)",
            "SIGBUS" => " (bus error)",
            "SIGABRT" => " (abort)",
            "SIGFPE" => " (arithmetic error, such as a division by zero)",
            _ => "",
        };
        write!(f, "was killed by {name}{meaning}")
    }
}

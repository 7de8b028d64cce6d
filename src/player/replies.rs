//! Cuts a player's output into replies, in bounded memory.

use super::{Failure, Reply};
use crate::games::notation::quoted;
use crate::games::{FaultKind, Framing};

pub const MAX_REPLY: usize = 4096;
const SPLIT: &str = "its reply came in more than one write, which the original referee rejects; write the line and its newline at once";
const SURPLUS: &str = "it sent more after its reply's line feed, which makes the original referee, and this one, misread the reply; send one line only";

pub struct Replies {
    framing: Framing,
    pending: Vec<u8>,
    /// Reads that have gone into the first pending line.
    reads: u32,
}

impl Replies {
    pub fn new(framing: Framing) -> Replies {
        Replies { framing, pending: Vec::new(), reads: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        self.reads += 1;
    }

    /// The next reply if a whole one has arrived. Garbage is refused without waiting for its end.
    pub fn next(&mut self) -> Result<Option<Reply>, Failure> {
        let end = self.pending.iter().position(|&byte| byte == b'\n');
        let line = &self.pending[..end.unwrap_or(self.pending.len())];
        let flaw = match std::str::from_utf8(line) {
            _ if line.contains(&0) => "a NUL byte".to_owned(),
            // The rest of a character may be still to come.
            Err(error) if error.error_len().is_some() || end.is_some() => {
                "bytes that are not UTF-8".to_owned()
            }
            _ if line.len() > MAX_REPLY => format!("a line of more than {MAX_REPLY} bytes"),
            Ok(line) if end.is_some() => return Ok(Some(self.cut(line.to_owned()))),
            _ => return Ok(None),
        };
        let failure =
            Failure::new(FaultKind::Malformed, format!("it sent {flaw}: {}", quoted(&self.partial())));
        let hint = "A reply is one short line of text. Check the length passed to write(), and the newline.";
        Err(Failure { received: self.partial(), ..failure.with_hint(hint) })
    }

    fn cut(&mut self, line: String) -> Reply {
        let mut reply = Reply { line, warning: None };
        let reads = std::mem::take(&mut self.reads);
        if self.framing == Framing::OneWrite && self.pending.len() > reply.line.len() + 1 {
            reply = Reply { line: self.partial(), warning: Some(SURPLUS) };
            self.pending.clear();
        } else {
            reply.warning = (self.framing == Framing::OneWrite && reads > 1).then_some(SPLIT);
            self.pending.drain(..=reply.line.len());
        }
        reply
    }

    /// At the end of output, a last line needs no line feed, if the game allows that.
    pub fn last(&mut self) -> Result<Option<Reply>, Failure> {
        if self.framing == Framing::Lines && !self.pending.is_empty() && !self.pending.contains(&b'\n') {
            self.pending.push(b'\n');
        }
        self.next()
    }

    pub fn has_more(&self) -> bool {
        !self.pending.is_empty()
    }

    /// What has arrived without being taken as a reply.
    pub fn partial(&self) -> String {
        String::from_utf8_lossy(&self.pending[..self.pending.len().min(MAX_REPLY)]).into_owned()
    }
}

//! Cuts a player's output into replies, in bounded memory.

use crate::games::cause::{BadLine, Cause};
use crate::games::{Framing, Remark};

pub const MAX_REPLY: usize = 4096;

/// What a player sent, not yet judged.
#[derive(Debug, PartialEq)]
pub struct Reply {
    pub line: String,
    /// A tolerated flaw in how the reply was sent.
    pub remark: Option<Remark>,
}

pub struct Replies {
    framing: Framing,
    pending: Vec<u8>,
    /// How many reads have added bytes to the first pending line.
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

    /// Takes the next reply, if a whole one has arrived. An invalid line is refused without waiting for its end.
    pub fn take(&mut self) -> Result<Option<Reply>, Box<Cause>> {
        let end = self.pending.iter().position(|&byte| byte == b'\n');
        let line = &self.pending[..end.unwrap_or(self.pending.len())];
        let flaw = match std::str::from_utf8(line) {
            _ if line.contains(&0) => BadLine::NulByte,
            // With no `error_len`, the rest of a character may be still to come.
            Err(error) if error.error_len().is_some() || end.is_some() => BadLine::NotUtf8,
            _ if line.len() > MAX_REPLY => BadLine::LongerThan(MAX_REPLY),
            Ok(line) if end.is_some() => return Ok(Some(self.cut(line.to_owned()))),
            _ => return Ok(None),
        };
        Err(Box::new(Cause::Garbled { flaw, received: self.partial() }))
    }

    fn cut(&mut self, line: String) -> Reply {
        let reads = std::mem::take(&mut self.reads);
        let wants_one_write = self.framing == Framing::OneWrite;
        if wants_one_write && self.pending.len() > line.len() + 1 {
            let line = self.partial();
            self.pending.clear();
            return Reply { line, remark: Some(Remark::SurplusAfterReply) };
        }
        self.pending.drain(..=line.len());
        Reply { line, remark: (wants_one_write && reads > 1).then_some(Remark::SplitReply) }
    }

    /// Takes a reply after the output has ended. The last line needs no line feed, if the game allows that.
    pub fn take_last(&mut self) -> Result<Option<Reply>, Box<Cause>> {
        if self.framing == Framing::Lines && !self.pending.is_empty() && !self.pending.contains(&b'\n') {
            self.pending.push(b'\n');
        }
        self.take()
    }

    pub fn has_more(&self) -> bool {
        !self.pending.is_empty()
    }

    /// What has arrived without being taken as a reply.
    pub fn partial(&self) -> String {
        String::from_utf8_lossy(&self.pending[..self.pending.len().min(MAX_REPLY)]).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(framing: Framing, reads: &[&[u8]]) -> Replies {
        let mut replies = Replies::new(framing);
        reads.iter().for_each(|bytes| replies.push(bytes));
        replies
    }

    fn reply(line: &str, remark: Option<Remark>) -> Result<Option<Reply>, Box<Cause>> {
        Ok(Some(Reply { line: line.to_owned(), remark }))
    }

    #[test]
    fn lines_may_come_in_parts_or_early() {
        let mut replies = after(Framing::Lines, &[b"1 ", b"\xc3"]);
        assert_eq!(replies.take(), Ok(None));
        replies.push(b"\xa9\n2 2\n3");
        assert_eq!(replies.take(), reply("1 é", None));
        assert_eq!(replies.take(), reply("2 2", None));
        assert_eq!(replies.take(), Ok(None));
        assert_eq!(replies.take_last(), reply("3", None));
        assert!(!replies.has_more());
    }

    #[test]
    fn one_write_is_one_reply() {
        let take = |reads: &[&[u8]]| after(Framing::OneWrite, reads).take_last();
        assert_eq!(take(&[b"1 2\n"]), reply("1 2", None));
        assert_eq!(take(&[b"1 2", b"\n"]), reply("1 2", Some(Remark::SplitReply)));
        assert_eq!(take(&[b"1 2\n\n"]), reply("1 2\n\n", Some(Remark::SurplusAfterReply)));
        assert_eq!(take(&[b"1 2"]), Ok(None));
    }

    #[test]
    fn garbage_is_refused_before_its_line_ends() {
        let name =
            |bytes: &[u8]| after(Framing::Lines, &[bytes]).take().map_err(|cause| cause.name().to_owned());
        assert_eq!(name(b"1\0"), Err("nul-byte".to_owned()));
        assert_eq!(name(b"\xff"), Err("not-utf8".to_owned()));
        assert_eq!(name(b"\xc3\n"), Err("not-utf8".to_owned()));
        assert_eq!(name(&[b'1'; MAX_REPLY]), Ok(None));
        assert_eq!(name(&[b'1'; MAX_REPLY + 1]), Err("endless-line".to_owned()));
    }
}

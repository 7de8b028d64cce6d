//! Cuts a player's output into replies, in bounded memory.

use crate::games::cause::{BadLine, Cause};
use crate::games::wire::ReplyForm;
use crate::games::{Framing, Remark};

pub const MAX_REPLY: usize = 4096;
/// The limits for a game with a wire: on one reply with all its lines, and on the chatter of one turn.
const MAX_WIRE_REPLY: usize = 64 << 10;
const MAX_CHATTER: usize = 1 << 20;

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
    /// The reply that is awaited, in a game with a wire.
    awaited: Option<AwaitedReply>,
}

pub struct AwaitedReply {
    pub form: ReplyForm,
    /// The reply's whole lines so far, each with its line feed.
    text: String,
    lines: usize,
    /// The chatter that has not been passed on yet.
    chatter: Vec<u8>,
    chatter_bytes: usize,
    pub last_chatter: Option<String>,
    /// The first line of chatter that the protocol does not provide for.
    stray_line: Option<String>,
}

impl Replies {
    pub fn new(framing: Framing) -> Replies {
        Replies { framing, pending: Vec::new(), reads: 0, awaited: None }
    }

    /// Says what form the next reply has. Without this, a reply is one line.
    pub fn expect(&mut self, form: ReplyForm) {
        let (text, chatter, last_chatter, stray_line) = Default::default();
        self.awaited =
            Some(AwaitedReply { form, text, lines: 0, chatter, chatter_bytes: 0, last_chatter, stray_line });
    }

    /// Awaits a reply of the same form as the last one.
    pub fn expect_another(&mut self) {
        if let Some(last) = self.awaited.take() {
            self.expect(last.form);
        }
    }

    pub fn awaited(&self) -> Option<&AwaitedReply> {
        self.awaited.as_ref()
    }

    /// Takes the chatter that has been read past.
    pub fn take_chatter(&mut self) -> Vec<u8> {
        self.awaited.as_mut().map(|awaited| std::mem::take(&mut awaited.chatter)).unwrap_or_default()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        self.reads += 1;
    }

    /// Takes the next reply, if a whole one has arrived. An invalid line is refused without waiting for its end.
    pub fn take(&mut self) -> Result<Option<Reply>, Box<Cause>> {
        if let Some(awaited) = &mut self.awaited {
            return awaited
                .take_from(&mut self.pending)
                .map_err(|(flaw, received)| Box::new(Cause::Garbled { flaw, received }));
        }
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
        if self.framing == Framing::Lines && self.is_within_a_line() && !self.pending.contains(&b'\n') {
            self.pending.push(b'\n');
        }
        self.take()
    }

    pub fn has_more(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether the output so far stops before the end of a line.
    pub fn is_within_a_line(&self) -> bool {
        self.pending.last().is_some_and(|&byte| byte != b'\n')
    }

    /// What has arrived without being taken as a reply.
    pub fn partial(&self) -> String {
        let lines = self.awaited.as_ref().map(|awaited| awaited.text.as_bytes()).unwrap_or_default();
        excerpt(&[lines, &self.pending].concat())
    }
}

fn excerpt(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_REPLY)]).into_owned()
}

impl AwaitedReply {
    /// Takes whole lines from `pending`, until the reply is whole. The error has the flaw, and the text that shows it.
    fn take_from(&mut self, pending: &mut Vec<u8>) -> Result<Option<Reply>, (BadLine, String)> {
        let (mut taken, mut is_whole) = (0, false);
        while !is_whole && let Some(length) = memchr::memchr(b'\n', &pending[taken..]) {
            is_whole = self.add_line(&pending[taken..=taken + length])?;
            taken += length + 1;
        }
        pending.drain(..taken);
        if is_whole {
            self.text.pop();
            let remark = self.stray_line.take().map(|line| Remark::StrayLine { line });
            return Ok(Some(Reply { line: std::mem::take(&mut self.text), remark }));
        }
        match pending.len() {
            ..=MAX_WIRE_REPLY => Ok(None),
            _ => Err((BadLine::LongerThan(MAX_WIRE_REPLY), excerpt(pending))),
        }
    }

    /// Adds one line, with its line feed, to the reply or to the chatter. Returns whether it ends the reply.
    fn add_line(&mut self, bytes: &[u8]) -> Result<bool, (BadLine, String)> {
        let text = String::from_utf8_lossy(bytes);
        let line = text.trim_end_matches(['\n', '\r']);
        if self.form.is_chatter(line) {
            self.chatter_bytes += bytes.len();
            self.chatter.extend(bytes);
            self.last_chatter = Some(line.to_owned());
            if self.stray_line.is_none() && self.form.is_stray(line) {
                self.stray_line = Some(excerpt(line.as_bytes()));
            }
            let is_flood = self.chatter_bytes > MAX_CHATTER;
            return if is_flood {
                Err((BadLine::TooMuchChatter(MAX_CHATTER), excerpt(line.as_bytes())))
            } else {
                Ok(false)
            };
        }
        self.text.extend([line, "\n"]);
        self.lines += 1;
        let flaw = match text {
            _ if bytes.contains(&0) => BadLine::NulByte,
            std::borrow::Cow::Owned(_) => BadLine::NotUtf8,
            _ if self.text.len() > MAX_WIRE_REPLY => {
                BadLine::NoEnd { most: MAX_WIRE_REPLY, form: self.form.describe() }
            }
            _ => return Ok(self.form.ends_with(line, self.lines)),
        };
        Err((flaw, excerpt(self.text.as_bytes())))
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

//! Our ends of the pipes to a child. None of these calls ever blocks.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

const CHUNK: usize = 16 << 10;
/// The most chunks that one `drain` reads. Together they are more than a pipe holds, so one call empties the pipe. The
/// limit stops a child that writes endlessly from blocking us.
const CHUNKS_PER_DRAIN: usize = 8;

/// A child's stdin. Holds `None` after we have closed it.
pub struct Input(Option<OwnedFd>);

/// A child's stdout or stderr. Holds `None` after the end of the stream has been read.
pub struct Output(Option<OwnedFd>);

fn unblocked(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Option<OwnedFd>> {
    let pipe = pipe.ok_or_else(|| io::Error::other("the child has no pipe"))?.into();
    rustix::io::ioctl_fionbio(&pipe, true)?;
    Ok(Some(pipe))
}

impl Input {
    pub(super) fn new(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Input> {
        unblocked(pipe).map(Input)
    }

    pub(super) fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.0.as_ref().map(AsFd::as_fd)
    }

    /// Writes as much of `bytes` as the pipe takes, and returns the count. Returns `None` if either side has closed the
    /// pipe.
    pub fn write(&self, bytes: &[u8]) -> Option<usize> {
        match rustix::io::write(self.0.as_ref()?, bytes) {
            Err(Errno::AGAIN | Errno::INTR) => Some(0),
            written => written.ok(),
        }
    }

    pub fn end(&mut self) {
        self.0 = None;
    }

    /// Returns how many bytes are written but not yet read, even if the reader has gone. `None` after we have closed
    /// the pipe.
    pub fn unread_bytes(&self) -> Option<usize> {
        Some(rustix::io::ioctl_fionread(self.0.as_ref()?).unwrap_or(0) as usize)
    }
}

impl Output {
    pub(super) fn new(pipe: Option<impl Into<OwnedFd>>) -> io::Result<Output> {
        unblocked(pipe).map(Output)
    }

    pub(super) fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.0.as_ref().map(AsFd::as_fd)
    }

    pub fn has_ended(&self) -> bool {
        self.0.is_none()
    }

    /// Passes up to `MOST` bytes to `sink`, if any are waiting, and returns their number.
    pub fn read<const MOST: usize>(&mut self, sink: impl FnOnce(&[u8])) -> usize {
        let Some(pipe) = &self.0 else { return 0 };
        match rustix::io::read(pipe, &mut [MaybeUninit::uninit(); MOST]) {
            Err(Errno::AGAIN | Errno::INTR) => 0,
            Ok(([], _)) | Err(_) => {
                self.0 = None;
                0
            }
            Ok((bytes, _)) => {
                sink(bytes);
                bytes.len()
            }
        }
    }

    /// Reads all that has been written so far.
    pub fn drain(&mut self, mut sink: impl FnMut(&[u8])) {
        for _ in 0..CHUNKS_PER_DRAIN {
            if self.read::<CHUNK>(&mut sink) < CHUNK {
                return;
            }
        }
    }
}

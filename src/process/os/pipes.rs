//! The pipes to a child. None of these calls ever blocks.

use std::io;
use std::os::fd::OwnedFd;

pub use tokio::net::unix::pipe::{Receiver, Sender};

pub struct Pipes {
    pub stdin: Sender,
    pub stdout: Receiver,
    pub stderr: Receiver,
}

/// Our end of one of a new child's pipes, set never to block.
pub(super) fn unblocked(pipe: Option<impl Into<OwnedFd>>) -> io::Result<OwnedFd> {
    let pipe = pipe.ok_or_else(|| io::Error::other("the child has no pipe"))?.into();
    rustix::io::ioctl_fionbio(&pipe, true)?;
    Ok(pipe)
}

/// Reads what the pipe holds, whether or not the runtime has heard of it yet.
pub fn read_now(pipe: &Receiver, buffer: &mut [u8]) -> io::Result<usize> {
    Ok(rustix::io::read(pipe, buffer)?)
}

pub fn write_now(pipe: &Sender, bytes: &[u8]) -> io::Result<usize> {
    Ok(rustix::io::write(pipe, bytes)?)
}

/// What has been written to the pipe and not read, even if its reader has gone.
pub fn unread_bytes(pipe: &Sender) -> usize {
    rustix::io::ioctl_fionread(pipe).unwrap_or(0) as usize
}

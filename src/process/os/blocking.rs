//! A supervised child that is talked to without a runtime, so that it can outlast any one of them.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Pid;

use super::child::Group;
use super::pipes::unblocked;
use super::system::KillOnOurDeath;
use crate::games::cause::Exit;

/// Dropping it kills its process group.
pub struct BlockingChild {
    group: Group,
    stdin: ChildStdin,
    /// Each is `None` after its end.
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    chunk: Box<[u8]>,
    _kill_on_our_death: KillOnOurDeath,
}

impl BlockingChild {
    pub fn spawn(command: Command, name: &OsStr) -> io::Result<BlockingChild> {
        let (group, mut started) = Group::start(command, name)?;
        let stdin = unblocked(started.stdin.take())?.into();
        Ok(BlockingChild {
            _kill_on_our_death: KillOnOurDeath::attach(Pid::from_child(&started))?,
            group,
            stdin,
            stdout: started.stdout.take(),
            stderr: started.stderr.take(),
            chunk: vec![0; 64 << 10].into(),
        })
    }

    pub fn exit(&self) -> Option<Exit> {
        self.group.exit()
    }

    /// Writes what the pipe will take of `unsent`, and reads what comes within `wait`. Returns whether anything did.
    pub fn transfer(
        &mut self,
        unsent: &mut &[u8],
        wait: Duration,
        on_stdout: impl FnOnce(&[u8]),
        on_stderr: impl FnOnce(&[u8]),
    ) -> io::Result<bool> {
        if !unsent.is_empty() {
            match self.stdin.write(unsent) {
                Ok(count) => *unsent = &unsent[count..],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                // It has closed its input. What it does next will tell more than this error.
                Err(_) => *unsent = &[],
            }
        }
        let mut watched = Vec::with_capacity(3);
        watched.extend(self.stdout.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        watched.extend(self.stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        watched.extend((!unsent.is_empty()).then(|| PollFd::new(&self.stdin, PollFlags::OUT)));
        match poll(&mut watched, Timespec::try_from(wait).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut is_ready = watched.iter().map(|pipe| !pipe.revents().is_empty());
        let has_stdout = self.stdout.is_some() && is_ready.next() == Some(true);
        let has_stderr = self.stderr.is_some() && is_ready.next() == Some(true);
        if has_stdout {
            on_stdout(read(&mut self.stdout, &mut self.chunk)?);
        }
        if has_stderr {
            on_stderr(read(&mut self.stderr, &mut self.chunk)?);
        }
        Ok(has_stdout || has_stderr)
    }
}

fn read<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let count = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(chunk))?;
    if count == 0 {
        *pipe = None;
    }
    Ok(&chunk[..count])
}

//! Process supervision on macOS, and on any other Unix.

use std::io;

use rustix::process::Pid;

pub(super) const MAXRSS_PER_KIB: u64 = if cfg!(target_os = "macos") { 1024 } else { 1 };

pub struct ExitWatch;

impl ExitWatch {
    pub fn new(_pid: Pid) -> io::Result<ExitWatch> {
        Ok(ExitWatch)
    }

    pub async fn until<T>(&self, exit: impl Fn() -> Option<T>) -> T {
        super::on_each_sigchld(exit).await
    }
}

/// Nothing here outlives our own SIGKILL: players only see their input end.
pub struct Lifeline;

impl Lifeline {
    pub fn attach(_group: Pid) -> io::Result<Lifeline> {
        Ok(Lifeline)
    }
}

//! Running a helper program, such as a build, under the same supervision as a player.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bytesize::ByteSize;
use walkdir::WalkDir;

use super::os::Events;
use super::spawn::spawn;
use super::stderr::Excerpt;
use super::{Launch, Sandbox, bystander};
use crate::games::cause::Limit;
use crate::text::{format_duration, indented};

/// How often the tool's running time, memory and folder sizes are checked.
const CHECK_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub struct ToolLimits {
    pub time: Duration,
    /// The most bytes that the tool may add to its own folders. In the sandbox, a build's limit is the default.
    pub growth: Option<u64>,
}

impl From<Duration> for ToolLimits {
    fn from(time: Duration) -> ToolLimits {
        ToolLimits { time, growth: None }
    }
}

/// Runs `launch` to its end, passing each line of its stdout to `on_line`.
///
/// The inner error says how the tool failed, followed by its stderr.
pub fn run_tool(
    launch: &Launch,
    sandbox: Option<&Sandbox>,
    limits: impl Into<ToolLimits>,
    mut on_line: impl FnMut(&str) -> Result<()>,
) -> Result<Result<(), String>> {
    let ToolLimits { time, growth } = limits.into();
    let growth = growth.or(sandbox.map(|sandbox| sandbox.limits_of(launch).file_size));
    let mut process =
        spawn(launch, sandbox).with_context(|| format!("cannot start `{}`", launch.words[0]))?;
    process.child.stdin.end();
    // A compiler's first error matters most, so more of the start is kept than of the end.
    let (mut stdout, mut stderr) = (Vec::new(), Excerpt::new(6 << 10, 2 << 10));
    let most_growth = growth.map(|growth| size_of_folders(launch) + growth);
    let began = Instant::now();
    let mut checked = began;
    let problem = loop {
        let child = &mut process.child;
        let wanted = Events { room: false, stdout: true, stderr: true, exit: child.stdout.has_ended() };
        bystander::wait(child, wanted, CHECK_EVERY.saturating_sub(checked.elapsed()), &mut []);
        child.stderr.drain(|bytes| stderr.push(bytes));
        let searched = stdout.len();
        child.stdout.drain(|bytes| stdout.extend_from_slice(bytes));
        let whole = match child.stdout.has_ended() {
            true => stdout.len(),
            false => memchr::memrchr(b'\n', &stdout[searched..]).map_or(0, |at| searched + at + 1),
        };
        String::from_utf8_lossy(stdout.drain(..whole).as_slice()).lines().try_for_each(&mut on_line)?;
        match child.exit().filter(|_| child.stdout.has_ended()) {
            Some(exit) if exit.is_success() => return Ok(Ok(())),
            Some(exit) => break exit.to_string(),
            None if checked.elapsed() < CHECK_EVERY => continue,
            None => {}
        }
        if began.elapsed() > time {
            break format!("took more than {}", format_duration(time));
        } else if let Some(limit) = process.check_limits() {
            let what = if matches!(limit, Limit::Processes(_)) { "processes" } else { "memory" };
            break format!("used more {what} than a build may");
        } else if most_growth.is_some_and(|most| size_of_folders(launch) > most) {
            break format!("wrote more than a build may, which is {}", ByteSize(growth.unwrap_or_default()));
        }
        checked = Instant::now();
    };
    process.child.stderr.drain(|bytes| stderr.push(bytes));
    Ok(Err(format!("{problem}\n{}", indented(&stderr.take(), "  ")).trim_end().to_owned()))
}

fn size_of_folders(launch: &Launch) -> u64 {
    let entries = launch.own_paths.iter().flat_map(WalkDir::new).flatten();
    entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum()
}

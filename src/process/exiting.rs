//! A player that has finished playing. It gets some time to exit, and is then killed.

use std::time::{Duration, Instant};

use super::bystander::Bystander;
use super::os::{self, Child, Events};
use super::spawn::Process;
use super::stderr::StderrCapture;
use crate::games::cause::Exit;
use crate::games::terms::Usage;

pub struct ExitingPlayer {
    /// `None` once the process has exited or been killed.
    process: Option<Process>,
    deadline: Instant,
    capture: StderrCapture,
    usage: Usage,
    exit: Option<Exit>,
}

/// The last stderr, the resource usage and the exit status of a program after its game.
pub struct Ended {
    pub stderr: String,
    pub usage: Usage,
    /// `None` if the program had to be killed.
    pub exit: Option<Exit>,
}

impl ExitingPlayer {
    pub(super) fn new(mut process: Process, capture: StderrCapture, grace: Duration) -> ExitingPlayer {
        process.child.stdin.end();
        let deadline = Instant::now() + grace;
        let mut leaving =
            ExitingPlayer { process: Some(process), deadline, capture, usage: Usage::default(), exit: None };
        if grace.is_zero() {
            leaving.tend(Events { exit: true, ..Events::NONE });
        }
        leaving
    }

    /// Waits until each player has exited, or has been killed at its deadline.
    pub fn wait_for_exit<'a>(players: impl Iterator<Item = &'a mut ExitingPlayer>) {
        let mut running: Vec<_> = players.filter(|player| player.process.is_some()).collect();
        while let Some(deadline) = running.iter().map(|player| player.deadline).min() {
            let watched = running.iter().map(|player| player.watched());
            let events = os::wait(watched, deadline.saturating_duration_since(Instant::now()));
            running.iter_mut().zip(events).for_each(|(player, events)| player.tend(events));
            running.retain(|player| player.process.is_some());
        }
    }

    /// Returns the player's final state. Call `wait_for_exit` first.
    pub fn into_ended(mut self) -> Ended {
        self.capture.end_drawing();
        Ended { stderr: self.capture.take_turn(), usage: self.usage, exit: self.exit }
    }
}

impl Bystander for ExitingPlayer {
    /// The player's output is still read, so that a player with more to write can finish and exit.
    fn watched(&self) -> Option<(&Child, Events)> {
        Some((&self.process.as_ref()?.child, Events { room: false, stdout: true, stderr: true, exit: true }))
    }

    fn tend(&mut self, events: Events) {
        let Some(Process { child, .. }) = &mut self.process else { return };
        if events.exit {
            self.exit = child.exit();
        }
        if self.exit.is_some() || Instant::now() >= self.deadline {
            self.usage = child.finish();
            child.stderr.drain(|bytes| self.capture.push(bytes));
            self.process = None;
            return;
        }
        if events.stdout {
            child.stdout.drain(|_| {});
        }
        if events.stderr {
            child.stderr.drain(|bytes| self.capture.push(bytes));
        }
    }
}

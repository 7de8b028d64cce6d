//! What the referee must watch while it waits for the seat to move: the opponent and the stop flag.

use std::sync::atomic::{AtomicBool, Ordering};

use super::RemoteSeat;
use super::seated::Seated;
use crate::process::os::GroupId;
use crate::process::{Bystander, ExitingPlayer};

pub struct IdleSeat<'a> {
    /// The opponent's processes, if it is a program that still plays.
    pub group: Option<GroupId>,
    /// The opponent's program, even if it has been dismissed and is exiting.
    pub program: Option<&'a mut (dyn Bystander + 'static)>,
    person: Option<&'a mut RemoteSeat>,
    stop: &'a AtomicBool,
}

impl<'a> IdleSeat<'a> {
    pub fn new(
        opponent: &'a mut Option<Seated>,
        leaving: &'a mut Option<ExitingPlayer>,
        stop: &'a AtomicBool,
    ) -> IdleSeat<'a> {
        let nobody = IdleSeat { group: None, program: None, person: None, stop };
        match (opponent, leaving) {
            (Some(Seated::Program(program)), _) => {
                IdleSeat { group: Some(program.group()), program: Some(&mut **program), ..nobody }
            }
            (Some(Seated::Remote(person)), _) => IdleSeat { person: Some(person), ..nobody },
            (_, Some(leaving)) => IdleSeat { program: Some(leaving), ..nobody },
            _ => nobody,
        }
    }

    /// Whether the opponent's program has been dismissed and is still exiting. Such a program has no next turn, so the
    /// referee can handle its exit only while it waits for the other seat.
    pub fn has_program_leaving(&self) -> bool {
        self.group.is_none() && self.program.as_ref().is_some_and(|program| program.watched().is_some())
    }

    /// Whether to cancel the current turn, because the game was told to stop or the opponent has just resigned.
    pub fn is_turn_cancelled(&mut self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.person.as_mut().is_some_and(|person| person.has_resigned())
    }
}

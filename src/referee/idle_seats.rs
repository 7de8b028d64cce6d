//! What the referee must watch while it waits for one seat: the other seats and the stop flag.

use std::sync::atomic::{AtomicBool, Ordering};

use super::RemoteSeat;
use super::match_seat::MatchSeat;
use super::seated::Seated;
use crate::games::Seat;
use crate::process::Bystander;
use crate::process::os::GroupId;

/// The seats that are not being asked. Each array is indexed by seat, so that making it allocates nothing.
pub struct IdleSeats<'a> {
    /// The processes of the programs that still play.
    pub groups: [Option<GroupId>; Seat::MOST],
    /// The programs, including those that have been dismissed and are exiting.
    pub programs: [Option<&'a mut dyn Bystander>; Seat::MOST],
    people: [Option<&'a mut RemoteSeat>; Seat::MOST],
    /// Whether a dismissed program is still exiting. Such a program has no next turn, so the referee can handle its exit
    /// only while it waits for another seat.
    pub has_program_leaving: bool,
    /// Whether a resignation ends the game at once. If not, it waits for that person's next turn.
    resignation_ends_game: bool,
    stop: &'a AtomicBool,
}

/// Why a turn ended before its seat had answered.
pub enum Cancelled {
    GameStopped,
    Resigned(Seat),
}

impl<'a> IdleSeats<'a> {
    pub fn new(
        seats: impl Iterator<Item = &'a mut MatchSeat>,
        resignation_ends_game: bool,
        stop: &'a AtomicBool,
    ) -> IdleSeats<'a> {
        let mut idle = IdleSeats {
            groups: Default::default(),
            programs: Default::default(),
            people: Default::default(),
            has_program_leaving: false,
            resignation_ends_game,
            stop,
        };
        for MatchSeat { seated, leaving, protocol, .. } in seats {
            let at = protocol.seat.index();
            match (seated, leaving) {
                (Some(Seated::Program(program)), _) => {
                    idle.groups[at] = Some(program.group());
                    idle.programs[at] = Some(&mut **program);
                }
                (Some(Seated::Remote(person)), _) => idle.people[at] = Some(person),
                (_, Some(leaving)) => {
                    idle.has_program_leaving |= leaving.watched().is_some();
                    idle.programs[at] = Some(leaving);
                }
                _ => {}
            }
        }
        idle
    }

    /// Fails if the current turn must be cancelled, because the game was told to stop or a person has just resigned.
    pub fn check(&mut self) -> Result<(), Cancelled> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Cancelled::GameStopped);
        }
        for (seat, person) in Seat::ALL.into_iter().zip(&mut self.people) {
            if person.as_mut().is_some_and(|person| person.has_resigned()) && self.resignation_ends_game {
                return Err(Cancelled::Resigned(seat));
            }
        }
        Ok(())
    }
}

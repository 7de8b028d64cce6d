//! Measures how much of the machine's time each seat of a game uses.

use std::time::{Duration, Instant};

use crate::games::SeatList;
use crate::log::{Event, FailedTurn, Move};

/// The time of one game. A seat has the time of its own turns, and an equal part of the rest. Time lost to a
/// busy machine or to starting the rules is nobody's.
pub struct GameTimer {
    /// The seconds of each seat's own turns.
    in_turns: SeatList<f64>,
    /// The seconds that turns waited for a busy machine.
    withheld: f64,
    /// How long the game ran before its present stretch.
    ran: Duration,
    stretch_began: Instant,
}

impl GameTimer {
    pub fn start(seats: usize) -> GameTimer {
        GameTimer {
            in_turns: SeatList::filled(seats, 0.0),
            withheld: 0.0,
            ran: Duration::ZERO,
            stretch_began: Instant::now(),
        }
    }

    pub fn count(&mut self, event: &Event) {
        match event {
            Event::Start(_) => self.stretch_began = Instant::now(),
            Event::Move(Move { seat, time_ms, wall_ms, .. })
            | Event::Fault(FailedTurn { seat, time_ms, wall_ms, .. })
            | Event::Retire(FailedTurn { seat, time_ms, wall_ms, .. }) => {
                self.in_turns[*seat] += time_ms / 1000.0;
                self.withheld += wall_ms.map_or(0.0, |wall_ms| wall_ms - time_ms) / 1000.0;
            }
            _ => {}
        }
    }

    /// How long the game has run since it was last held.
    pub fn stretch(&self) -> Duration {
        self.stretch_began.elapsed()
    }

    /// Runs `work`, whose time is not the game's.
    pub fn held_for<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.ran += self.stretch();
        let done = work();
        self.stretch_began = Instant::now();
        done
    }

    /// The seconds that each seat has used so far.
    pub fn seconds(&self) -> SeatList<f64> {
        let rest =
            (self.ran + self.stretch()).as_secs_f64() - self.withheld - self.in_turns.0.iter().sum::<f64>();
        self.in_turns.map(|own| own + rest.max(0.0) / self.in_turns.count() as f64)
    }
}

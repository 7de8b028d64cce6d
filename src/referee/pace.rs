//! Whether a game's players answer at once, so that it pays to make way for them.
//!
//! On a busy core, making way hands it to some other program, and the reply is seen late. So a slow turn is a debt
//! that time pays off, and we do without while too much is owed.

use std::cell::Cell;
use std::time::{Duration, Instant};

const QUICK_TURN: Duration = Duration::from_millis(1);
/// One from each seat.
const QUICK_TURNS_NEEDED: u32 = 2;
/// A slow turn is paid off in this many times its length, which keeps such turns to a fortieth of the time.
const DEBT_FACTOR: u32 = 40;
/// Even a free core has a slow turn now and then.
const DEBT_ALLOWED: Duration = Duration::from_millis(200);

thread_local! {
    /// It outlasts a game, since the thread's next game has the same core.
    static PAID_OFF_AT: Cell<Option<Instant>> = const { Cell::new(None) };
}

#[derive(Default)]
pub struct Pace {
    /// Those since the last slow one.
    quick_turns: u32,
}

impl Pace {
    pub fn is_quick(&self, now: Instant) -> bool {
        self.quick_turns >= QUICK_TURNS_NEEDED
            && PAID_OFF_AT.get().is_none_or(|paid| paid <= now + DEBT_ALLOWED)
    }

    /// `waited` is how long the turn took, or has taken so far.
    pub fn add_turn(&mut self, began: Instant, waited: Duration) {
        if waited < QUICK_TURN {
            self.quick_turns = self.quick_turns.saturating_add(1);
            return;
        }
        if self.is_quick(began) {
            let from = PAID_OFF_AT.get().map_or(began, |paid| paid.max(began));
            PAID_OFF_AT.set(Some(from + waited * DEBT_FACTOR));
        }
        self.quick_turns = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of the time, in a series of short games, that goes on turns for which we make way.
    fn share_of_time_making_way(such_a_turn: Duration) -> f64 {
        let (start, mut passed, mut making_way) = (Instant::now(), Duration::ZERO, Duration::ZERO);
        PAID_OFF_AT.set(None);
        for _game in 0..1000 {
            let mut pace = Pace::default();
            for _turn in 0..100 {
                let makes_way = pace.is_quick(start + passed);
                let turn = if makes_way { such_a_turn } else { QUICK_TURN / 50 };
                pace.add_turn(start + passed, turn);
                passed += turn;
                making_way += turn * u32::from(makes_way);
            }
        }
        making_way.div_duration_f64(passed)
    }

    #[test]
    fn we_make_way_on_a_free_core_and_lose_little_time_by_it_on_a_busy_one() {
        assert!(share_of_time_making_way(QUICK_TURN / 50) > 0.95);
        assert!((0.02..0.03).contains(&share_of_time_making_way(QUICK_TURN * 4)));
    }
}

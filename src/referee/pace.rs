//! Decides whether the referee should yield its core to a player before it waits for the reply.
//!
//! Yielding saves time when the players answer at once. On a busy core, yielding gives the core to some other program, and
//! the referee sees the reply late. So a slow turn after a yield adds to a "debt", which shrinks as time passes. The
//! referee does not yield while the debt is too large.

use std::cell::Cell;
use std::time::{Duration, Instant};

const QUICK_TURN: Duration = Duration::from_millis(1);
/// The number of quick turns in a row that are needed before the referee yields.
const QUICK_TURNS_NEEDED: u32 = 2;
/// A slow turn adds this many times its length to the debt. This limits such turns to a fortieth of the time.
const DEBT_FACTOR: u32 = 40;
/// The largest debt at which the referee still yields. Some is allowed because even a free core has a few slow turns.
const DEBT_ALLOWED: Duration = Duration::from_millis(200);

thread_local! {
    /// The time at which the debt reaches zero. It is kept between games, because the thread's next game runs on the
    /// same core.
    static PAID_OFF_AT: Cell<Option<Instant>> = const { Cell::new(None) };
}

#[derive(Default)]
pub struct Pace {
    /// The number of quick turns since the last slow turn.
    quick_turns: u32,
}

impl Pace {
    pub fn is_quick(&self, now: Instant) -> bool {
        self.quick_turns >= QUICK_TURNS_NEEDED
            && PAID_OFF_AT.get().is_none_or(|paid| paid <= now + DEBT_ALLOWED)
    }

    /// Records a turn. `waited` is how long the turn took, or has taken so far.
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

    /// Simulates a series of short games, and returns the share of the time spent on turns in which the referee yields.
    /// Each of those turns takes `such_a_turn`.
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

//! Timing one turn of a program. `docs/clock.md` says what is charged.
//!
//! The referee waits for the reply in short steps. It measures the player's processes only after a whole step has
//! passed, so a fast turn needs no measuring.

use std::time::{Duration, Instant};

use super::idle_seats::{Cancelled, IdleSeats};
use super::meter::Meter;
use super::pace::Pace;
use super::result::TurnTime;
use crate::games::terms::ClockKind;
use crate::process::os::{Activity, GroupId, shutdown};
use crate::process::{Answer, Conversation};
use crate::text::format_duration;

const STEPS_IN_A_TURN: u32 = 8;
const SHORTEST_STEP: Duration = Duration::from_millis(1);
const LONGEST_STEP: Duration = Duration::from_millis(50);
/// If the referee wakes more than this late, it was suspended or held back. It then cannot tell when the reply
/// arrived.
const SUSPENSION: Duration = Duration::from_millis(25);
/// The hard bound on a turn's wall time is its limit times this factor, plus `HARD_BOUND_ALLOWANCE`. The turn ends
/// there, however little time the player has been charged.
const HARD_BOUND_FACTOR: u32 = 10;
const HARD_BOUND_ALLOWANCE: Duration = Duration::from_secs(2);

/// Why the referee could not tell whether a reply came in time. The cause is the machine, not the player.
#[derive(Debug, thiserror::Error)]
pub enum CannotJudge {
    /// The turn reached the hard bound while the player still had time left.
    #[error(
        "the machine is too busy to judge this game: in {}, a player was given only {} to think. That is no fault \
         of the player's. Close other programs, or use fewer --jobs",
        format_duration(Duration::from_secs(.0.wall.as_secs())),
        format_duration(Duration::from_millis(.0.charged.as_millis() as u64))
    )]
    TooBusy(TurnTime),
    #[error("the referee was suspended, and cannot tell whether a reply came in time")]
    Suspended,
}

pub type Timed = Result<(Answer, TurnTime), Cancelled>;

pub struct Turn<'a> {
    pub kind: ClockKind,
    pub limit: Option<Duration>,
    /// Whether the game can be played again. If so, a reply that may have been late gives `CannotJudge::Suspended`. If
    /// not, that reply is accepted.
    pub can_be_repeated: bool,
    pub pace: &'a mut Pace,
    pub idle: IdleSeats<'a>,
}

impl Turn<'_> {
    /// Sends the queued prompt and waits for the reply. The inner error says that the turn was cancelled.
    pub fn time(&mut self, player: &mut Conversation) -> Result<Timed, CannotJudge> {
        if player.splits_prompts {
            player.send_in_parts();
        }
        let (began, first_step) = (Instant::now(), self.first_step());
        // Read the clock before waking the player, because the player may take the referee's core at once.
        player.wake();
        // Yielding the core can make the referee late, so it does not yield under a short time limit.
        if first_step == LONGEST_STEP && self.pace.is_quick(began) && !self.idle.has_program_leaving {
            player.make_way();
        }
        let answer = player.listen(began + first_step, &mut self.idle.programs);
        let wall = began.elapsed();
        self.pace.add_turn(began, wall);
        let timed = match answer {
            Some(answer) if wall <= first_step => Ok((answer, TurnTime { charged: wall, wall })),
            _ => self.time_long_turn(player, began, answer)?,
        };
        player.set_paused(true);
        Ok(timed)
    }

    /// Returns the length of the first wait. The player is charged for this step whatever it did, so the step is a
    /// small part of even the shortest limit.
    fn first_step(&self) -> Duration {
        self.limit.map_or(LONGEST_STEP, |limit| LONGEST_STEP.min(limit / STEPS_IN_A_TURN))
    }

    fn later_step(&self, charged: Duration) -> Duration {
        let limit = self.limit.unwrap_or(Duration::MAX);
        self.first_step().min(limit.saturating_sub(charged)).max(SHORTEST_STEP)
    }

    /// Times the rest of a turn that outlasted the first step. `answer` is what arrived in that step, if anything.
    fn time_long_turn(
        &mut self,
        player: &mut Conversation,
        began: Instant,
        mut answer: Option<Answer>,
    ) -> Result<Timed, CannotJudge> {
        let limit = self.limit.unwrap_or(Duration::MAX);
        let is_fair = self.kind == ClockKind::Fair;
        let first_step = self.first_step();
        let mut looked = Instant::now();
        let mut elapsed = attended_part(looked - began, first_step);
        let mut charged = if is_fair { elapsed.min(first_step) } else { elapsed };
        let mut orphans = Vec::new();
        let mut meter =
            if is_fair && answer.is_none() { player.group().times(&orphans).map(Meter::new) } else { None };
        let mut unmetered = charged;
        let mut is_overdue = false;
        let mut paused_opponents = Vec::new();
        while answer.is_none() && charged < limit {
            if let Err(cancelled) = self.idle.check() {
                return Ok(Err(cancelled));
            }
            if elapsed > limit.saturating_mul(HARD_BOUND_FACTOR).saturating_add(HARD_BOUND_ALLOWANCE) {
                return Err(CannotJudge::TooBusy(TurnTime { charged, wall: elapsed }));
            }
            if elapsed > limit && !is_overdue {
                // Something else is using the player's core. It may be the player's own orphaned processes, or an
                // opponent.
                is_overdue = true;
                orphans = player.group().orphans();
                paused_opponents =
                    self.idle.groups.into_iter().flatten().filter_map(Paused::if_computing).collect();
            }
            // If a pause and its end both arrive while the player forks, Linux gives the new process only the pause.
            player.set_paused(false);
            let step = self.later_step(charged);
            answer = player.listen(looked + step, &mut self.idle.programs);
            let passed = looked.elapsed();
            looked += passed;
            // A player sleeps after it replies, so do not charge it for any time by which the referee woke late.
            let part =
                if is_fair && answer.is_some() { passed.min(step) } else { attended_part(passed, step) };
            match meter.as_mut().and_then(|meter| Some((meter, player.group().times(&orphans)?))) {
                Some((meter, times)) => meter.add(times, passed, part),
                None => unmetered += part,
            }
            charged = unmetered + meter.as_ref().map_or(Duration::ZERO, Meter::charged);
            elapsed = unmetered + meter.as_ref().map_or(Duration::ZERO, Meter::elapsed);
        }
        drop(paused_opponents);
        let wall = began.elapsed();
        let unseen = wall.saturating_sub(elapsed);
        let may_be_late = unseen > SUSPENSION && charged + unseen > limit;
        Ok(Ok(match answer.or_else(|| player.read_once_more()) {
            Some(_) if may_be_late && self.can_be_repeated && was_suspended_since(began) => {
                return Err(CannotJudge::Suspended);
            }
            Some(answer) => (answer, TurnTime { charged: charged.min(limit), wall }),
            None => (Err(Box::new(player.cause_of_timeout(limit))), TurnTime { charged, wall }),
        }))
    }
}

/// Whether a signal suspended the referee, which leaves the player running. A CPU quota or a paused machine also makes the
/// referee wake late, but it holds the player back just as long. Playing the game again would then change nothing.
fn was_suspended_since(began: Instant) -> bool {
    shutdown::has_continued_since(began) || {
        std::thread::sleep(SUSPENSION);
        shutdown::has_continued_since(began)
    }
}

/// Returns the part of `passed` in which the referee was not suspended. A wait that took much longer than the planned
/// `step` counts as `step`.
fn attended_part(passed: Duration, step: Duration) -> Duration {
    if passed > step + SUSPENSION { step } else { passed }
}

/// Keeps an opponent's processes paused until this value is dropped.
struct Paused(GroupId);

impl Paused {
    fn if_computing(opponent: GroupId) -> Option<Paused> {
        (opponent.activity() == Some(Activity::Computing)).then(|| {
            opponent.set_paused(true);
            Paused(opponent)
        })
    }
}

impl Drop for Paused {
    fn drop(&mut self) {
        self.0.set_paused(false);
    }
}

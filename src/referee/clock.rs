//! Timing one turn of a program. `docs/clock.md` says what is charged.
//!
//! We wait for the reply in short steps, and look at the player only after a whole one. A fast turn costs nothing.

use std::time::{Duration, Instant};

use super::idle_seat::IdleSeat;
use super::meter::Meter;
use super::pace::Pace;
use crate::games::terms::ClockKind;
use crate::process::os::{Activity, GroupId};
use crate::process::{Answer, Conversation};
use crate::text::format_duration;

const STEPS_IN_A_TURN: u32 = 8;
const SHORTEST_STEP: Duration = Duration::from_millis(1);
const LONGEST_STEP: Duration = Duration::from_millis(50);
/// If we wake this late, we were suspended, and cannot tell when in that time a reply came.
const SUSPENSION: Duration = Duration::from_millis(25);
/// A turn ends after this many times its limit, and the allowance, however little has been charged.
const HARD_BOUND_FACTOR: u32 = 10;
const HARD_BOUND_ALLOWANCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default)]
pub struct TurnTime {
    pub charged: Duration,
    pub wall: Duration,
}

/// The machine kept us from judging a turn.
#[derive(Debug, thiserror::Error)]
pub enum CannotJudge {
    /// It reached the hard bound while the player still had time.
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

pub struct Turn<'a> {
    pub kind: ClockKind,
    pub limit: Option<Duration>,
    /// The game can be played again, so a reply that may have been late need not be taken on trust.
    pub can_be_repeated: bool,
    pub pace: &'a mut Pace,
    pub idle_seat: IdleSeat<'a>,
}

impl Turn<'_> {
    /// Sends the prompt that has been queued, and waits for the reply. `None` if the turn is called off.
    pub fn time(mut self, player: &mut Conversation) -> Result<Option<(Answer, TurnTime)>, CannotJudge> {
        if player.splits_prompts {
            player.send_in_parts();
        }
        let (began, first_step) = (Instant::now(), self.first_step());
        // The clock is read first, since a player that wakes may take our core at once.
        player.wake();
        // Making way can make us late, which a short limit has no room for.
        if first_step == LONGEST_STEP && self.pace.is_quick(began) && !self.idle_seat.has_program_leaving() {
            player.make_way();
        }
        let answer = player.listen(began + first_step, self.idle_seat.program.as_deref_mut());
        let wall = began.elapsed();
        self.pace.add_turn(began, wall);
        let timed = match answer {
            Some(answer) if wall <= first_step => Some((answer, TurnTime { charged: wall, wall })),
            _ => self.time_long_turn(player, began, answer)?,
        };
        player.set_paused(true);
        Ok(timed)
    }

    /// It is charged whatever the player did in it, so it is a small part of even the shortest limit.
    fn first_step(&self) -> Duration {
        self.limit.map_or(LONGEST_STEP, |limit| LONGEST_STEP.min(limit / STEPS_IN_A_TURN))
    }

    fn later_step(&self, charged: Duration) -> Duration {
        let limit = self.limit.unwrap_or(Duration::MAX);
        self.first_step().min(limit.saturating_sub(charged)).max(SHORTEST_STEP)
    }

    /// The first step is over, and has brought `answer`.
    fn time_long_turn(
        mut self,
        player: &mut Conversation,
        began: Instant,
        mut answer: Option<Answer>,
    ) -> Result<Option<(Answer, TurnTime)>, CannotJudge> {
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
        let mut paused_opponent = None;
        while answer.is_none() && charged < limit {
            if self.idle_seat.call_turn_off() {
                return Ok(None);
            }
            if elapsed > limit.saturating_mul(HARD_BOUND_FACTOR).saturating_add(HARD_BOUND_ALLOWANCE) {
                return Err(CannotJudge::TooBusy(TurnTime { charged, wall: elapsed }));
            }
            if elapsed > limit && !is_overdue {
                // Something keeps the player from its core. That may be its own orphans, or its opponent.
                is_overdue = true;
                orphans = player.group().orphans();
                paused_opponent = self.idle_seat.group.and_then(Paused::if_computing);
            }
            let step = self.later_step(charged);
            answer = player.listen(looked + step, self.idle_seat.program.as_deref_mut());
            let passed = looked.elapsed();
            looked += passed;
            // Once it has replied it sleeps, and our own lateness is no part of its turn.
            let part =
                if is_fair && answer.is_some() { passed.min(step) } else { attended_part(passed, step) };
            match meter.as_mut().and_then(|meter| Some((meter, player.group().times(&orphans)?))) {
                Some((meter, times)) => meter.add(times, passed, part),
                None => unmetered += part,
            }
            charged = unmetered + meter.as_ref().map_or(Duration::ZERO, Meter::charged);
            elapsed = unmetered + meter.as_ref().map_or(Duration::ZERO, Meter::elapsed);
        }
        drop(paused_opponent);
        let wall = began.elapsed();
        let unseen = wall.saturating_sub(elapsed);
        let may_be_late = unseen > SUSPENSION && charged + unseen > limit;
        Ok(Some(match answer.or_else(|| player.read_once_more()) {
            Some(_) if may_be_late && self.can_be_repeated => return Err(CannotJudge::Suspended),
            Some(answer) => (answer, TurnTime { charged: charged.min(limit), wall }),
            None => (Err(Box::new(player.cause_of_timeout(limit))), TurnTime { charged, wall }),
        }))
    }
}

/// How much of a wait that was to last `step` we were there for.
fn attended_part(passed: Duration, step: Duration) -> Duration {
    if passed > step + SUSPENSION { step } else { passed }
}

/// An opponent that has been stopped, until this is dropped.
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

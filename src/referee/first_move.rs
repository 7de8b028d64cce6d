//! A game that only asks one player for its first move, to learn whether it works at all.

use super::lineup::TrialRoom;
use super::sandbox_notice::was_stopped_by_sandbox;
use super::{GameResult, GameSpec, MatchOptions, Variation};
use crate::bots::RANDOM;
use crate::games::terms::Clock;
use crate::games::{GameInProgress, Seat, SeatList, Seed};
use crate::intake::{Player, PlayerSpec, Tester, TrialResult};
use crate::log::Event;
use crate::process::Sandbox;

impl GameSpec {
    /// Returns a game on these terms that ends after `player` has replied once, in the first seat. Its seed is fixed, so
    /// it gives away nothing of the real games.
    pub fn for_first_move_of(&self, player: &PlayerSpec) -> GameSpec {
        let mut players = SeatList::filled(self.seats(), PlayerSpec::builtin(RANDOM));
        players[Seat::One] = player.clone();
        let mut clock = self.clock;
        clock.time.0 = clock.time.0.or(Clock::DEFAULT.time.0);
        let variation = Some((Seat::One, Variation::InputEndsEarly));
        GameSpec { players, clock, variation, seed: Seed::from(1_u64), from: None, ..self.clone() }
    }
}

impl GameResult {
    /// Whether the player of a game from [`GameSpec::for_first_move_of`] made a legal move.
    pub fn has_first_move(&self) -> bool {
        let first = &self.seats[Seat::One];
        first.fault.is_none() || first.conduct.sound_turns() > 0
    }
}

impl Tester for TrialRoom<'_> {
    fn sandbox(&self) -> Option<&Sandbox> {
        self.confined()?.sandbox()
    }

    fn try_first_move(&self, named: &PlayerSpec, player: Player) -> TrialResult {
        let Some(mut lineup) = self.confined().map(|confined| confined.without_players()) else {
            return TrialResult::NotStarted;
        };
        let spec = GameSpec { sandbox: lineup.policy, ..self.spec.for_first_move_of(named) };
        let program = player.program.clone().unwrap_or_default();
        let mut play = || {
            lineup.admit(&PlayerSpec::builtin(RANDOM), &spec)?;
            lineup.admit_prepared(named.clone(), Ok(player.clone()))?;
            lineup.play_with_repairs(&spec, || {
                let started = lineup.start(&spec, MatchOptions::of_a_series(false, Default::default()))?;
                started.play(&mut |_: &Event, _: &GameInProgress| Ok(()))
            })
        };
        match play() {
            Ok(Ok(result)) if result.has_first_move() => TrialResult::Answers,
            Ok(Ok(result)) => match &result.seats[Seat::One].fault {
                Some(fault) if was_stopped_by_sandbox(fault, &program) => TrialResult::NotStarted,
                _ => TrialResult::Fails,
            },
            Ok(Err(unavailable)) => TrialResult::Unavailable(unavailable.problem),
            Err(error) => TrialResult::Unavailable(format!("{error:#}")),
        }
    }
}

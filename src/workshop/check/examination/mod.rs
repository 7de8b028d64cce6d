//! The test games that a player must play, each against `builtin:random`.
//!
//! The games come in rounds, and the results of each round decide the games of the next. This lets a caller examine
//! many players at once, on one runner.

mod judging;

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::Report;
use super::list::{Check, Finding};
use crate::bots::RANDOM;
use crate::games::cause::Cause;
use crate::games::{Seat, SeatList, Seed};
use crate::intake::PlayerSpec;
use crate::referee::{GameResult, GameSpec, Lineup, Variation};
use crate::series::{KeepLogs, Runner};
use crate::text::counted;

/// Each seat plays this many ordinary games, unless more are asked for.
const GAMES_PER_SEAT: u64 = 2;
/// A player that fails after this many legal moves has shown that it can read a prompt and answer in a loop.
const SOUND_START: u32 = 2;

pub struct Examination {
    pub report: Report,
    template: GameSpec,
    player: PlayerSpec,
    /// The number of extra ordinary games, which are played to find rare faults.
    extra_games: u64,
    /// The option and value that select the game's other dialect, if it has one.
    other_dialect: Option<(&'static str, &'static str)>,
    /// For each seat, the turn on which its first ordinary game failed, if it did.
    failed_turn_of_control: SeatList<Option<u32>>,
    /// The causes of the faults in ordinary games. Such a bug fails one check, and not every check whose game meets it.
    known_bugs: Vec<Cause>,
    round: Vec<Trial>,
    stage: Stage,
    /// In a brief examination, how long the player may think in each game. Such an examination has no variations.
    thinking_limit: Option<Duration>,
    /// The longest that the player has thought in one ordinary game.
    pub longest_thinking: Duration,
}

/// How far the examination has got. A player that fails at the very start of its first game goes no further, because
/// the other games could show nothing.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    FirstGame,
    OrdinaryGames,
    Last,
}

struct Trial {
    purpose: Purpose,
    seat: Seat,
    spec: GameSpec,
}

enum Purpose {
    /// An ordinary game. The first one in each seat is the control, which that seat's variations are compared with.
    Ordinary { is_control: bool },
    /// The control game again, with one change. Its result decides whether the player passes this check.
    Variation(Check),
    /// An ordinary game failed on its first turn, with this finding. This game tests whether the player also fails in
    /// the other dialect.
    OtherDialect(Check, Box<Finding>),
}

/// Plays all the games of an examination. The runner must already have admitted the player.
pub fn examine(runner: &Runner, examination: &mut Examination, quiet: bool) -> Result<()> {
    loop {
        let games = examination.games();
        if games.is_empty() {
            return Ok(());
        }
        if !quiet {
            logging::info!("playing {}", counted(games.len(), "game"));
        }
        examination.record(runner.play_all(&games, KeepLogs::None)?)?;
    }
}

impl Examination {
    /// Starts an examination whose games are like `template`. It admits the opponent, and fails if the options have a
    /// mistake.
    pub fn new(
        lineup: &mut Lineup,
        template: &GameSpec,
        player: &PlayerSpec,
        extra_games: u64,
    ) -> Result<Examination> {
        lineup.admit(&PlayerSpec::builtin(RANDOM), template)?;
        let position = lineup.first_position(template)?;
        let checklist = template.game.rules.checklist();
        let mut examination = Examination {
            report: Report::new(template),
            template: template.clone(),
            player: player.clone(),
            extra_games,
            other_dialect: checklist
                .other_dialect(&position.settings)
                .map(|other| (other.option, other.value)),
            failed_turn_of_control: SeatList::filled(template.seats(), None),
            known_bugs: Vec::new(),
            round: Vec::new(),
            stage: Stage::FirstGame,
            thinking_limit: None,
            longest_thinking: Duration::ZERO,
        };
        examination.round = vec![examination.ordinary(Seat::One, 0)];
        Ok(examination)
    }

    /// Bounds the examination's cost. It has only the ordinary games, and they end early if the player would think for
    /// more than `thinking` in all. The move that passes that limit is still finished and judged.
    pub fn brief(mut self, thinking: Duration) -> Examination {
        self.thinking_limit = Some(thinking / (GAMES_PER_SEAT as u32 * self.template.seats() as u32));
        self.round = vec![self.ordinary(Seat::One, 0)];
        self
    }

    /// Whether a game of a brief examination reached its limit.
    pub fn was_cut_short(&self) -> bool {
        self.thinking_limit.is_some_and(|limit| self.longest_thinking >= limit)
    }

    /// Ends the examination of a player that could not be made ready.
    pub fn fail_to_start(&mut self, problem: String) {
        self.report.fail(Check::Starts, Finding::new(problem));
        self.round.clear();
    }

    /// Ends the examination of a player that this machine cannot run.
    pub fn fail_for_the_machine(&mut self, problem: String) {
        let fix = Some("The fault is this machine's. Fix that, and check again.".to_owned());
        self.report.fail(Check::Starts, Finding { fix, ..Finding::new(problem) });
        self.round.clear();
    }

    /// Returns the games of this round. If there are none, the report is complete.
    pub fn games(&self) -> Vec<GameSpec> {
        self.round.iter().map(|trial| trial.spec.clone()).collect()
    }

    /// Takes the results of [`Self::games`], in the same order.
    pub fn record(&mut self, results: Vec<GameResult>) -> Result<()> {
        let (mut is_faultless, mut has_sound_start) = (true, false);
        for (trial, result) in std::mem::take(&mut self.round).into_iter().zip(results) {
            let result = &result.seats[trial.seat];
            match &trial.purpose {
                Purpose::Ordinary { is_control } => {
                    is_faultless &= self.judge_ordinary(&trial, *is_control, result)?;
                    has_sound_start |= result.fault.as_ref().is_none_or(|fault| {
                        fault.turn > SOUND_START || self.general_check_for(fault) == Some(Check::PlaysOn)
                    });
                }
                Purpose::Variation(check) => self.judge_variation(&trial, *check, result),
                Purpose::OtherDialect(check, finding) => self.judge_other_dialect(*check, finding, result),
            }
        }
        // A brief examination only has to find one failure.
        let can_play = has_sound_start || self.stage == Stage::OrdinaryGames;
        let may_go_on = can_play && (is_faultless || self.thinking_limit.is_none());
        match self.stage {
            Stage::FirstGame if may_go_on => {
                self.stage = Stage::OrdinaryGames;
                self.round = self.other_ordinary_games();
            }
            Stage::OrdinaryGames if may_go_on => {
                self.stage = Stage::Last;
                self.report.pass(&[
                    Check::CleanStdout,
                    Check::InTime,
                    Check::PlaysOn,
                    Check::OriginalAccepts,
                ]);
                if self.thinking_limit.is_none() {
                    self.round = self.variations()?;
                }
            }
            _ => self.stage = Stage::Last,
        }
        Ok(())
    }

    fn ordinary(&self, seat: Seat, number: u64) -> Trial {
        let seed = self.template.seed.derive(format_args!("check {seat} {number}"));
        let mut players = SeatList::filled(self.template.seats(), PlayerSpec::builtin(RANDOM));
        players[seat] = self.player.clone();
        let variation = self.thinking_limit.map(|most| (seat, Variation::ThinkingLimit(most)));
        let spec = GameSpec {
            seed: Seed::from(seed.bits() % 1_000_000),
            players,
            variation,
            ..self.template.clone()
        };
        Trial { purpose: Purpose::Ordinary { is_control: number == 0 }, seat, spec }
    }

    fn other_ordinary_games(&self) -> Vec<Trial> {
        let seats = self.template.seats() as u64;
        let usual = self
            .template
            .players
            .seats()
            .flat_map(|seat| (0..GAMES_PER_SEAT).map(move |number| (seat, number)));
        let mut trials: Vec<Trial> =
            usual.skip(1).map(|(seat, number)| self.ordinary(seat, number)).collect();
        let maps = self.template.game.rules.checklist().varied_maps;
        for extra in 0..self.extra_games {
            let seat = Seat::ALL[(extra % seats) as usize];
            let mut trial = self.ordinary(seat, GAMES_PER_SEAT + extra / seats);
            trial.spec.in_series = true;
            if trial.spec.map.is_none() && !maps.is_empty() {
                trial.spec.map = Some(maps[(extra / seats) as usize % maps.len()].into());
            }
            trials.push(trial);
        }
        trials
    }

    fn variations(&self) -> Result<Vec<Trial>> {
        let varied = |check, seat, variation: Option<Variation>| {
            let mut trial = self.ordinary(seat, 0);
            trial.purpose = Purpose::Variation(check);
            trial.spec.variation = variation.map(|variation| (seat, variation));
            trial
        };
        let checklist = self.template.game.rules.checklist();
        let mut trials = Vec::new();
        let boards = [(Check::SmallestBoard, None), (Check::LargestBoard, Some(Variation::SampledTurns))];
        for (options, (check, variation)) in checklist.boards.iter().zip(boards) {
            let mut trial = varied(check, Seat::One, variation);
            for &(name, value) in *options {
                self.set_option(&mut trial.spec, name, value)?;
            }
            trials.push(trial);
        }
        let last_seat = Seat::ALL[self.template.seats() - 1];
        trials.push(varied(Check::PromptInParts, last_seat, Some(Variation::PromptsInParts)));
        if self.report.items.iter().any(|item| item.check == Check::EndOfInput) {
            trials.push(varied(Check::EndOfInput, Seat::One, Some(Variation::InputEndsEarly)));
        }
        for (place, own) in self.template.game.checks.iter().enumerate() {
            let mut trial = varied(Check::OfGame(place), own.seat, None);
            trial.spec.options = trial.spec.options.overridden_by(&own.options);
            trial.spec.map = own.map.as_ref().map(Into::into).or(trial.spec.map);
            trials.push(trial);
        }
        if checklist.original.is_some() {
            trials.extend(
                self.template
                    .players
                    .seats()
                    .map(|seat| varied(Check::AnyName, seat, Some(Variation::OtherName))),
            );
        }
        Ok(trials)
    }

    fn set_option(&self, spec: &mut GameSpec, name: &str, value: &str) -> Result<()> {
        if name == "map" {
            spec.map = Some(value.into());
            return Ok(());
        }
        spec.options.set(&self.template.game.info().options, name, &json!(value)).map_err(anyhow::Error::msg)
    }
}

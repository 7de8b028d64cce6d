//! Decides which checks the result of one test game passes or fails.

use std::time::Duration;

use anyhow::Result;

use super::{Examination, Purpose, SOUND_START, Stage, Trial};
use crate::games::cause::{Cause, Exit};
use crate::games::{FaultKind, Remark, Seat};
use crate::referee::{Fault, GameSpec, SeatResult, TIME_TO_EXIT, Variation};
use crate::text::quoted;
use crate::workshop::check::blame::{
    command, finding_of_fault, finding_of_remark, general_check_for, is_same_bug,
};
use crate::workshop::check::list::{Check, Finding, LOOK_AT_THE_GAME};

/// A game on a large board is played in full if a sample of its turns predicts that the rest takes less than this many
/// microseconds.
const WHOLE_GAME_US: u64 = 15_000_000;
/// The time that the original referees give a move, unless they are told otherwise.
const ORIGINALS_LIMIT_MS: f64 = 10_000.0;

impl Examination {
    pub(super) fn general_check_for(&self, fault: &Fault) -> Option<Check> {
        general_check_for(fault, self.template.game.rules.checklist().original.is_some())
    }

    /// Records the result of an ordinary game. Returns whether the player kept to the protocol.
    pub(super) fn judge_ordinary(
        &mut self,
        trial: &Trial,
        is_control: bool,
        result: &SeatResult,
    ) -> Result<bool> {
        self.longest_thinking = self.longest_thinking.max(Duration::from_micros(result.conduct.thinking_us));
        let own = if trial.seat == Seat::One { Check::FirstSeat } else { Check::SecondSeat };
        let plays_badly = self.judge_remarks(trial, own, result);
        let Some(fault) = &result.fault else {
            self.report.pass(&[Check::Starts, Check::Flushes, own]);
            return Ok(!plays_badly);
        };
        self.known_bugs.push(fault.cause.clone());
        if is_control {
            self.failed_turn_of_control[trial.seat] = Some(fault.turn);
        }
        let is_first_turn = self.stage == Stage::FirstGame && fault.turn == 1;
        let blamed = match self.general_check_for(fault) {
            Some(general_check_for) => general_check_for,
            None if is_first_turn
                && fault.cause.kind() == FaultKind::Crash
                && fault.cause.mistake().is_none() =>
            {
                Check::Starts
            }
            None => own,
        };
        self.report.pass(&[Check::Starts]);
        let finding = finding_of_fault(fault, blamed, command(&trial.spec));
        if let Some((option, value)) = self.other_dialect
            && is_first_turn
            && blamed != Check::OriginalAccepts
        {
            let mut spec = trial.spec.clone();
            self.set_option(&mut spec, option, value)?;
            self.round.push(Trial {
                purpose: Purpose::OtherDialect(blamed, finding.into()),
                seat: trial.seat,
                spec,
            });
            return Ok(false);
        }
        self.report.fail(blamed, finding);
        if blamed == Check::PlaysOn || fault.turn > SOUND_START {
            self.report.pass(&[Check::Flushes, own]);
        }
        Ok(blamed == Check::PlaysOn)
    }

    pub(super) fn judge_other_dialect(&mut self, check: Check, finding: &Finding, result: &SeatResult) {
        let mut finding = finding.clone();
        let plays = result.conduct.turns > 3 && result.fault.as_ref().is_none_or(|fault| fault.turn > 3);
        if let Some((option, value)) = self.other_dialect
            && plays
        {
            finding.cause = Some("other-dialect".to_owned());
            finding.fix = Some(format!(
                "It is written for the other dialect: it plays with --{option} {value}. Give that option, or teach it this one."
            ));
            return self.report.fail(Check::FirstSeat, finding);
        }
        if finding.cause.as_deref() == Some("other-dialect") {
            finding.cause = Some("no-first-move".to_owned());
            finding.fix = Some(
                "It makes no move in either dialect. Check that it reads one whole prompt, and then replies."
                    .to_owned(),
            );
        }
        self.report.fail(check, finding);
    }

    pub(super) fn judge_variation(&mut self, trial: &Trial, check: Check, result: &SeatResult) {
        if check == Check::EndOfInput {
            return self.judge_exit(result);
        }
        if let Check::OfGame(place) = check {
            return self.judge_own_check(trial, place, result);
        }
        let is_sampled = trial.spec.variation == Some((trial.seat, Variation::SampledTurns));
        if is_sampled && self.needs_whole_game(result) {
            let spec = GameSpec { variation: None, ..trial.spec.clone() };
            return self.round.push(Trial { purpose: Purpose::Variation(check), seat: trial.seat, spec });
        }
        let plays_badly = !is_sampled && self.judge_remarks(trial, check, result);
        let Some(fault) = &result.fault else {
            return self.report.pass(if plays_badly { &[] } else { std::slice::from_ref(&check) });
        };
        if self.is_known_bug(fault) {
            return self.report.pass(&[check]);
        }
        let is_board = matches!(check, Check::SmallestBoard | Check::LargestBoard);
        let control_failed_at = self.failed_turn_of_control[trial.seat];
        let blamed = match self.general_check_for(fault) {
            Some(Check::PlaysOn) if check != Check::PromptInParts || control_failed_at.is_some() => {
                Check::PlaysOn
            }
            Some(Check::InTime) if check == Check::LargestBoard => Check::InTime,
            // The control game failed on this turn or earlier, so this fault says nothing about the variation.
            _ if !is_board && control_failed_at.is_some_and(|turn| turn <= fault.turn) => return,
            _ => check,
        };
        let command = if is_board { command(&trial.spec) } else { None };
        let mut finding = finding_of_fault(fault, blamed, command);
        if is_board && blamed == check && fault.turn > SOUND_START {
            // The player has read this board several times, so the check's usual fix would be a guess.
            finding.fix.get_or_insert_with(|| LOOK_AT_THE_GAME.to_owned());
        }
        self.report.fail(blamed, finding);
        if blamed == Check::PlaysOn {
            self.report.pass(&[check]);
        }
    }

    /// Whether the player coped with a variation, until it met a bug that an ordinary game has already shown.
    fn is_known_bug(&self, fault: &Fault) -> bool {
        fault.turn > SOUND_START && self.known_bugs.iter().any(|known| is_same_bug(known, &fault.cause))
    }

    fn judge_own_check(&mut self, trial: &Trial, place: usize, result: &SeatResult) {
        let (check, wanted) = (Check::OfGame(place), &self.template.game.checks[place].first_replies);
        let first = result.first_reply.as_deref().unwrap_or_default().trim();
        match result.fault.as_ref().filter(|fault| !self.is_known_bug(fault)) {
            Some(fault) => self.report.fail(check, finding_of_fault(fault, check, command(&trial.spec))),
            None if wanted.is_empty() || wanted.iter().any(|reply| reply == first) => {
                self.report.pass(&[check])
            }
            None => {
                let problem = format!(
                    "its first reply was {}, and it should be {}",
                    quoted(first),
                    wanted.join(" or ")
                );
                self.report.fail(check, Finding { command: command(&trial.spec), ..Finding::new(problem) });
            }
        }
    }

    /// Whether to play the whole game after a game with sampled turns.
    ///
    /// Turns that the referee played can confuse a player that remembers the game. So a fault after such a turn is
    /// tested again in a whole game, unless it is a timeout. A player with no fault also plays the whole game if it is
    /// fast enough.
    fn needs_whole_game(&self, sample: &SeatResult) -> bool {
        match &sample.fault {
            Some(fault) => !matches!(fault.cause, Cause::Timeout { .. }) && sample.turns_played_for_it > 0,
            None => {
                let mean_us = sample.conduct.thinking_us / u64::from(sample.conduct.turns.max(1));
                mean_us * u64::from(sample.turns_played_for_it) < WHOLE_GAME_US
            }
        }
    }

    fn judge_exit(&mut self, result: &SeatResult) {
        let problem = match &result.exit {
            _ if result.fault.is_some() => return,
            Some(Exit::Status(_)) => return self.report.pass(&[Check::EndOfInput]),
            Some(signal) => format!("when its input ended, it {signal}"),
            None => format!("it was still running {} s after its input ended", TIME_TO_EXIT.as_secs()),
        };
        self.report.fail(Check::EndOfInput, Finding::new(problem));
    }

    /// Records a finding for each remark, and for a first reply that was too slow for the original referees. Returns
    /// whether the remarks show that the player played badly.
    fn judge_remarks(&mut self, trial: &Trial, own: Check, result: &SeatResult) -> bool {
        let mut plays_badly = false;
        for remark in &result.remarks {
            let (check, finding) = finding_of_remark(remark, own, command(&trial.spec));
            plays_badly |= check != Check::OriginalAccepts && !matches!(remark, Remark::StrayLine { .. });
            self.report.fail(check, finding);
        }
        if result.fault.as_ref().is_none_or(|fault| fault.turn > 1)
            && result.first_turn_ms > ORIGINALS_LIMIT_MS
        {
            let problem = format!(
                "its first reply took {:.0} ms. The original referees allow 10 s, with no more to start up",
                result.first_turn_ms
            );
            let fix = Some("Do less work before the first reply.".to_owned());
            self.report.fail(Check::OriginalAccepts, Finding { fix, ..Finding::new(problem) });
        }
        plays_badly
    }
}

//! Does a player keep to the protocol? A checklist, worked through in real games.

mod list;
mod trial;

use anyhow::Result;

pub use self::list::Checklist;
use self::list::{Check, Finding};
use self::trial::{Bench, Trial};
use crate::games::{FaultKind, Rules, Seat, Seed};
use crate::log::Setback;
use crate::player::os::Activity;
use crate::player::shutdown::Scratch;
use crate::player::{CommandStyle, Entrant, Kind};
use crate::referee::{Conditions, RAN_AHEAD};

/// Each seat plays this many ordinary games.
const GAMES_PER_SEAT: u64 = 2;

pub struct Subject<'a> {
    pub rules: &'static Rules,
    pub options: Vec<String>,
    pub map: Option<String>,
    pub player: &'a str,
    pub conditions: Conditions,
    pub seed: Seed,
}

/// An error means that the options are wrong. Whatever is wrong with the player is in the list.
pub fn run(subject: &Subject) -> Result<Checklist> {
    let bench = Bench::new(subject)?;
    let is_native = bench.speaks_native_protocol()?;
    let mut list = Checklist::new(subject.rules.info, is_native);
    let ready = Entrant::parse(subject.player, subject.rules.info.name, CommandStyle::Words).and_then(
        |mut entrant| {
            anyhow::ensure!(entrant.launch().is_some(), "`{}` is not a program", subject.player);
            entrant.make_ready(subject.conditions.sandbox.as_deref()).map(|()| entrant)
        },
    );
    let player = match ready {
        Ok(player) => player,
        Err(error) => {
            list.fail(Check::Starts, Finding::new(format!("{error:#}")));
            return Ok(list);
        }
    };
    let mut examiner = Examiner { bench, list, is_native };
    // A player that cannot get through an ordinary game would fail all the rest for the same reason.
    if examiner.ordinary_games(&player)? {
        examiner.unusual_games(&player, subject.rules)?;
    }
    Ok(examiner.list)
}

struct Examiner<'a> {
    bench: Bench<'a>,
    list: Checklist,
    /// The game's protocol is an older referee's.
    is_native: bool,
}

impl Examiner<'_> {
    /// Whether the player came through them all.
    fn ordinary_games(&mut self, player: &Entrant) -> Result<bool> {
        for (seat, check) in [(Seat::One, Check::FirstSeat), (Seat::Two, Check::SecondSeat)] {
            for game in 0..GAMES_PER_SEAT {
                let trial = Trial { game, ..Trial::new(player, seat) };
                if !self.play(trial, check)? {
                    return Ok(false);
                }
            }
        }
        self.list.pass(&[Check::CleanStdout, Check::InTime, Check::PlaysOn, Check::OriginalAccepts]);
        Ok(true)
    }

    fn unusual_games(&mut self, player: &Entrant, rules: &Rules) -> Result<()> {
        for (board, check) in rules.info.boards.iter().zip([Check::SmallestBoard, Check::LargestBoard]) {
            self.play(Trial { board, ..Trial::new(player, Seat::One) }, check)?;
        }
        self.play(Trial { trickle: true, ..Trial::new(player, Seat::Two) }, Check::PromptInParts)?;
        match self.bench.end_input(player)? {
            Some(problem) => self.list.fail(Check::EndOfInput, Finding::new(problem)),
            None => self.list.pass(&[Check::EndOfInput]),
        }
        if self.is_native {
            let scratch = Scratch::new()?;
            let renamed = renamed(player, &scratch)?;
            for seat in Seat::BOTH {
                self.play(Trial::new(&renamed, seat), Check::AnyName)?;
            }
        }
        Ok(())
    }

    /// Plays a game for the sake of `check`, and returns whether the player got to its end.
    fn play(&mut self, trial: Trial, check: Check) -> Result<bool> {
        let report = self.bench.play(&trial)?;
        let is_ordinary = matches!(check, Check::FirstSeat | Check::SecondSeat);
        let blamed = report.fault.as_ref().map(|fault| match self.habit(fault, check) {
            Some(habit)
                if is_ordinary
                    || habit == Check::PlaysOn
                    || habit == Check::InTime && check == Check::LargestBoard =>
            {
                habit
            }
            _ => check,
        });
        if let Some((blamed, fault)) = blamed.zip(report.fault.as_ref()) {
            if is_ordinary && blamed != Check::Starts {
                self.list.pass(&[Check::Starts]);
            }
            let finding = Finding::of_fault(fault, blamed, &report.command);
            self.list.fail(blamed, finding);
        } else if is_ordinary {
            self.list.pass(&[Check::Starts, Check::Flushes]);
        }
        let plays_badly = !self.is_native && !report.notes.is_empty();
        for note in report.notes {
            let is_stray = note.contains(RAN_AHEAD);
            let finding = Finding { command: Some(report.command.clone()), ..Finding::new(note) };
            let blamed = if self.is_native {
                Check::OriginalAccepts
            } else if is_stray {
                Check::CleanStdout
            } else {
                check
            };
            self.list.fail(blamed, finding);
        }
        if let Some(time) = report.slow_start.filter(|_| self.is_native) {
            let problem = format!(
                "its first reply took {time:.0} ms, and the original referees allow no time to start up"
            );
            self.list.fail(Check::OriginalAccepts, Finding::new(problem));
        }
        let finished = !plays_badly && matches!(blamed, None | Some(Check::PlaysOn));
        if finished {
            self.list.pass(&[check]);
        }
        Ok(finished)
    }

    /// The general fault that a lapse shows, whichever game it came in.
    fn habit(&self, fault: &Setback, check: Check) -> Option<Check> {
        let (failure, is_first) = (&fault.failure, fault.turn == 1);
        let gave_up = match (&fault.reply, failure.kind) {
            (Some(reply), FaultKind::Illegal) => {
                reply.split_whitespace().all(|word| matches!(word, "0" | "-1"))
            }
            (None, FaultKind::Crash) => failure.signal.is_none() && fault.stderr.is_empty(),
            _ => false,
        };
        match failure.kind {
            _ if self.is_native
                && gave_up
                && !is_first
                && fault.legal.is_some()
                && check != Check::PromptInParts =>
            {
                Some(Check::PlaysOn)
            }
            FaultKind::Crash if is_first && check == Check::FirstSeat => Some(Check::Starts),
            FaultKind::Timeout
                if !failure.received.is_empty() || failure.activity == Some(Activity::Reading) =>
            {
                Some(Check::Flushes)
            }
            FaultKind::Timeout => Some(Check::InTime),
            FaultKind::Malformed
                if self.is_native && fault.reply.as_ref().is_some_and(|reply| is_two_numbers(reply)) =>
            {
                Some(Check::OriginalAccepts)
            }
            FaultKind::Malformed => Some(Check::CleanStdout),
            FaultKind::Illegal if failure.hint.as_ref().is_some_and(|hint| hint.contains("debug output")) => {
                Some(Check::CleanStdout)
            }
            _ => None,
        }
    }
}

fn is_two_numbers(reply: &str) -> bool {
    reply.split_whitespace().map(|word| word.parse::<i64>().is_ok()).eq([true, true])
}

/// The same player under another file name. `argv[0]` follows, so comparing with that is fine.
fn renamed(player: &Entrant, scratch: &Scratch) -> Result<Entrant> {
    let mut renamed = player.clone();
    if let Kind::Program(launch) = &mut renamed.kind {
        let alias = scratch.path().join("entry");
        launch.typed = alias.display().to_string();
        if launch.words.len() == 1 {
            std::os::unix::fs::symlink(&launch.program, &alias)?;
            (launch.program, launch.words) = (alias, vec![launch.typed.clone()]);
        }
    }
    Ok(renamed)
}

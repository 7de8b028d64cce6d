//! `referee ask --suite`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::args::MatchArgs;
use super::exit::{BELOW_PASS_MARK, print};
use crate::games::Seed;
use crate::games::registry::{Registry, Reviewer};
use crate::intake::PlayerSpec;
use crate::log::Event;
use crate::referee::{Authors, GameSpec, Lineup, Span};
use crate::text::{indented, last_lines, printable, rounded};
use crate::workshop::{OneTurn, Suite, SuitePosition};

const STDERR_LINES: usize = 5;

/// How a player did in one position.
#[derive(Serialize)]
struct Verdict<'a> {
    log: &'a str,
    #[serde(rename = "move")]
    number: usize,
    passed: bool,
    reply: Option<String>,
    better: &'a str,
    loss: Option<f64>,
    allowed_loss: f64,
    fault: Option<String>,
    stderr: String,
}

pub fn run_suite(
    path: &Path,
    player: &PlayerSpec,
    shared: &MatchArgs,
    as_json: bool,
    games: &Registry,
) -> Result<ExitCode> {
    let suite = Suite::read(path)?;
    let in_file = || path.display().to_string();
    let (reviewer, positions) =
        (suite.reviewer(games).with_context(in_file)?, suite.rebuild().with_context(in_file)?);
    ensure!(!positions.is_empty(), "{} has no positions, so it would test nothing", path.display());
    let game = games.find(&suite.game).map_err(anyhow::Error::msg)?;
    let authors = Authors::of([player]);
    // The seed is fixed, so that a bot which uses its seed passes or fails in the same way each time.
    let template = shared.applied_to(GameSpec::new(&game, Seed::from(1_u64)), authors)?;
    let mut lineup = Lineup::new(&template, Span::OneGame, authors, None)?;
    lineup.admit(&PlayerSpec::person(), &template)?;
    ensure!(lineup.admit(player, &template)?.program.is_some(), "`{}` is not a program", player.typed);

    let mut verdicts = Vec::new();
    for ((place, position), (game, seat)) in (1..).zip(&suite.positions).zip(positions) {
        let spec = GameSpec { players: OneTurn::players(player, seat, game.seats()), ..template.clone() };
        let started = lineup.start_at(&spec, game, None, OneTurn::match_options())?;
        let verdict = Verdict::of(OneTurn::play(started, seat, false)?, position, &reviewer);
        if !as_json {
            print(&verdict.text(place))?;
        }
        verdicts.push(verdict);
    }
    let (passed, total) = (verdicts.iter().filter(|verdict| verdict.passed).count(), verdicts.len());
    print(&match as_json {
        true => format!(
            "{}\n",
            json!({"passed": passed, "total": total, "unit": reviewer.unit, "positions": verdicts})
        ),
        false => format!("\n{passed} of {total} fixed.\n"),
    })?;
    Ok(if passed == total { ExitCode::SUCCESS } else { ExitCode::from(BELOW_PASS_MARK) })
}

impl<'a> Verdict<'a> {
    fn of(
        OneTurn { event, stderr }: OneTurn,
        position: &'a SuitePosition,
        reviewer: &Reviewer,
    ) -> Verdict<'a> {
        let (loss, fault) = match &event {
            Event::Move(played) => (position.loss_of(&played.reply, reviewer), None),
            Event::Fault(failed) | Event::Retire(failed) => {
                (None, Some(format!("{}: {}", failed.kind, failed.message)))
            }
            _ => (None, None),
        };
        Verdict {
            log: &position.log,
            number: position.number,
            passed: loss.is_some_and(|loss| loss <= position.allowed_loss),
            reply: event.reply().map(|reply| reply.trim().to_owned()),
            better: &position.better,
            loss: loss.map(|loss| rounded(loss, 2)),
            allowed_loss: position.allowed_loss,
            fault,
            stderr,
        }
    }

    fn text(&self, place: usize) -> String {
        let (reply, better) = (self.reply.as_deref().unwrap_or_default(), self.better);
        let what = match (&self.fault, self.loss) {
            (Some(fault), _) => fault.clone(),
            _ if self.passed => format!("it played {reply}"),
            (None, Some(loss)) => format!("it played {reply}, which costs {loss}. Better is {better}"),
            (None, None) => format!("it played {reply}, which cannot be rated. A good move is {better}"),
        };
        let status = if self.passed { "ok" } else { "FAIL" };
        let line = format!("{status:<4} {place:>3}. Move {} of {}: {what}", self.number, self.log);
        let stderr =
            if self.fault.is_some() { last_lines(&self.stderr, STDERR_LINES) } else { String::new() };
        format!("{}\n{}", printable(&line), indented(&stderr, "          | "))
    }
}

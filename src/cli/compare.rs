//! `referee compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::args::{MatchArgs, SeriesArgs, one_of};
use super::exit::{BELOW_PASS_MARK, print, usage_error};
use super::game_args::GameChoice;
use super::pass_mark::PassMark;
use crate::intake::PlayerSpec;
use crate::referee::{Authors, Lineup, Span};
use crate::series::Runner;
use crate::stats::{Model, Sprt};
use crate::text::{OsText, joined};
use crate::tournament::report::comparison::Report;
use crate::tournament::{Matchup, Request, System, TournamentFolder, compare, report};

const AFTER_HELP: &str = "\
Examples:
  referee compare filler ./new ./old
  referee compare reversi ./mine builtin:champion --games 200 --json
  referee compare lightcycles ./new ./old --seats 4 --against builtin:claimer
  referee compare filler ./mine ./bender --dialect 01edu --map map02 --games 5 --pass 4/5";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Compare {
    /// Play exactly this many games, in place of the sequential test
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Exit with 3 unless NEW wins this share of the games (4/5, 80%), is found `stronger` or `not-weaker`, or has `no-faults`. Repeat it for several
    #[arg(long, value_name = "MARK")]
    pass: Vec<PassMark>,
    /// Who takes the other seats, while NEW and OLD each play the same seat. Give it once, or once for each other seat [default: the game's usual built-in; with two seats, NEW and OLD meet]
    #[arg(long, value_name = "PLAYER")]
    against: Vec<OsText>,
    /// Keep the games and their replays in this folder. If it holds this comparison, that is resumed
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    series: SeriesArgs,
    #[command(flatten)]
    shared: MatchArgs,
    /// Give up undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u64).range(2..), help_heading = TEST)]
    max_games: u64,
    /// The gain that counts as none [default: 0, or -40 with --pass not-weaker]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true, help_heading = TEST)]
    elo0: Option<f64>,
    /// The gain to look for; a smaller one takes more games [default: 40, or 0 with --pass not-weaker]
    #[arg(long, value_name = "ELO", allow_negative_numbers = true, help_heading = TEST)]
    elo1: Option<f64>,
    /// How often a gain may be found that is not there
    #[arg(long, value_name = "RATE", default_value_t = 0.05, help_heading = TEST)]
    alpha: f64,
    /// How often a gain of --elo1 may be missed
    #[arg(long, value_name = "RATE", default_value_t = 0.05, help_heading = TEST)]
    beta: f64,
    /// The kind of Elo in --elo0 and --elo1
    #[arg(long, default_value = "logistic", value_parser = one_of::<Model>(MODELS), help_heading = TEST)]
    model: Model,
}

const TEST: &str = "Sequential test";
const MODELS: &[(&str, &str)] = &[
    ("logistic", "Ordinary Elo"),
    (
        "normalized",
        "Elo divided by the spread of the results, so that a test's length does not depend on draws",
    ),
];

impl Compare {
    fn test(&self) -> Result<Sprt> {
        let Compare { model, alpha, beta, .. } = *self;
        let looks_for_loss = self.pass.contains(&PassMark::NotWeaker)
            && !self.pass.contains(&PassMark::Stronger)
            && self.elo0.is_none_or(|elo0| elo0 < 0.0);
        let usual = if looks_for_loss { [-40.0, 0.0] } else { [0.0, 40.0] };
        let (elo0, elo1) = (self.elo0.unwrap_or(usual[0]), self.elo1.unwrap_or(usual[1]));
        let widest = if model == Model::Normalized { 200.0 } else { 1000.0 };
        if !(-widest <= elo0 && elo0 < elo1 && elo1 <= widest) {
            return Err(usage_error(format!("--elo0 must be below --elo1, and both within {widest} of 0")));
        }
        if ![alpha, beta].iter().all(|rate| *rate > 0.0 && *rate < 0.5) {
            return Err(usage_error("--alpha and --beta must be above 0 and below 0.5"));
        }
        Ok(Sprt { model, elo0, elo1, alpha, beta })
    }

    pub fn run(self, game: GameChoice) -> Result<ExitCode> {
        let test = Some(self.test()?).filter(|_| self.games.is_none());
        let mut players: Vec<_> = game.words.iter().chain(&self.against).map(PlayerSpec::parse).collect();
        let authors = Authors::of(&players);
        let template = self.series.template(&self.shared, &game, authors)?;
        if !self.against.is_empty() {
            template
                .check_opponents(self.against.len())
                .map_err(|problem| usage_error(format!("--against {problem}")))?;
        } else if template.seats() > 2 {
            players.push(PlayerSpec::builtin(game.entry.default_player()));
        }
        let mut lineup = Lineup::new(&template, Span::Series, authors, self.out.as_deref())?;
        let (games, maps) = (self.games.unwrap_or(self.max_games), self.series.maps());
        let request = Request {
            seed: self.shared.seed,
            maps,
            system: System::Comparison,
            rounds: Some(games.div_ceil(2)),
            ..Request::new(template, players)
        };
        let (mut folder, field) = match &self.out {
            Some(out) => TournamentFolder::for_request(out, request, None, &mut lineup)
                .map(|(folder, field)| (Some(folder), field))?,
            None => (None, request.resolve(None, &mut lineup)?.field),
        };
        // Half a pair shows nothing, unless NEW and OLD meet in it.
        let games = if Matchup::of(&field).is_head_to_head() { games } else { games.next_multiple_of(2) };
        let runner = Runner::new(lineup, self.series.machines())?;
        let comparison = compare::run(&runner, &field, folder.as_mut(), games, test, self.series.quiet)?;
        if comparison.is_always_the_same() && comparison.first_faults.is_empty() {
            logging::warn!(
                "every pair was the same game again, so more games prove nothing; have the players use their seed, or vary the start with --opening 4"
            );
        }
        let report = Report { comparison: &comparison, field: &field };
        print(&if self.series.json { format!("{}\n", report.json()) } else { report.text() })?;
        if let Some(folder) = &folder {
            report::publish(folder, None)?;
            logging::info!("The games are in {}; open its index.html.", folder.path.display());
        }
        let missed = joined(self.pass.iter().filter(|mark| !mark.is_met_by(&comparison)), ", ");
        if !missed.is_empty() {
            logging::info!("The pass mark was not met: {missed}.");
            return Ok(ExitCode::from(BELOW_PASS_MARK));
        }
        Ok(ExitCode::SUCCESS)
    }
}

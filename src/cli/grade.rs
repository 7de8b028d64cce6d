//! `referee grade`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::args::{HostsArg, MatchArgs, SeriesArgs};
use super::exit::{BELOW_PASS_MARK, print, usage_error};
use super::game_args::GameChoice;
use crate::grading::{
    Again, GivenTerms, GradesFolder, Marking, Rubric, SecretSeed, Sheet, StatedTerms, usual_rubric,
};
use crate::intake::Roster;
use crate::process::os::shutdown;
use crate::referee::{Authors, Lineup, Span, secret_seed};
use crate::stats::Share;
use crate::text::{self, OsText, counted, joined};
use crate::tournament::entries;

const AFTER_HELP: &str = "\
Examples:
  referee grade filler --print-rubric > rubric.toml
  referee grade filler bots/* --rubric rubric.toml --roster class.csv --out grades
  referee grade filler bots/* --rubric rubric.toml --out grades --again team7
  referee grade filler . --rubric rubric.toml --pass 60% --out ../grades";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Grade {
    /// The folder for the grades. Only what has changed since the last run is played again
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A TOML file of checks and matches, with their points [default: what --print-rubric prints]
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Print the game's usual rubric, to edit
    #[arg(long, conflicts_with = "rubric")]
    print_rubric: bool,
    /// A class list: a CSV file with an `id` column, and any others
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Mark these submissions again, or everyone, although nothing seems to have changed
    #[arg(long, value_name = "ID", num_args = 0..)]
    again: Option<Vec<String>>,
    /// Exit with 3 unless every submission gets this share of the points, such as 60%
    #[arg(long, value_name = "SHARE")]
    pass: Option<Share>,
    #[command(flatten)]
    series: SeriesArgs,
    #[command(flatten)]
    shared: MatchArgs,
    #[command(flatten)]
    hosts: HostsArg,
}

impl Grade {
    pub fn run(self, game: GameChoice) -> Result<ExitCode> {
        let maps = self.series.maps();
        let map_names: Vec<String> = maps.iter().map(OsText::to_string).collect();
        let template = self.shared.spec(&game, Authors::Class)?;
        if self.print_rubric {
            let seed = Some(self.shared.seed.map_or_else(secret_seed, Ok)?);
            let terms = StatedTerms {
                seed,
                time: self.shared.time,
                seats: self.shared.seats,
                options: Some(&game.options),
            };
            print(&usual_rubric(&template, &map_names, &terms)?)?;
            return Ok(ExitCode::SUCCESS);
        }
        let out =
            self.out.as_deref().ok_or_else(|| usage_error("give a folder for the grades with --out DIR"))?;
        let players = entries(&game.words, Some(out));
        if players.is_empty() && matches!(self.again(), Again::These(_)) {
            return Err(usage_error(
                "name the submissions before --again, which takes the words after it as ids",
            ));
        }
        if players.is_empty() {
            return Err(usage_error(
                "name the submissions. For a folder of them, write FOLDER/*; for a class's download, use `referee import` first",
            ));
        }
        let roster = self.roster.as_deref().map(Roster::read).transpose()?;
        let machines = self.hosts.added_to(self.series.machines())?;
        let secret = SecretSeed::of(out)?;
        let given = GivenTerms {
            template: template.clone(),
            seats: self.shared.seats,
            secret,
            seed: self.shared.seed,
            time: self.shared.time,
            maps,
        };
        let mut lineup = Lineup::new(&given.template, Span::Series, Authors::Class, Some(out))?;
        let rubric = match &self.rubric {
            Some(path) => Rubric::parse(path, &text::read(path)?, given, &mut lineup)?,
            None if template.seats() == 1 && game.entry.usual_mean_score.is_none() => {
                return Err(usage_error(format!(
                    "{} does not say which scores are good. Put mean_score = [LOW, HIGH] in its game.toml, or write a rubric with --print-rubric",
                    game.entry.name()
                )));
            }
            None => Rubric::parse(
                Path::new("the usual rubric"),
                &usual_rubric(&template, &map_names, &StatedTerms::default())?,
                given,
                &mut lineup,
            )?,
        };
        shutdown::set_stop_message(
            "Stopped. Every finished item is kept. Run the same command again to resume.".to_owned(),
        );
        let folder = GradesFolder::open(out, secret)?;
        let mut marking = Marking::new(&rubric, &folder, players, &self.again(), &mut lineup)?;
        marking.play(lineup, machines, self.series.quiet)?;
        let sheet = Sheet::new(&marking, roster.as_ref())?;
        sheet.publish(&folder)?;
        print(&if self.series.json { sheet.json()? } else { sheet.text() })?;
        logging::info!(
            "The grades are in {0}/grades.csv, and each student's page is in {0}/feedback.",
            out.display()
        );
        if let others @ 1.. = marking.earlier_ids().len() {
            let fate = if roster.is_some() { "has no new marks for" } else { "leaves out" };
            logging::warn!(
                "the table {fate} {} from earlier runs. Name those submissions too. They play no games unless they have changed",
                counted(others, "submission")
            );
        }
        let pending = joined(sheet.rows.iter().filter(|row| row.score().is_none()).map(|row| row.id), ", ");
        ensure!(
            pending.is_empty(),
            "these have no mark yet, through no fault of their own: {pending}. Fix the cause, and run the same command again"
        );
        Ok(self.verdict(&sheet))
    }

    fn again(&self) -> Again {
        match self.again.as_deref() {
            None => Again::Nobody,
            Some([]) => Again::Everyone,
            Some(ids) => Again::These(ids.to_vec()),
        }
    }

    fn verdict(&self, sheet: &Sheet) -> ExitCode {
        let Some(pass) = self.pass else { return ExitCode::SUCCESS };
        let is_below = |score| !pass.is_reached_by(score, sheet.rubric.max_score());
        let below = sheet.rows.iter().filter(|row| row.score().is_some_and(is_below));
        let below = joined(below.map(|row| row.id), ", ");
        if below.is_empty() {
            return ExitCode::SUCCESS;
        }
        logging::info!("Below the pass mark of {pass}: {below}.");
        ExitCode::from(BELOW_PASS_MARK)
    }
}

//! `referee grade`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::args::{HostsArg, MatchArgs, SeriesArgs};
use super::exit::{BELOW_PASS_MARK, print, usage_error};
use super::game_args::GameChoice;
use crate::grading::{
    Again, DryRun, GivenTerms, Gradebook, GradesFolder, Marking, Rubric, SecretSeed, Sheet, StatedTerms,
    usual_rubric, write_unfinished_results,
};
use crate::intake::{PlayerSpec, Roster};
use crate::process::os::shutdown;
use crate::referee::{Authors, GameSpec, Lineup, Span, secret_seed};
use crate::stats::Share;
use crate::text::{self, OsText, counted, joined};
use crate::tournament::entries;

const AFTER_HELP: &str = "\
Examples:
  referee grade filler --print-rubric > rubric.toml
  referee grade filler bots/* --dry-run
  referee grade filler bots/* --gradebook canvas.csv --column Bot --out grades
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
    /// Canvas's gradebook export or Moodle's grading worksheet. It is the roster, and DIR/gradebook.csv has it filled in
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's assignment that gets the marks
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    column: Option<String>,
    /// A CSV file of id, points and reason. It is copied to DIR/adjustments.csv, which every later run reads
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// Build and start everyone, mark nobody, and say what this machine lacks
    #[arg(long, conflicts_with_all = ["print_rubric", "again"])]
    dry_run: bool,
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
        let template = self.shared.spec(&game, Authors::Class)?;
        if self.print_rubric {
            let seed = Some(self.shared.seed.map_or_else(secret_seed, Ok)?);
            let terms = StatedTerms {
                seed,
                time: self.shared.time,
                seats: self.shared.seats,
                options: Some(&game.options),
            };
            print(&usual_rubric(&template, &self.map_names(), &terms)?)?;
            return Ok(ExitCode::SUCCESS);
        }
        if self.out.is_none() && !self.dry_run {
            return Err(usage_error("give a folder for the grades with --out DIR"));
        }
        let players = self.players(&game)?;
        let gradebook = self
            .gradebook
            .as_deref()
            .map(|path| Gradebook::read(path, self.column.as_deref()))
            .transpose()?;
        let roster = self.roster(gradebook.as_ref())?;
        let machines = self.hosts.added_to(self.series.machines())?;
        let secret = SecretSeed::of(self.out.as_deref())?;
        let mut lineup = Lineup::new(&template, Span::Series, Authors::Class, self.out.as_deref())?;
        let rubric = self.rubric(template, secret, &mut lineup)?;
        ensure!(
            gradebook.is_none() || rubric.max_score() > 0.0,
            "the rubric has no points to scale to the gradebook's"
        );
        let Some(out) = self.out.as_deref().filter(|_| !self.dry_run) else {
            let first = rubric.items.iter().find(|item| item.has_games());
            let tried = DryRun::new(
                &players,
                first.map_or(&rubric.template, |item| &item.template),
                lineup,
                machines,
            )?;
            print(&if self.series.json {
                serde_json::to_string_pretty(&tried)? + "\n"
            } else {
                tried.text()
            })?;
            return Ok(if tried.is_machine_ready() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        };
        shutdown::set_stop_message(
            "Stopped. Every finished item is kept. Run the same command again to resume.".to_owned(),
        );
        let folder = GradesFolder::open(out, secret)?;
        let adjustments = folder.adjustments(self.adjustments.as_deref())?;
        if players.len() == 1 {
            write_unfinished_results(out)?;
        }
        let mut marking = Marking::new(&rubric, &folder, players, &self.again(), &mut lineup)?;
        // Make the sheet once before any game, to find mistakes in the roster and the adjustments.
        Sheet::new(&marking, roster.as_ref(), &adjustments)?;
        self.adjustments.iter().try_for_each(|file| folder.keep_adjustments(file))?;
        self.roster.iter().filter(|_| gradebook.is_some()).try_for_each(|file| folder.keep_roster(file))?;
        marking.play(lineup, machines, self.series.quiet)?;
        let sheet = Sheet::new(&marking, roster.as_ref(), &adjustments)?;
        sheet.publish(&folder)?;
        if let Some(gradebook) = &gradebook {
            folder.write_table("gradebook", &sheet.gradebook(gradebook)?)?;
        }
        self.report(&sheet, &marking, out)
    }

    fn players(&self, game: &GameChoice) -> Result<Vec<PlayerSpec>> {
        let players = entries(&game.words, self.out.as_deref());
        match self.again() {
            _ if !players.is_empty() => Ok(players),
            Again::These(_) => {
                Err(usage_error("name the submissions before --again, which takes the words after it as ids"))
            }
            _ => Err(usage_error(
                "name the submissions. For a folder of them, write FOLDER/*; for a class's download, use `referee import` first",
            )),
        }
    }

    /// Returns the class. With both a gradebook and `--roster`, the second adds its columns, such as `team`.
    fn roster(&self, gradebook: Option<&Gradebook>) -> Result<Option<Roster>> {
        let Some(mut roster) = gradebook.map(Gradebook::roster).transpose().context("--gradebook")? else {
            return self.roster.as_deref().map(Roster::read).transpose();
        };
        if let Some(path) = self.roster.clone().or_else(|| GradesFolder::kept_roster(self.out.as_deref()?)) {
            if self.roster.is_none() {
                logging::info!("Using the --roster of an earlier run, which is kept as {}.", path.display());
            }
            roster.add_columns_of(&Roster::read(&path)?).with_context(|| path.display().to_string())?;
        }
        Ok(Some(roster))
    }

    fn rubric(&self, template: GameSpec, secret: SecretSeed, lineup: &mut Lineup) -> Result<Rubric> {
        let (path, text) = match &self.rubric {
            Some(path) => (&**path, text::read(path)?),
            None if template.seats() == 1 && template.game.usual_mean_score.is_none() => {
                return Err(usage_error(format!(
                    "{} does not say which scores are good. Put mean_score = [LOW, HIGH] in its game.toml, or write a rubric with --print-rubric",
                    template.game.name()
                )));
            }
            None => (
                Path::new("the usual rubric"),
                usual_rubric(&template, &self.map_names(), &StatedTerms::default())?,
            ),
        };
        let MatchArgs { seats, seed, time, .. } = self.shared;
        Rubric::parse(
            path,
            &text,
            GivenTerms { template, seats, secret, seed, time, maps: self.series.maps() },
            lineup,
        )
    }

    fn map_names(&self) -> Vec<String> {
        self.series.maps().iter().map(OsText::to_string).collect()
    }

    fn report(&self, sheet: &Sheet, marking: &Marking, out: &Path) -> Result<ExitCode> {
        print(&if self.series.json { sheet.json()? } else { sheet.text() })?;
        logging::info!(
            "The grades are in {0}/grades.csv, and each student's page is in {0}/feedback.",
            out.display()
        );
        if self.gradebook.is_some() {
            logging::info!("Import {}/gradebook.csv into your course site.", out.display());
        } else if out.join("gradebook.csv").exists() {
            logging::warn!(
                "{}/gradebook.csv is from an earlier run; give --gradebook to bring it up to date",
                out.display()
            );
        }
        if let others @ 1.. = marking.earlier_ids().len() {
            let fate = if self.roster.is_some() || self.gradebook.is_some() {
                "has no new marks for"
            } else {
                "leaves out"
            };
            logging::warn!(
                "the table {fate} {} from earlier runs. Name those submissions too. They play no games unless they have changed",
                counted(others, "submission")
            );
        }
        let pending = joined(sheet.rows.iter().filter(|row| row.score().is_none()).map(|row| &row.id), ", ");
        ensure!(
            pending.is_empty(),
            "these have no mark yet, through no fault of their own: {pending}. Fix the cause, and run the same command again"
        );
        Ok(self.verdict(sheet))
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
        let below = joined(below.map(|row| &row.id), ", ");
        if below.is_empty() {
            return ExitCode::SUCCESS;
        }
        logging::info!("Below the pass mark of {pass}: {below}.");
        ExitCode::from(BELOW_PASS_MARK)
    }
}

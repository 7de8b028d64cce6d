//! `referee tournament` and `referee merge`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail, ensure};

use super::config;
use super::exit::{print, usage_error};
use super::game_args::GameChoice;
use super::tournament_args::{PublicArg, TournamentArgs};
use crate::games::registry::Registry;
use crate::process::os::shutdown;
use crate::referee::{Authors, Lineup, Span};
use crate::series::{self, Runner};
use crate::text::counted;
use crate::tournament::{self, LogPolicy, Logs, Request, TournamentFolder, report};

const RESUME: &str = "Every finished game is kept. Run the same command again to resume.";

pub fn run(mut args: TournamentArgs, mut game: Option<GameChoice>, games: Registry) -> Result<ExitCode> {
    if let Some(path) = args.config.clone() {
        game = Some(config::apply(&path, &mut args, game, games)?);
    }
    let game = game.ok_or_else(|| usage_error("name a game and its players, or give --config FILE"))?;
    let players = tournament::entries(&game.words, args.out.as_deref());
    let template = args.series.template(&args.shared, &game, Authors::Class)?;
    if players.len() < template.seats() {
        return Err(usage_error(format!(
            "this tournament needs at least {}, one for each seat, and has {}. A built-in player such as builtin:random can be one. For a folder of them, write FOLDER/*; for a class's download, use `referee import` first",
            counted(template.seats(), "player"),
            players.len()
        )));
    }
    let request = Request {
        seed: args.shared.seed,
        same_seeds: args.same_seeds,
        maps: args.series.maps(),
        system: args.system.unwrap_or_default(),
        rounds: args.rounds,
        stages: args.stages,
        anchors: args.anchor.clone(),
        may_update: args.update,
        is_dry_run: args.dry_run,
        ..Request::new(template, players)
    };
    if args.dry_run {
        let preview = tournament::preview(args.out.as_deref(), request)?;
        print(&if args.series.json {
            format!("{}\n", serde_json::to_string(&preview)?)
        } else {
            preview.text()
        })?;
    } else {
        play(&args, request)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn play(args: &TournamentArgs, request: Request) -> Result<()> {
    let out = args.out.as_ref().ok_or_else(|| usage_error("give a folder for the results with --out DIR"))?;
    if args.shard.is_some() && args.hosts.hosts.is_some() {
        return Err(usage_error("--hosts makes its own shards, so it cannot go with --shard"));
    }
    if args.shard.is_some() && args.shared.seed.is_none() && args.after.is_none() {
        return Err(usage_error(
            "every shard must have the same seed; give --seed N, with a long random number that players cannot guess",
        ));
    }
    let machines = args.hosts.added_to(args.series.machines())?;
    let public = args.public.copy(out)?;
    shutdown::set_stop_message(format!("Stopped. {RESUME}"));
    let mut lineup = Lineup::new(&request.template, Span::Series, Authors::Class, Some(out))?;
    let (mut folder, field) =
        TournamentFolder::for_request(out, request, args.after.as_deref(), &mut lineup)?;
    folder.absorb(args.after.as_slice())?;
    if folder.state.played() > 0 {
        logging::info!(
            "Resuming {} after {} of {} games.",
            out.display(),
            folder.state.played(),
            folder.game_count()
        );
    }
    let runner = Runner::new(lineup, machines)?;
    let keeping = LogPolicy::new(args.logs, args.max_logs, folder.game_count());
    if !args.series.quiet && folder.state.open_stage().is_some() {
        logging::info!("{}", keeping.describe());
    }
    let mut finish = || {
        folder.play(&runner, &field, args.shard, keeping, args.series.quiet)?;
        if args.logs == Some(Logs::All) {
            folder.recover_logs(&runner, &field, args.series.quiet)?;
        }
        publish(&folder, public.as_ref(), args.series.json)
    };
    finish().map_err(|error| anyhow!("{error:#}\n{RESUME}"))?;
    ensure!(
        folder.pending().is_empty(),
        "the tournament is not finished, since this machine could not play the games of {}. Nothing is recorded \
         against them. Fix the cause, and run the same command again",
        folder.pending().join(", ")
    );
    Ok(())
}

fn publish(folder: &TournamentFolder, public: Option<&report::PublicCopy>, json: bool) -> Result<()> {
    let standings = report::publish(folder, public)?;
    let text = if json { standings.json()? + "\n" } else { standings.text() };
    print(&text)?;
    logging::info!("The results are in {}; open its index.html.", folder.path.display());
    if let Some(public) = public {
        logging::info!("The copy to publish is in {}.", public.folder.display());
    }
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee merge part1 part2 part3 --out results")]
pub struct Merge {
    /// The shards' folders
    #[arg(required = true, value_name = "DIR")]
    parts: Vec<PathBuf>,
    /// The folder for the whole. It may already hold some of it
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Print the standings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    public: PublicArg,
}

impl Merge {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        let public = self.public.copy(&self.out)?;
        let folder = tournament::merge(&self.parts, &self.out, games)?;
        publish(&folder, public.as_ref(), self.json)?;
        if let Some(missing) = folder.describe_missing() {
            bail!("the tournament is incomplete: {missing}");
        }
        if let Some(stage) = folder.state.open_stage() {
            logging::info!(
                "Stage {} is next: play its shards with --after {}",
                stage.number,
                self.out.display()
            );
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct ShippedShard {
    bundle: PathBuf,
    games: PathBuf,
    results: PathBuf,
}

impl ShippedShard {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        series::play_shipped(&self.bundle, &self.games, &self.results, games)?;
        Ok(ExitCode::SUCCESS)
    }
}

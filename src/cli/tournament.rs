//! `referee tournament` and `referee merge`.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};

use super::args::{GameChoice, MatchArgs, SeriesArgs};
use super::{config, usage_error};
use crate::player::shutdown;
use crate::tournament::{self, Draft, Folder, KeepLogs, Pace, Shard, System, hosts, report};

const RESUME: &str = "Every finished game is kept. Run the same command again to resume.";
const AFTER_HELP: &str = "\
Examples:
  referee tournament filler bots/* --out results --map map00 --map map01 --rounds 4 --sandbox
  referee tournament reversi bots/* --out cup --system knockout --rounds 5
  referee tournament --config cup.toml
  referee tournament filler bots/* --seed 7 --shard 1/8 --out part1";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Tournament {
    /// The folder for the results. If it holds this tournament, that is resumed
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// A TOML file with any of these options, the game and the players
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Who meets whom [default: round-robin]
    #[arg(long)]
    pub system: Option<System>,
    /// Pairs of games for each pairing, taking the maps in turn [default: one for each map]
    #[arg(long, value_name = "N")]
    pub rounds: Option<u64>,
    /// For Swiss: how often players are paired [default: enough for one winner]
    #[arg(long, value_name = "N")]
    pub stages: Option<u32>,
    /// Which games' logs to keep [default: all for up to 200 games, otherwise faults]
    #[arg(long, value_name = "WHICH")]
    pub logs: Option<KeepLogs>,
    #[command(flatten)]
    pub series: SeriesArgs,
    #[command(flatten)]
    pub shared: MatchArgs,
    /// Play only part I of N, for `referee merge` to join
    #[arg(long, value_name = "I/N", help_heading = "Many machines")]
    pub shard: Option<Shard>,
    /// Go on from the merged earlier stages of a Swiss or knockout tournament
    #[arg(long, value_name = "DIR", help_heading = "Many machines")]
    pub after: Option<PathBuf>,
    /// Play on the ssh hosts listed in this file, through GNU parallel
    #[arg(long, value_name = "FILE", help_heading = "Many machines")]
    pub hosts: Option<PathBuf>,
}

impl Tournament {
    pub fn run(mut self, mut game: Option<GameChoice>) -> Result<ExitCode> {
        if let Some(path) = self.config.clone() {
            game = Some(config::apply(&path, &mut self, game)?);
        }
        let game = game.ok_or_else(|| usage_error("name a game and its players, or give --config FILE"))?;
        let out =
            self.out.as_ref().ok_or_else(|| usage_error("give a folder for the results with --out DIR"))?;
        if game.words.len() < 2 {
            return Err(usage_error("a tournament needs at least two players"));
        }
        if self.shard.is_some() && self.hosts.is_some() {
            return Err(usage_error("--hosts makes its own shards, so it cannot go with --shard"));
        }
        if self.shard.is_some() && self.shared.seed.is_none() && self.after.is_none() {
            return Err(usage_error("every shard must have the same seed; give --seed N"));
        }
        let host_list = self.hosts.as_deref().map(hosts::read_list).transpose()?;
        if self.shared.sandbox.is_none() {
            tracing::info!("Players run with all your rights. For other people's code, add --sandbox.");
        }
        let draft = Draft {
            rules: game.rules,
            options: game.options,
            maps: self.series.maps(),
            seed: self.shared.seed,
            system: self.system.unwrap_or_default(),
            rounds: self.rounds,
            stages: self.stages,
            terms: self.shared.terms()?,
            players: game.words,
        };
        shutdown::set_last_words(format!("Stopped. {RESUME}"));
        let (mut folder, mut series) = Folder::for_draft(out, draft, self.after.as_deref())?;
        folder.absorb(self.after.as_slice())?;
        if folder.state.played() > 0 {
            tracing::info!("Resuming {} after {} games.", out.display(), folder.state.played());
        }
        let (keep, pace) = (self.logs.unwrap_or(folder.usual_logs()), self.series.pace());
        let played = match &host_list {
            Some(host_list) => hosts::play(&mut folder, &series, host_list, keep, pace),
            None => folder.play(&mut series, self.shard, keep, pace),
        };
        played.and_then(|()| publish(&folder, self.series.json)).map_err(
            |error| match super::is_closed_pipe(&error) {
                true => error,
                false => anyhow!("{error:#}\n{RESUME}"),
            },
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

fn publish(folder: &Folder, json: bool) -> Result<()> {
    let standings = report::publish(folder)?;
    let text = if json { standings.json()? + "\n" } else { standings.text() };
    io::stdout().write_all(text.as_bytes())?;
    tracing::info!("The results are in {}; open its index.html.", folder.path.display());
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
}

impl Merge {
    pub fn run(self) -> Result<ExitCode> {
        let folder = tournament::merge(&self.parts, &self.out)?;
        publish(&folder, self.json)?;
        if let Some(missing) = folder.describe_missing() {
            bail!("the tournament is incomplete: {missing}");
        }
        if let Some(stage) = folder.state.open_stage() {
            tracing::info!(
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
    shard: Shard,
    #[arg(long)]
    logs: KeepLogs,
    #[arg(long)]
    jobs: Option<NonZero<usize>>,
    #[arg(long)]
    no_pin: bool,
}

impl ShippedShard {
    pub fn run(self) -> Result<ExitCode> {
        hosts::play_shipped(
            &self.bundle,
            self.shard,
            self.logs,
            Pace { jobs: self.jobs, no_pin: self.no_pin, quiet: true },
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

//! The options of `referee tournament`, which its TOML file can also give.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bytesize::ByteSize;

use super::args::{HostsArg, MatchArgs, PublicNamesArg, SeriesArgs, one_of};
use crate::stats::Anchor;
use crate::tournament::report::{PublicCopy, check_public_folder};
use crate::tournament::{Logs, Shard, System};

const SYSTEMS: &[(&str, &str)] = &[
    ("round-robin", "Everyone meets everyone"),
    ("gauntlet", "The first player meets each of the others"),
    ("swiss", "In each stage, players meet others with a like score. For two seats only"),
    (
        "knockout",
        "The loser of each pairing is out; players are seeded in the order given. For two seats only",
    ),
];
const LOGS: &[(&str, &str)] = &[
    ("all", "Of every game"),
    ("sample", "One game of each pairing, and some of each player's losses and faults"),
    ("faults", "Only of games in which a player was at fault"),
    ("none", "Of no game"),
];
const AFTER_HELP: &str = "\
Examples:
  referee tournament filler bots/* --out results --map map00 --map map01 --rounds 4
  referee tournament reversi bots/* --out cup --system knockout --rounds 5
  referee tournament filler bots/* --out results --update --public site
  referee tournament lightcycles bots/* --seats 4 --out results
  referee tournament --config cup.toml
  referee tournament filler bots/* --seed \"$SECRET_SEED\" --shard 1/8 --out part1";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct TournamentArgs {
    /// The folder for the results. If it holds this tournament, that is resumed
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// A TOML file with any of these options, the game and the players
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Who meets whom [default: round-robin]
    #[arg(long, value_parser = one_of::<System>(SYSTEMS))]
    pub system: Option<System>,
    /// Pairs of games for each pairing, taking the maps in turn; in a solo game, games for each player [default: one for each map; 20 in a solo game]
    #[arg(long, value_name = "N")]
    pub rounds: Option<u64>,
    /// `compare` has `--games`, so people try it here too
    #[arg(long, hide = true, value_name = "N", value_parser = point_to_rounds)]
    games: Option<u64>,
    /// For Swiss: how often players are paired [default: enough for one winner]
    #[arg(long, value_name = "N")]
    pub stages: Option<u32>,
    /// Which games' logs to keep [default: all for up to 200 games, otherwise sample]. A later `all` plays the others again
    #[arg(long, value_name = "WHICH", value_parser = one_of::<Logs>(LOGS))]
    pub logs: Option<Logs>,
    /// Room for the logs of a sample [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    pub max_logs: Option<ByteSize>,
    /// Take changed, new and withdrawn players and other --rounds, and keep the games that still count
    #[arg(long, conflicts_with = "after")]
    pub update: bool,
    /// List the entries and count the games, but build and play nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Have every pairing play the same seeds
    #[arg(long)]
    pub same_seeds: bool,
    /// Fix a player's Elo, so that tournaments share a scale. Repeat it for several
    #[arg(long, value_name = "ID=ELO")]
    pub anchor: Vec<Anchor>,
    #[command(flatten)]
    pub public: PublicArg,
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
    #[command(flatten)]
    pub hosts: HostsArg,
}

#[derive(clap::Args)]
pub struct PublicArg {
    /// Also write the pages without build errors, stderr or paths, into DIR [default: OUT/public]
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    pub public: Option<Option<PathBuf>>,
    #[command(flatten)]
    names: PublicNamesArg,
}

impl PublicArg {
    pub fn copy(&self, out: &Path) -> Result<Option<PublicCopy>> {
        let Some(named) = &self.public else { return Ok(None) };
        let folder = named.clone().unwrap_or(out.join("public"));
        ensure!(folder != out, "--public needs a folder of its own, apart from --out");
        check_public_folder(&folder)?;
        Ok(Some(PublicCopy { folder, shows_ids: self.names.shows_ids().unwrap_or(false) }))
    }
}

fn point_to_rounds(_games: &str) -> Result<u64, &'static str> {
    Err("a tournament has no --games. Give --rounds N for more games")
}

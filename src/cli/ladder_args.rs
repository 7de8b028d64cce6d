//! The command line of `referee ladder`.

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZero;
use std::path::PathBuf;

use axum::http::Uri;
use bytesize::ByteSize;
use clap::{Args, Subcommand};

use super::args::{HostsArg, MatchArgs, PublicNamesArg, SandboxMode};
use crate::stats::Anchor;
use crate::text::OsText;

const AFTER_HELP: &str = "\
Examples:
  referee ladder init league filler --map map01 --time 1
  referee ladder add league mybot
  referee ladder run league
  referee ladder invite league class.csv > links.csv
  referee ladder serve league
  referee ladder set league --map map02";

const SET_HELP: &str = "\
What you do not name stays as it is. It also takes the game's own options.

Examples:
  referee ladder set league --map map02 --time 2
  referee ladder set league ./mygame              new rules, from the game's folder
  referee ladder set league --page notes.md       no new season";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct LadderArgs {
    #[command(subcommand)]
    pub task: LadderTask,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum LadderTask {
    /// Make a new ladder for one game
    Init(Box<Init>),
    /// Change the map, the clock, the packages or the rules, which starts a new season
    #[command(after_help = SET_HELP)]
    Set(Box<Set>),
    /// Build, check and enter players, or new versions of them
    Add {
        #[command(flatten)]
        at: FolderArg,
        /// Files, folders, archives, git:REV or builtin:NAME
        #[arg(value_name = "PLAYER", required = true)]
        players: Vec<OsText>,
        /// The entry that they are versions of [default: each one's file name]
        #[arg(long)]
        id: Option<String>,
        #[command(flatten)]
        sandbox: SandboxChoice,
    },
    /// Play the games that teach most, until the ratings have settled
    Run {
        #[command(flatten)]
        at: FolderArg,
        /// Play exactly this many
        #[arg(long, value_name = "N")]
        games: Option<u64>,
        #[command(flatten)]
        machines: MachineArgs,
        /// Show no progress
        #[arg(long, short)]
        quiet: bool,
        #[command(flatten)]
        sandbox: SandboxChoice,
    },
    /// Print the standings
    Show {
        #[command(flatten)]
        at: FolderArg,
        /// The final standings of a past season [default: the present one]
        #[arg(long, value_name = "N")]
        season: Option<u32>,
    },
    /// Make personal links for the site, or revoke them
    Invite(Invite),
    /// Serve the class's site, and play in the background
    Serve(Serve),
    /// Take entries out of play. Adding to one brings it back
    Retire {
        #[command(flatten)]
        at: FolderArg,
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
    },
    /// Change an id. Its links, versions and rating stay
    Rename {
        #[command(flatten)]
        at: FolderArg,
        old: String,
        new: String,
    },
    /// Remove a student's files, logs, links and name for good. The others' ratings stay
    Erase {
        #[command(flatten)]
        at: FolderArg,
        id: String,
        /// Do not ask for confirmation
        #[arg(long)]
        yes: bool,
    },
    /// Write each entry's current version as a folder, for `tournament` or `grade`
    Export(CopyArgs),
    /// Copy the whole ladder, even while it runs
    Backup(CopyArgs),
}

#[derive(Args)]
pub struct FolderArg {
    /// The ladder's folder
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Args)]
pub struct CopyArgs {
    #[command(flatten)]
    pub at: FolderArg,
    /// A new folder to write
    #[arg(long, short, value_name = "DIR")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Init {
    #[command(flatten)]
    pub at: FolderArg,
    #[command(flatten)]
    pub settings: SettingsArgs,
}

#[derive(Args)]
pub struct Set {
    #[command(flatten)]
    pub at: FolderArg,
    #[command(flatten)]
    pub settings: SettingsArgs,
    /// Take an option back, such as map, requirements, page or one of the game's own
    #[arg(long, value_name = "OPTION")]
    pub unset: Vec<String>,
}

#[derive(Args)]
pub struct SettingsArgs {
    /// A map, from `referee list` or a file; repeat it, or use commas, for several
    #[arg(long, alias = "maps")]
    pub map: Vec<OsText>,
    /// Fix a built-in player's Elo. Repeat it for several [default: the game's usual opponent at 1000]
    #[arg(long, value_name = "ID=ELO")]
    pub anchor: Vec<Anchor>,
    /// Room for logs. The entry that uses most loses its oldest first [default: 1GiB]
    #[arg(long, value_name = "SIZE")]
    pub max_logs: Option<ByteSize>,
    /// Room for each entry's build and its own packages [default: 2GiB]
    #[arg(long, value_name = "SIZE")]
    pub max_build: Option<ByteSize>,
    /// A page of your own for the site, in Markdown. Anyone can read it
    #[arg(long, value_name = "FILE")]
    pub page: Option<PathBuf>,
    /// Do not let students download the rules program of a game of your own
    #[arg(long)]
    pub private_rules: bool,
    #[command(flatten)]
    pub names: PublicNamesArg,
    #[command(flatten)]
    pub shared: MatchArgs,
}

#[derive(Args)]
pub struct MachineArgs {
    /// Games to play at once [default: the cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Do not keep each game on one core; for players that use threads
    #[arg(long)]
    pub no_pin: bool,
    #[command(flatten)]
    pub hosts: HostsArg,
}

#[derive(Args)]
pub struct Invite {
    #[command(flatten)]
    pub at: FolderArg,
    /// A class list: a CSV file with an `id` column, and perhaps a `team` column. Each gets a new link, and earlier ones go on working
    #[arg(value_name = "ROSTER.csv", required_unless_present_any = ["id", "teacher", "revoke", "revoke_teacher"])]
    pub roster: Option<PathBuf>,
    /// Make a link for this one student
    #[arg(long, conflicts_with = "roster")]
    pub id: Option<String>,
    /// Print a new link for the teacher
    #[arg(long, conflicts_with_all = ["roster", "id"])]
    pub teacher: bool,
    /// End all of this student's links
    #[arg(long, value_name = "ID")]
    pub revoke: Vec<String>,
    /// End all of the teacher's links
    #[arg(long)]
    pub revoke_teacher: bool,
    #[command(flatten)]
    pub url: UrlArg,
}

#[derive(Args)]
pub struct UrlArg {
    /// The site's address as students reach it, such as `https://ladder.example.edu`. It is remembered
    #[arg(long, value_parser = parse_url)]
    pub url: Option<String>,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub at: FolderArg,
    /// The port to serve on; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    pub port: u16,
    /// The address to serve on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    pub bind: IpAddr,
    #[command(flatten)]
    pub url: UrlArg,
    /// The largest file that a student may upload
    #[arg(long, value_name = "SIZE", default_value = "16MiB")]
    pub max_upload: ByteSize,
    /// Room for all of one student's versions, packed
    #[arg(long, value_name = "SIZE", default_value = "200MiB")]
    pub max_storage: ByteSize,
    /// For each student
    #[arg(long, value_name = "N", default_value_t = 30)]
    pub uploads_per_hour: usize,
    #[command(flatten)]
    pub machines: MachineArgs,
    #[command(flatten)]
    pub sandbox: SandboxChoice,
}

#[derive(Args, Clone, Copy)]
pub struct SandboxChoice {
    /// How to confine the players, for this command only [default: as the ladder was made; `serve` always confines them]
    #[arg(long = "sandbox", value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "required")]
    pub mode: Option<SandboxMode>,
}

/// Parses a site's address, and returns it in the form of a browser's Origin header.
fn parse_url(text: &str) -> Result<String, String> {
    let url =
        text.to_lowercase().parse::<Uri>().ok().filter(|url| url.path() == "/" && url.query().is_none());
    match url.as_ref().and_then(|url| url.scheme_str().zip(url.authority())) {
        Some((scheme @ ("http" | "https"), host)) => {
            let usual_port = if scheme == "http" { ":80" } else { ":443" };
            Ok(format!("{scheme}://{}", host.as_str().trim_end_matches(usual_port)))
        }
        _ => Err("write it as https://ladder.example.edu, with no path".to_owned()),
    }
}

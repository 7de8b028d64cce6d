//! `referee new`, `referee check` and `referee list`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::args::{GameChoice, MatchArgs, game_parser};
use super::usage_error;
use crate::bots;
use crate::games::notation::joined;
use crate::games::{GAMES, Rules, Seed};
use crate::text::shell_command;
use crate::workshop::check::{self, Subject};
use crate::workshop::starters::{self, Starter};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee new reversi --lang python mybot")]
pub struct New {
    #[arg(value_parser = game_parser())]
    game: &'static Rules,
    /// The folder to put it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// python, c, rust or javascript; for Battleship also java or sh
    #[arg(long, short, default_value = "python")]
    lang: String,
}

impl New {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.info.name;
        let source = Starter::find(game, &self.lang).map_err(usage_error)?.write(&self.folder)?;
        // The `./` keeps a folder called `human` from meaning a person.
        let folder = PathBuf::from(".").join(self.folder.strip_prefix(".").unwrap_or(&self.folder));
        let play = shell_command(["referee", "play", game, "--p1", &folder.to_string_lossy()]);
        writeln!(
            io::stdout(),
            "Wrote {}. Look for IMPROVE ME in it. To watch it play:\n  {play} | visualizer",
            source.display()
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee check battleship ./mybot\n  referee check filler ./mine --dialect 01edu --json"
)]
pub struct Check {
    /// The map for the ordinary games
    #[arg(long)]
    map: Option<String>,
    /// Print the checklist as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: MatchArgs,
}

impl Check {
    pub fn run(self, game: GameChoice) -> Result<ExitCode> {
        let list = check::run(&Subject {
            rules: game.rules,
            options: game.options,
            map: self.map,
            player: game.words.first().ok_or_else(|| usage_error("name the player to check"))?,
            conditions: self.shared.terms()?.conditions()?,
            // Fixed, so that a grader gets the same list twice.
            seed: self.shared.seed.unwrap_or(Seed::from(1_u64)),
        })?;
        io::stdout()
            .write_all(if self.json { format!("{}\n", list.json()) } else { list.text() }.as_bytes())?;
        Ok(if list.failures() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

#[derive(clap::Args)]
pub struct List {
    /// Only this game
    #[arg(value_parser = game_parser())]
    game: Option<&'static Rules>,
}

impl List {
    pub fn run(self) -> Result<ExitCode> {
        let mut text = String::new();
        for info in self.game.map_or(GAMES, std::slice::from_ref).iter().map(|rules| rules.info) {
            writeln!(text, "{}: {}", info.name, info.about)?;
            for (name, about) in bots::players(info.name) {
                writeln!(text, "  {:<23} {about}", format!("builtin:{name}"))?;
            }
            for (name, about) in info.maps {
                writeln!(text, "  {:<23} {about}", format!("--map {name}"))?;
            }
            writeln!(text, "  {:<23} {}\n", "starters", joined(starters::languages(info.name), ", "))?;
        }
        writeln!(
            io::stdout(),
            "{text}A champion takes an effort from 1 to 1000, as in builtin:champion:50. The default is 10."
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

//! `referee check` and `referee list`.

use std::fmt::Write as _;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::args::MatchArgs;
use super::exit::{print, usage_error};
use super::game_args::{GAME, GameChoice};
use crate::bots;
use crate::games::Seed;
use crate::games::registry::{GameEntry, Registry};
use crate::intake::{AdmissionError, PlayerSpec};
use crate::outside::check_rules;
use crate::referee::{Authors, FileCache, FirstPosition, GameSpec, Lineup, Span, Unavailable};
use crate::series::{Machines, Runner};
use crate::text::{OsText, counted, joined};
use crate::workshop::check::{Examination, examine};

const GAMES_FOR_RULES: u64 = 100;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee check battleship ./mybot\n  referee check filler ./mine --dialect 01edu --json\n  referee check ./connect4"
)]
pub struct Check {
    /// The map for the ordinary games
    #[arg(long)]
    map: Option<OsText>,
    /// Play this many more ordinary games, on other seeds and maps, to hunt for rare faults. Rules get this many, or 100
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true, value_parser = clap::value_parser!(u64).range(..=100_000))]
    games: u64,
    /// Set the games up as a tournament or a ladder does, so that they differ from seed to seed
    #[arg(long)]
    series: bool,
    /// Print the checklist as JSON
    #[arg(long)]
    json: bool,
    /// Show no progress, and list only the checks that failed
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    shared: MatchArgs,
}

impl Check {
    pub fn run(self, game: GameChoice) -> Result<ExitCode> {
        // The default seed is fixed, so that a grader gets the same report each time.
        let seed = self.shared.seed.unwrap_or(Seed::from(1_u64));
        let player = game.words.first().map(PlayerSpec::parse);
        let authors = Authors::of(&player);
        let template = GameSpec {
            seed,
            map: self.map.clone(),
            in_series: self.series,
            ..self.shared.spec(&game, authors)?
        };
        let player = match player {
            Some(player) => player,
            None if game.entry.folder().is_some() => return self.check_rules(&template),
            None => return Err(usage_error("name the player to check")),
        };
        let mut lineup = Lineup::new(&template, Span::Series, authors, None)?;
        let mut examination = Examination::new(&mut lineup, &template, &player, self.games)?;
        match lineup.admit(&player, &template) {
            Ok(ready) if ready.program.is_some() => {}
            Ok(_) => examination.fail_to_start(format!("`{}` is not a program", player.typed)),
            Err(AdmissionError::Machine(problem)) => examination.fail_for_the_machine(problem),
            Err(error) => examination.fail_to_start(error.to_string()),
        }
        // Do not pin games to cores. A player may use threads, and these few games would gain little from pinning.
        let runner = Runner::new(lineup, Machines { no_pin: true, ..Machines::default() })?;
        if let Err(error) = examine(&runner, &mut examination, self.quiet) {
            examination.fail_for_the_machine(error.downcast::<Unavailable>()?.problem);
        }
        let report = examination.report;
        print(&if self.json { format!("{}\n", report.json()) } else { report.text(self.quiet) })?;
        Ok(if report.failures() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn check_rules(&self, template: &GameSpec) -> Result<ExitCode> {
        let games = if self.games == 0 { GAMES_FOR_RULES } else { self.games };
        let options = FirstPosition::of(template, &FileCache::default())?.settings;
        let moves = check_rules(&*template.game.rules, &options, template.seed, games)?;
        print(&if self.json {
            format!(
                "{}\n",
                json!({"game": template.game.name(), "passed": true, "games": games, "moves": moves})
            )
        } else {
            format!(
                "The rules of {} pass {} of random play, with {}.\nThe games end, repeat for a seed, accept their own legal moves, and are unchanged by a refusal.\n",
                template.game.name(),
                counted(games, "game"),
                counted(moves, "move")
            )
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The width to which a game's rules are wrapped.
const LINE_WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct List {
    /// Only this game, with its rules
    #[arg(id = GAME)]
    game: Option<String>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        let is_listed = |game: &&GameEntry| self.game.as_ref().is_none_or(|name| name == game.name());
        let games: Vec<&GameEntry> = games.all().iter().map(AsRef::as_ref).filter(is_listed).collect();
        if self.json {
            print(&format!("{}\n", Value::from_iter(games.into_iter().map(game_as_json))))?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut text = String::new();
        for game in &games {
            let info = game.info();
            writeln!(text, "{}: {}", info.name, info.about)?;
            if info.seats != [2] {
                writeln!(text, "  {:<23} {}", "--seats", joined(&info.seats, ", "))?;
            }
            for (name, about) in bots::players(game) {
                writeln!(text, "  {:<23} {about}", format!("builtin:{name}"))?;
            }
            for (name, about) in &info.maps {
                writeln!(text, "  {:<23} {about}", format!("--map {name}"))?;
            }
            writeln!(
                text,
                "  {:<23} {}\n",
                "starters",
                joined(game.starters.iter().map(|starter| &*starter.language), ", ")
            )?;
            if self.game.is_some() && !info.how_to_play.trim().is_empty() {
                writeln!(text, "{}\n", textwrap::fill(info.how_to_play.trim(), LINE_WIDTH))?;
            }
        }
        if games.iter().any(|game| game.folder().is_none()) {
            text +=
                "A champion takes an effort from 1 to 1000, as in builtin:champion:50. The default is 10.\n";
        }
        print(&text)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn game_as_json(game: &GameEntry) -> Value {
    let info = game.info();
    let described = |(name, about): (&str, &str)| json!({"name": name, "about": about});
    json!({
        "name": info.name,
        "about": info.about,
        "seats": info.seats,
        "builtins": Value::from_iter(bots::players(game).map(described)),
        "maps": Value::from_iter(info.maps.iter().map(|(name, about)| described((name, about)))),
        "options": Value::from_iter(info.options.iter().map(|option| described((&option.name, &option.help)))),
        "starters": Value::from_iter(game.starters.iter().map(|starter| &*starter.language)),
    })
}

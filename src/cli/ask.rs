//! `referee ask`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use super::args::MatchArgs;
use super::ask_suite::run_suite;
use super::exit::{print, usage_error};
use crate::games::registry::Registry;
use crate::games::wire::cannot_resume;
use crate::intake::PlayerSpec;
use crate::log::{Event, Opening};
use crate::outside;
use crate::referee::{Authors, GameSpec, Lineup, Span};
use crate::text::{OsText, counted, indented, printable};
use crate::visualizer::describe_failure;
use crate::workshop::OneTurn;

#[derive(clap::Args)]
#[command(
    after_help = "It exits with 1 if the player is at fault. With --suite, it exits with 3 unless every position passes.

Examples:
  referee ask mybot game.jsonl --move 24
  referee ask mybot --suite mistakes.json"
)]
pub struct Ask {
    /// The player to ask, which takes whichever seat is to move
    player: OsText,
    /// The log. It may be an original Filler referee's output
    #[arg(required_unless_present = "suite")]
    log: Option<OsText>,
    /// Ask in the position after this many moves, as the visualizer counts them
    #[arg(long = "move", id = "move", value_name = "N", required_unless_present = "suite")]
    moves: Option<u32>,
    /// Ask in each position that `referee review --save` kept, and count the good replies
    #[arg(long, value_name = "FILE", conflicts_with_all = ["log", "move", "game"])]
    suite: Option<PathBuf>,
    /// The folder of the game, if its rules are a program of their own. They then judge the reply
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: MatchArgs,
}

impl Ask {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        match (&self.suite, &self.log, self.moves) {
            (Some(suite), ..) => {
                run_suite(suite, &PlayerSpec::parse(self.player), &self.shared, self.json, games)
            }
            (None, Some(log), Some(moves)) => self.ask_in_log(log, moves, games),
            _ => Err(usage_error("give a log and --move, or --suite")),
        }
    }

    fn ask_in_log(&self, log: &OsText, moves: u32, games: &Registry) -> Result<ExitCode> {
        ensure!(!log.is_dir(), "{log} is a folder; name the player first, and then the log");
        let mut games = games.clone();
        self.game.iter().try_for_each(|folder| outside::load_named(folder, &mut games))?;
        let games = &games;
        let Opening { mut start, position, to_move: seat, next, .. } = Opening::read(log, moves, games)?;
        let mut spec = GameSpec::recorded(&start, log, games)?;
        let wire = position.info().wire.as_ref();
        ensure!(moves == 0 || wire.is_none_or(|wire| wire.resumes), "{}", cannot_resume(&start.game));
        // A log can judge a reply only by a list of all the legal ones. Otherwise the rules must be run.
        let needs_rules =
            wire.is_some() || position.stated_position().is_some_and(|it| !it.lists_all_moves());
        let has_rules = start.game_among(games).is_ok_and(|game| game.folder().is_some());
        let (stated, is_judged) = (position.stated_position(), has_rules || !needs_rules);
        if !start.has_seed() {
            spec = GameSpec::new(&spec.game, spec.seed)
                .with_seats(Some(position.seats()))
                .map_err(anyhow::Error::msg)?;
        }
        let asked = PlayerSpec::parse(self.player.clone());
        let authors = Authors::of([&asked]);
        let mut spec = self.shared.applied_to(spec, authors)?;
        spec.players = OneTurn::players(&asked, seat, position.seats());
        let mut lineup = Lineup::new(&spec, Span::OneGame, authors, Some(log))?;
        lineup.admit(&PlayerSpec::person(), &spec)?;
        let player = lineup.admit(&spec.players[seat], &spec)?;
        ensure!(player.program.is_some(), "`{}` is not a program", self.player);
        start
            .players
            .iter_mut()
            .skip(seat.index())
            .take(1)
            .for_each(|asked| asked.name.clone_from(&player.name));
        let match_options = OneTurn::match_options();
        let started = match needs_rules && has_rules {
            true => lineup.start(&GameSpec { from: Some((log.clone(), moves)), ..spec }, match_options)?,
            false => lineup.start_at(&spec, position, start.position.as_ref(), match_options)?,
        };
        let OneTurn { event: answer, stderr } = OneTurn::play(started, seat, !is_judged && moves > 0)?;
        let is_fault = matches!(answer, Event::Fault(_));
        let is_listed =
            || stated.zip(answer.reply()).is_some_and(|(position, reply)| position.lists(seat, reply));
        let is_legal = match answer {
            Event::Move(_) => (is_judged || is_listed()).then_some(true),
            _ => Some(false),
        };
        let recorded = next.as_ref().and_then(Event::reply);
        let mut fields = json!(answer);
        if self.json {
            fields["legal_reply"] = fields["legal"].take();
            let added =
                [("move", json!(moves)), ("reply", json!(answer.reply())), ("legal", json!(is_legal))];
            for (name, value) in
                added.into_iter().chain([("stderr", json!(stderr)), ("recorded", json!(recorded))])
            {
                fields[name] = value;
            }
            print(&format!("{fields}\n"))?;
        } else {
            let mut text = match &answer {
                Event::Fault(failed) | Event::Retire(failed) => {
                    describe_failure(&start, failed, is_fault).join("\n") + "\n"
                }
                _ if is_legal.is_some() => {
                    indented(answer.reply().unwrap_or_default(), "")
                        + &format!("That is legal for player {seat}.\n")
                }
                _ => {
                    indented(answer.reply().unwrap_or_default(), "")
                        + "The log cannot tell whether that is legal. To have the rules judge it, give their folder as --game.\n"
                }
            };
            text += &format!("It took {} ms, with its start-up.\n", fields["time_ms"]);
            if let Some(drawings) = fields["drawings"].as_array() {
                text += &format!("It made {}, which --json lists.\n", counted(drawings.len(), "drawing"));
            }
            text.extend(recorded.map(|reply| format!("The log has: {}\n", printable(reply))));
            print(&(text + &indented(&stderr, "  | ")))?;
        }
        Ok(if is_fault { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

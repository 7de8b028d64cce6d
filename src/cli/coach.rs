//! `referee review` and `referee ask`.

use std::io::{self, Cursor, Read, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::args::{MatchArgs, painter};
use super::exit::print;
use super::logs::{open, seat_parser};
use crate::games::registry::Registry;
use crate::games::wire::cannot_resume;
use crate::games::{GameInProgress, Seat, SeatList};
use crate::intake::PlayerSpec;
use crate::log::{Event, Opening, Reader};
use crate::outside;
use crate::process::StderrMode;
use crate::referee::{Authors, Console, GameSpec, Lineup, MatchOptions, People, Span};
use crate::text::{OsText, Output, counted, indented, printable, shell_command};
use crate::visualizer::web::page;
use crate::visualizer::{Timeline, describe_failure};
use crate::workshop;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee review game.jsonl --seat 1 --html review.html")]
pub struct Review {
    /// The log, or - for stdin. It may be an original Filler referee's output
    log: PathBuf,
    /// Whose moves to rate: 1 or 2
    #[arg(long, value_name = "N", value_parser = seat_parser())]
    seat: Seat,
    /// How many of the costliest moves to show
    #[arg(long, value_name = "N", default_value = "3")]
    top: NonZero<usize>,
    /// Also write the replay, with those moves marked on a chart of the advantage
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print every move's rating as JSON, worst first
    #[arg(long)]
    json: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

impl Review {
    pub fn run(self, games: &Registry) -> Result<ExitCode> {
        // `--html` reads the log a second time. A pipe can be read only once, so keep its bytes in memory.
        let mut piped = Vec::new();
        let is_piped = self.log.as_os_str() == "-";
        if is_piped {
            open(&self.log, games)?;
            io::stdin().read_to_end(&mut piped)?;
        }
        let reader = || {
            if is_piped {
                Ok(Reader::new("stdin", Cursor::new(piped.clone()), games))
            } else {
                open(&self.log, games)
            }
        };
        self.html.as_deref().map_or(Ok(()), |path| Output::PAGE.check(path))?;
        let review = workshop::Review::read(reader()?, self.seat, self.quiet)?;
        if let Some(path) = &self.html {
            let (mut timeline, _) = Timeline::read(reader()?)?;
            timeline.review.insert(review.json())["top"] = json!(self.top);
            let written = Output::PAGE.create(path)?.write_all(page::standalone(&timeline).as_bytes());
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        let name = if is_piped { "LOG".to_owned() } else { shell_command([&self.log]) };
        print(&if self.json {
            format!("{}\n", review.json())
        } else {
            review.text(self.top.get(), &name, painter(&io::stdout()))
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "It exits with 1 if the player is at fault.\n\nExample:\n  referee ask mybot game.jsonl --move 24"
)]
pub struct Ask {
    /// The player to ask, which takes whichever seat is to move
    player: OsText,
    /// The log. It may be an original Filler referee's output
    log: OsText,
    /// Ask in the position after this many moves, as the visualizer counts them
    #[arg(long = "move", id = "move", value_name = "N")]
    moves: u32,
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
        ensure!(!self.log.is_dir(), "{} is a folder; name the player first, and then the log", self.log);
        let mut games = games.clone();
        self.game.iter().try_for_each(|folder| outside::load_named(folder, &mut games))?;
        let games = &games;
        let Opening { mut start, position, to_move: seat, next, .. } =
            Opening::read(&self.log, self.moves, games)?;
        let mut spec = GameSpec::recorded(&start, &self.log, games)?;
        let wire = position.info().wire.as_ref();
        ensure!(self.moves == 0 || wire.is_none_or(|wire| wire.resumes), "{}", cannot_resume(&start.game));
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
        // The other seats are never asked to move, so people fill them as placeholders.
        spec.players = SeatList::from_fn(position.seats(), |other| {
            if other == seat { asked.clone() } else { PlayerSpec::person() }
        });
        let mut lineup = Lineup::new(&spec, Span::OneGame, authors, Some(&self.log))?;
        lineup.admit(&PlayerSpec::person(), &spec)?;
        let player = lineup.admit(&spec.players[seat], &spec)?;
        ensure!(player.program.is_some(), "`{}` is not a program", self.player);
        start
            .players
            .iter_mut()
            .skip(seat.index())
            .take(1)
            .for_each(|asked| asked.name.clone_from(&player.name));
        let (mut answer, mut later_stderr) = (None, String::new());
        let people = People::AtConsole(Console::new(Box::new(io::sink()), None));
        let match_options = MatchOptions::of_one_game(people, StderrMode::Hidden);
        let started = match needs_rules && has_rules {
            true => lineup
                .start(&GameSpec { from: Some((self.log.clone(), self.moves)), ..spec }, match_options)?,
            false => lineup.start_at(&spec, position, start.position.as_ref(), match_options)?,
        };
        let mut listen = |event: &Event, _: &GameInProgress| {
            match event {
                Event::Stderr { text, .. } => later_stderr += text,
                event if event.turn().is_some_and(|(mover, _)| mover == seat) => answer = Some(event.clone()),
                _ => {}
            }
            Ok(())
        };
        started.play_one_turn(seat, !is_judged && self.moves > 0, &mut listen)?;
        let answer = answer.context("the player was not asked")?;
        let is_fault = matches!(answer, Event::Fault(_));
        let is_listed =
            || stated.zip(answer.reply()).is_some_and(|(position, reply)| position.lists(seat, reply));
        let is_legal = match answer {
            Event::Move(_) => (is_judged || is_listed()).then_some(true),
            _ => Some(false),
        };
        let recorded = next.as_ref().and_then(Event::reply);
        let mut fields = json!(answer);
        let stderr = fields["stderr"].as_str().unwrap_or_default().to_owned() + &later_stderr;
        if self.json {
            fields["legal_reply"] = fields["legal"].take();
            let added =
                [("move", json!(self.moves)), ("reply", json!(answer.reply())), ("legal", json!(is_legal))];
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

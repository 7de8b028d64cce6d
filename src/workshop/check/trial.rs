//! The games that a player is put through, each against `builtin:random`.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Subject;
use crate::bots::RANDOM;
use crate::games::protocol::Wire;
use crate::games::{BySeat, Seat, Seed, Showing};
use crate::log::{Event, Setback};
use crate::player::{CommandStyle, Entrant, Program, runtime};
use crate::referee::{Arena, Fixture, People};
use crate::text::shell_command;

const TIME_TO_EXIT: Duration = Duration::from_secs(2);

pub struct Trial<'a> {
    pub player: &'a Entrant,
    pub seat: Seat,
    /// Picks the seed.
    pub game: u64,
    /// Options that take the place of the user's.
    pub board: &'a str,
    pub trickle: bool,
}

impl<'a> Trial<'a> {
    pub fn new(player: &'a Entrant, seat: Seat) -> Trial<'a> {
        Trial { player, seat, game: 0, board: "", trickle: false }
    }
}

#[derive(Default)]
pub struct Report {
    pub fault: Option<Setback>,
    pub notes: Vec<String>,
    /// The time of a first reply that needed the start-up allowance.
    pub slow_start: Option<f64>,
    pub command: String,
}

pub struct Bench<'a> {
    subject: &'a Subject<'a>,
    opponent: Entrant,
}

impl<'a> Bench<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Result<Bench<'a>> {
        let mut opponent =
            Entrant::parse(&format!("builtin:{RANDOM}"), subject.rules.info.name, CommandStyle::Words)?;
        opponent.make_ready(None)?;
        Ok(Bench { subject, opponent })
    }

    pub fn speaks_native_protocol(&self) -> Result<bool> {
        let (fixture, _) = self.set_up(&Trial::new(&self.opponent, Seat::One))?;
        anyhow::ensure!(
            fixture.table.is_seated(Seat::Two),
            "both seats are checked, so the game cannot be solo"
        );
        Ok(fixture.table.view(Seat::One).native_greeting("").is_some())
    }

    /// The game, and the command that plays it.
    fn set_up<'t>(&'t self, trial: &Trial<'t>) -> Result<(Fixture<'t>, String)> {
        let subject = self.subject;
        let mut options: Vec<String> = subject
            .options
            .iter()
            .cloned()
            .chain(subject.map.iter().map(|map| format!("--map={map}")))
            .collect();
        options.retain(|option| {
            !trial.board.split(' ').any(|own| own.split('=').next() == option.split('=').next())
        });
        options.extend(trial.board.split_whitespace().map(str::to_owned));
        let (maps, own): (Vec<String>, Vec<String>) =
            options.iter().cloned().partition(|option| option.starts_with("--map="));
        let seed = Seed::from(
            subject.seed.derive(format_args!("check {} {}", trial.seat, trial.game)).bits() % 1_000_000,
        );
        let seats = BySeat::from_fn(|seat| if seat == trial.seat { trial.player } else { &self.opponent });
        let fixture = Arena::new(subject.rules, own, false)?.fixture(
            seed,
            maps.first().map(|map| &map["--map=".len()..]),
            seats,
        )?;
        let BySeat([first, second]) = seats;
        let words = ["referee", "play", subject.rules.info.name, "--p1", &first.spec, "--p2", &second.spec]
            .map(str::to_owned);
        let command = shell_command(words.into_iter().chain(options).chain([format!("--seed={seed}")]));
        Ok((fixture, command + " --log game.jsonl"))
    }

    pub fn play(&self, trial: &Trial) -> Result<Report> {
        let (fixture, command) = self.set_up(trial)?;
        tracing::info!("playing as player {} {}", trial.seat, trial.board);
        let (conditions, mut report) = (&self.subject.conditions, Report { command, ..Report::default() });
        let limit = conditions.clock.per_move.as_millis().map_or(f64::INFINITY, |limit| limit as f64);
        let mut sink = |event: &Event, _: &dyn Showing| {
            match event {
                Event::Fault(fault) if fault.seat == trial.seat => report.fault = Some(fault.clone()),
                Event::Note(note) if note.seat == trial.seat => report.notes.push(note.message.clone()),
                Event::Move(it) if it.seat == trial.seat && it.turn == 1 && it.time_ms > limit => {
                    report.slow_start = Some(it.time_ms)
                }
                _ => {}
            }
            Ok(())
        };
        runtime()?.block_on(async {
            let mut game = fixture.seat(conditions, People::Absent)?;
            if trial.trickle {
                game.trickle_to(trial.seat);
            }
            anyhow::Ok(game.play(&mut sink).await?)
        })?;
        Ok(report)
    }

    /// Ends the player's input after its first reply, and says what went wrong then, if anything.
    pub fn end_input(&self, player: &Entrant) -> Result<Option<String>> {
        let (Fixture { table, seed, .. }, _) = self.set_up(&Trial::new(player, Seat::One))?;
        let (launch, conditions) =
            (player.launch().context("it is not a program")?, &self.subject.conditions);
        let wire = Wire {
            seat: Seat::One,
            protocol: launch.protocol,
            legal_moves: launch.legal_moves || conditions.legal_moves,
            path: launch.typed.clone(),
            match_seed: seed,
            time_ms: conditions.clock.per_move.as_millis(),
        };
        runtime()?.block_on(async {
            let mut program = Box::new(Program::start(
                launch,
                Seat::One,
                table.framing(),
                conditions.stderr,
                conditions.sandbox.clone(),
            )?);
            program.send(|out| wire.write_greeting(&*table, out));
            program.send(|out| wire.write_turn(&*table, out));
            program.reply(conditions.clock.limit(1)).await.ok();
            Ok(match program.dismiss(TIME_TO_EXIT).await.exit {
                None => {
                    Some(format!("it was still running {} s after its input ended", TIME_TO_EXIT.as_secs()))
                }
                Some(exit) => exit.signal_name().map(|_| format!("when its input ended, it {exit}")),
            })
        })
    }
}

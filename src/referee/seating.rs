//! Turns a [`GameSpec`] into a match whose players are running.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::first_position::FirstPosition;
use super::lineup::Ready;
use super::match_loop::{Match, TemporaryFiles};
use super::random_opening::random_opening;
use super::recording::Recording;
use super::seated::Seated;
use super::{GameSpec, Lineup, MatchOptions, People, Span, Variation};
use crate::games::cause::{Cause, Exit, Symptom};
use crate::games::outside::Position;
use crate::games::terms::ClockKind;
use crate::games::{GameInProgress, Seat, SeatList};
use crate::intake::{Player, Program, Source};
use crate::log::{Opening, PlayerInfo, Response, Start};
use crate::process::Conversation;
use crate::process::os::MEASURES_WAITING;
use crate::process::os::{self, Scratch};
use crate::text::lock;

/// The status that a shell gives to a program that it found and could not run.
const CANNOT_EXECUTE: i32 = 126;

/// The context of an error in starting one seat's program.
#[derive(Debug, thiserror::Error)]
#[error("cannot start `{typed}`")]
pub(super) struct CannotStart {
    pub seat: Seat,
    typed: String,
}

impl Lineup {
    /// Starts the players, who must have been admitted.
    pub fn start(&self, spec: &GameSpec, match_options: MatchOptions) -> Result<Match> {
        let first = self.first_position(spec)?;
        let opening = match (&spec.from, spec.game.info().split_opening(&spec.options)) {
            (Some((log, moves)), _) => Some(Opening::read(log, *moves, &spec.registry())?.turns),
            (None, (0, _)) => None,
            (None, (steps, _)) => Some(random_opening(&first.game, steps, spec.seed)?),
        };
        let started = self.seat_players(spec, first, match_options)?;
        Ok(match opening {
            Some(turns) => started.with_opening(turns),
            None => started,
        })
    }

    /// Works like [`Self::start`], but starts from `game`, which need not come from `spec`. Use it only for a game that
    /// will not be logged. `first` is that game's first position, if a rules program stated it.
    pub fn start_at(
        &self,
        spec: &GameSpec,
        game: GameInProgress,
        first: Option<&Arc<Position>>,
        match_options: MatchOptions,
    ) -> Result<Match> {
        let present =
            FirstPosition { game, settings: Value::Null, scripts: SeatList::filled(spec.seats(), None) };
        Ok(self.seat_players(spec, present, match_options)?.with_handshake_of(first))
    }

    fn seat_players(
        &self,
        spec: &GameSpec,
        first: FirstPosition,
        mut match_options: MatchOptions,
    ) -> Result<Match> {
        ensure!(spec.sandbox == self.policy, "the players were made ready for another sandbox");
        let FirstPosition { game, settings, mut scripts } = first;
        let mut seated = Vec::new();
        let mut players = Vec::new();
        let mut files = TemporaryFiles::default();
        for seat in spec.players.seats() {
            let named = &spec.players[seat];
            let cannot_start = || CannotStart { seat, typed: named.typed.to_string() };
            let ready = lock(&self.players).get(named).cloned().context("a player was not made ready")?;
            let ready = ready.with_context(cannot_start)?;
            let player = self.copy_for_game(&ready, spec, seat, &mut files).with_context(cannot_start)?;
            seated.push(match (&player.program, &named.source, &mut match_options.people) {
                (Some(program), _, _) => {
                    self.start_program(program, seat, &game, &match_options).with_context(cannot_start)?
                }
                (_, Source::Files(_), _) => {
                    Seated::Script(scripts[seat].take().into_iter().flatten().map(Response::from).collect())
                }
                (_, Source::Replay(log), _) => {
                    Seated::Recording(Recording::read(log, seat, &spec.registry())?)
                }
                (_, _, People::AtConsole(console)) => Seated::AtConsole(console.clone()),
                (_, _, People::Remote(seats)) => {
                    Seated::Remote(seats[seat].take().context("nobody is in that seat")?)
                }
                (_, _, People::Absent) => bail!("a person can only take a seat in `referee play`"),
            });
            players.push(describe(spec, seat, player));
        }
        let start = Start {
            version: Start::version_for(&game),
            game: spec.game.name().to_owned(),
            seed: spec.seed,
            players,
            time_ms: spec.clock.time.as_millis(),
            startup_ms: spec.clock.startup_ms,
            bank_ms: spec.clock.bank_ms,
            clock: if MEASURES_WAITING { spec.clock.kind } else { ClockKind::Wall },
            sandbox: self.sandbox().map(|sandbox| sandbox.protections.clone()).unwrap_or_default(),
            sandbox_settings: spec.sandbox,
            from_move: None,
            settings,
            rules: spec.game.rules.description().cloned(),
            position: game.stated_position(),
        };
        Ok(Match::new(spec, start, game, SeatList(seated), &match_options, files))
    }

    /// Returns the player as it must be started in this game. Adds any temporary files that it needs to `files`.
    fn copy_for_game(
        &self,
        ready: &Ready,
        spec: &GameSpec,
        seat: Seat,
        files: &mut TemporaryFiles,
    ) -> Result<Player> {
        let mut player = ready.player.clone();
        let Some(program) = &mut player.program else { return Ok(player) };
        if let Some((snapshot, _)) = &ready.snapshot {
            program.launch = match self.sandbox {
                Some(_) => snapshot.read_only(),
                None => {
                    let copy = snapshot.working_copy()?;
                    let launch = copy.launch.clone();
                    files.working_copies.push(copy);
                    launch
                }
            };
        }
        if spec.variation == Some((seat, Variation::OtherName)) {
            rename(program, files.alias_folder.insert(Scratch::new()?).path())?;
        }
        Ok(player)
    }

    /// Starts one seat's program. In a series, a program that the system refuses to run loses its game as if it had
    /// crashed, and the series continues.
    fn start_program(
        &self,
        program: &Program,
        seat: Seat,
        game: &GameInProgress,
        match_options: &MatchOptions,
    ) -> Result<Seated> {
        let Program { launch, protocol, .. } = program;
        let error = match Conversation::start(
            launch,
            seat,
            *protocol,
            game,
            match_options.stderr,
            self.sandbox.clone(),
        ) {
            Ok(conversation) => return Ok(Seated::Program(Box::new(conversation))),
            Err(error) => error,
        };
        let was_denied = self.sandbox.is_some() && error.kind() == std::io::ErrorKind::PermissionDenied;
        if self.span == Span::OneGame && was_denied {
            bail!(
                "{error}. The sandbox runs only a player's own and installed programs; --sandbox=off runs any"
            );
        }
        if self.span == Span::OneGame || os::is_machines_io_error(&error) {
            return Err(error.into());
        }
        let cause = Cause::Crash {
            exit: Some(Exit::Status(CANNOT_EXECUTE)),
            answered: 0,
            error_summary: Some(format!("cannot run {}: {error}", launch.words[0])),
            symptom: was_denied.then_some(Symptom::DeniedBySandbox),
            received: String::new(),
            mistake: None,
        };
        Ok(Seated::Script([Response::Failed(Box::new(cause))].into()))
    }
}

/// Gives the program another file name, in `folder`. `argv[0]` changes too, so a player that compares the name in its
/// greeting with `argv[0]` still works.
fn rename(program: &mut Program, folder: &Path) -> Result<()> {
    let alias = folder.join("entry");
    program.command = alias.display().to_string();
    if program.launch.words.len() == 1 {
        os::symlink(&program.launch.program, &alias)?;
        program.launch.program = alias.into();
        program.launch.words = vec![program.launch.program.clone()];
    }
    Ok(())
}

fn describe(spec: &GameSpec, seat: Seat, player: Player) -> PlayerInfo {
    let mut info = PlayerInfo {
        name: spec.names.get(seat).cloned().unwrap_or(player.name),
        player: spec.players[seat].typed.to_string(),
        kind: spec.players[seat].kind(),
        ..PlayerInfo::default()
    };
    if let Some(program) = player.program {
        info.command = Some(program.command);
        info.folder = program.folder;
        info.lenient_build = program.lenient_build;
        info.protocol = program.protocol;
        info.legal_moves = program.legal_moves || spec.legal_moves;
    }
    info
}

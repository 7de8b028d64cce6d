//! From a [`GameSpec`] to a match whose players are running.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::match_loop::{GameFiles, Match};
use super::recording::Recording;
use super::seated::Seated;
use super::{FileCache, GameSpec, People, Surroundings, Variation};
use crate::games::terms::SandboxPolicy;
use crate::games::{AnyGame, BySeat, Occupant, Seat, Setup};
use crate::intake::{FixedPlayer, Player, PlayerSpec, Preparation, Program, Source};
use crate::log::{self, Opening, PlayerInfo, PlayerKind, Response, Start};
use crate::process::os::{self, Scratch};
use crate::process::{Conversation, Sandbox};
use crate::text::lock;

/// Holds what many games can share: the built players, the files read and the sandbox.
#[derive(Default)]
pub struct Referee {
    pub files: FileCache,
    pub players: HashMap<PlayerSpec, Player>,
    /// The version of each program that all games play, once [`Self::fix_players`] has been called.
    fixed: HashMap<PlayerSpec, Arc<FixedPlayer>>,
    sandboxes: Mutex<Vec<(SandboxPolicy, Arc<Sandbox>)>>,
}

/// A game before its first move.
pub struct FirstPosition {
    pub game: Box<dyn AnyGame>,
    pub settings: Value,
    /// The replies of each `files:` seat.
    scripts: BySeat<Option<Vec<String>>>,
}

impl Referee {
    /// The sandbox that `spec` asks for, which is set up on first use.
    pub fn sandbox(&self, spec: &GameSpec) -> Result<Option<Arc<Sandbox>>> {
        let Some(policy) = spec.sandbox else { return Ok(None) };
        let mut sandboxes = lock(&self.sandboxes);
        if let Some((_, sandbox)) = sandboxes.iter().find(|(known, _)| *known == policy) {
            return Ok(Some(Arc::clone(sandbox)));
        }
        let sandbox = Arc::new(Sandbox::new(policy)?);
        sandboxes.push((policy, Arc::clone(&sandbox)));
        Ok(Some(sandbox))
    }

    /// Makes a player ready for games like `spec`, unless that has been done.
    pub fn admit(&mut self, player: &PlayerSpec, spec: &GameSpec) -> Result<&Player> {
        self.admit_as(player, spec, false)
    }

    /// See [`Preparation::keeps_last_build`].
    pub fn admit_as(
        &mut self,
        player: &PlayerSpec,
        spec: &GameSpec,
        keeps_last_build: bool,
    ) -> Result<&Player> {
        if !self.players.contains_key(player) {
            let sandbox = self.sandbox(spec)?;
            let game = spec.entry()?;
            let checklist = game.rules.checklist();
            // Only a submission's source is looked into, and setting a game up is not free.
            let may_differ = !checklist.dialects.is_empty()
                && !matches!(player.source, Source::Command { .. } | Source::Builtin(_));
            let position = may_differ.then(|| self.first_position(spec).ok()).flatten();
            let how = Preparation {
                game,
                sandbox: sandbox.as_deref(),
                lenient_build: spec.lenient_build,
                keeps_last_build,
                other_dialect: position.and_then(|position| checklist.other_dialect(&position.settings)),
            };
            self.players.insert(player.clone(), Player::prepare(player, how)?);
        }
        Ok(&self.players[player])
    }

    /// From now on, the programs for which `is_wanted` holds are played as they are now, whatever becomes of
    /// their files, and each game has a working folder of its own.
    pub fn fix_players(&mut self, is_wanted: impl Fn(&Program) -> bool) -> Result<()> {
        for (spec, player) in &self.players {
            if let Some(program) = &player.program
                && spec.kind() == PlayerKind::Program
                && is_wanted(program)
                && !self.fixed.contains_key(spec)
            {
                self.fixed.insert(spec.clone(), FixedPlayer::new(program)?);
            }
        }
        Ok(())
    }

    /// Forgets every other player, and removes its copies.
    pub fn keep_only(&mut self, players: &[&PlayerSpec]) {
        let kept: HashSet<&PlayerSpec> = players.iter().copied().collect();
        self.players.retain(|player, _| kept.contains(player));
        self.fixed.retain(|player, _| kept.contains(player));
    }

    pub fn first_position(&self, spec: &GameSpec) -> Result<FirstPosition> {
        let entry = spec.entry()?;
        let name = entry.info().name;
        if spec.map.is_some() && entry.info().maps.is_empty() {
            bail!("{name} has no maps; see `referee play {name} --help` for its options");
        }
        let mut setup = Setup {
            seed: spec.seed,
            series: spec.in_series,
            map: spec.map.as_deref(),
            occupants: BySeat::from_fn(|seat| spec.players[seat].occupant()),
            files: &self.files,
            scripts: BySeat::default(),
        };
        let settings = match &spec.settings {
            Some(settings) => settings.clone(),
            None => {
                let settings =
                    entry.rules.configure(&spec.options, &mut setup).map_err(anyhow::Error::msg)?;
                let is_unread = |seat| {
                    matches!(setup.occupants[seat], Occupant::Files(_)) && setup.scripts[seat].is_none()
                };
                if Seat::BOTH.into_iter().any(is_unread) {
                    bail!("{name} has no `files:` players; name a program");
                }
                settings
            }
        };
        let game = entry.rules.begin(&settings, spec.seed).map_err(anyhow::Error::msg)?;
        Ok(FirstPosition { game, settings, scripts: setup.scripts })
    }

    /// In a sandbox, refuses a layout in which one player could read another, the game's secrets or `output`.
    pub fn check_secrets(&self, spec: &GameSpec, output: Option<&Path>) -> Result<()> {
        let Some(sandbox) = self.sandbox(spec)? else { return Ok(()) };
        let mut secrets: Vec<&Path> = output.into_iter().collect();
        let game_files = self.files.texts();
        if spec.entry()?.info().has_secrets {
            secrets.extend(game_files.iter().map(|(path, _)| &**path));
        }
        secrets.extend(spec.from.iter().map(|(log, _)| &**log));
        for player in self.players.keys() {
            if let Source::Replay(log) = &player.source {
                secrets.push(log);
            }
        }
        let programs = self.players.values().filter_map(|player| player.program.as_ref());
        sandbox.check_hidden(&secrets, programs.map(|program| &program.launch))
    }

    /// Starts the players, who must have been admitted.
    pub fn start(&self, spec: &GameSpec, surroundings: Surroundings) -> Result<Match> {
        let opening = spec.from.as_ref().map(|(log, moves)| Opening::read(log, *moves)).transpose()?;
        let started = self.seat_players(spec, self.first_position(spec)?, surroundings)?;
        Ok(started.after(opening.map(|opening| opening.turns).unwrap_or_default()))
    }

    /// As [`Self::start`], but in a position that need not come from `spec`, for a game that will not be logged.
    pub fn start_at(
        &self,
        spec: &GameSpec,
        game: Box<dyn AnyGame>,
        surroundings: Surroundings,
    ) -> Result<Match> {
        self.seat_players(
            spec,
            FirstPosition { game, settings: Value::Null, scripts: BySeat::default() },
            surroundings,
        )
    }

    fn seat_players(
        &self,
        spec: &GameSpec,
        first: FirstPosition,
        mut surroundings: Surroundings,
    ) -> Result<Match> {
        let FirstPosition { game, settings, mut scripts } = first;
        let sandbox = self.sandbox(spec)?;
        let mut seated = BySeat::<Option<Seated>>::default();
        let mut players = Vec::new();
        let mut files = GameFiles::default();
        for seat in Seat::BOTH.into_iter().filter(|&seat| game.is_seated(seat)) {
            let named = &spec.players[seat];
            let mut player = self.players.get(named).context("a player was not made ready")?.clone();
            if let (Some(program), Some(fixed)) = (&mut player.program, self.fixed.get(named)) {
                program.launch = match sandbox {
                    Some(_) => fixed.read_only(),
                    None => files.working_copies[seat].insert(fixed.working_copy()?).launch.clone(),
                };
            }
            if let Some(program) = &mut player.program
                && spec.variation == Some((seat, Variation::OtherName))
            {
                rename(program, files.alias_folder.insert(Scratch::new()?).path())?;
            }
            seated[seat] = Some(match (&player.program, &named.source, &mut surroundings.people) {
                (Some(Program { launch, protocol, .. }), _, _) => {
                    let started = Conversation::start(
                        launch,
                        seat,
                        *protocol,
                        &*game,
                        surroundings.stderr,
                        sandbox.clone(),
                    );
                    Seated::Program(Box::new(
                        started.with_context(|| format!("cannot start `{}`", named.typed))?,
                    ))
                }
                (_, Source::Files(_), _) => {
                    Seated::Script(scripts[seat].take().into_iter().flatten().map(Response::from).collect())
                }
                (_, Source::Replay(log), _) => Seated::Recording(Recording::read(log, seat)?),
                (_, _, People::AtConsole(console)) => Seated::AtConsole(console.clone()),
                (_, _, People::Remote(seats)) => {
                    Seated::Remote(seats[seat].take().context("nobody is in that seat")?)
                }
                (_, _, People::Absent) => bail!("a person can only take a seat in `referee play`"),
            });
            players.push(describe(spec, seat, player));
        }
        let start = Start {
            version: log::VERSION,
            game: spec.game.clone(),
            seed: spec.seed,
            players,
            time_ms: spec.clock.time.as_millis(),
            startup_ms: spec.clock.startup_ms,
            bank_ms: spec.clock.bank_ms,
            clock: spec.clock.kind,
            sandbox: sandbox.map(|sandbox| sandbox.protections.clone()).unwrap_or_default(),
            sandbox_settings: spec.sandbox,
            from_move: spec.from.as_ref().map(|(_, moves)| *moves),
            settings,
            rules: spec.entry()?.rules.description().cloned(),
            position: game.stated_position(),
        };
        Ok(Match::new(spec, start, game, seated, &surroundings, files))
    }
}

/// Gives the program another file name, in `folder`. `argv[0]` follows, so comparing with that is fine.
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
        name: spec.names[seat].clone().unwrap_or(player.name),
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

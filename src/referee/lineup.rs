//! The prepared line-up: players that have been built, confined and checked for access to secrets.
//!
//! Every game starts from a [`Lineup`], and a player joins one only through [`Lineup::admit`]. So no command can
//! leave a step out.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail, ensure};

use super::first_position::FirstPosition;
use super::secrets::Secrets;
use super::{Authors, FileCache, GameSpec};
use crate::games::registry::GameEntry;
use crate::games::terms::SandboxPolicy;
use crate::games::{BySeat, Seat};
use crate::intake::{AdmissionError, FixedPlayer, Player, PlayerSpec, Preparation, Rebuild, Source, Version};
use crate::log::PlayerKind;
use crate::process::Sandbox;
use crate::process::os::{MachineFault, Scratch};
use crate::text::{OsText, lock};

/// How many games a line-up is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    /// The user's own players run where they are, so that what they write there stays.
    OneGame,
    /// Every player is copied as it is admitted, so that all its games play the same version.
    Series,
}

pub struct Lineup {
    pub game: Arc<GameEntry>,
    pub files: FileCache,
    pub(super) span: Span,
    pub(super) authors: Authors,
    pub(super) policy: Option<SandboxPolicy>,
    pub(super) sandbox: Option<Arc<Sandbox>>,
    secrets: Mutex<Secrets>,
    /// Under a lock, since a player is repaired or set aside while other games go on.
    pub(super) players: Mutex<HashMap<PlayerSpec, Result<Arc<Ready>, AdmissionError>>>,
    /// The players whose earlier games were played with no sandbox.
    pub(super) played_unconfined: HashSet<PlayerSpec>,
}

/// A player that can take a seat.
pub(super) struct Ready {
    pub player: Player,
    /// The copy that its games play, if they play one, with the version that was copied.
    pub fixed: Option<(Arc<FixedPlayer>, Version)>,
}

impl Lineup {
    /// An empty line-up for games like `spec`. It is an error if the sandbox that `spec` asks for cannot be had.
    /// `results` is the file or folder that the command writes, which no confined player may read.
    pub fn new(spec: &GameSpec, span: Span, authors: Authors, results: Option<&Path>) -> Result<Lineup> {
        let lineup = Lineup {
            game: Arc::clone(&spec.game),
            files: FileCache::default(),
            span,
            authors,
            policy: spec.sandbox,
            sandbox: spec.sandbox.map(Sandbox::new).transpose()?.map(Arc::new),
            secrets: Mutex::default(),
            players: Mutex::default(),
            played_unconfined: HashSet::new(),
        };
        results.map_or(Ok(()), |path| lineup.hide(path))?;
        Ok(lineup)
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.sandbox.as_deref()
    }

    /// Lets later games use whatever has been installed since the line-up was made.
    pub fn renew_sandbox(&mut self) -> Result<()> {
        self.sandbox = self.policy.map(Sandbox::new).transpose()?.map(Arc::new);
        Ok(())
    }

    /// Makes a player ready for games like `spec`, unless that has been tried.
    pub fn admit(&mut self, player: &PlayerSpec, spec: &GameSpec) -> Result<Player, AdmissionError> {
        self.admit_as(player, spec, Rebuild::IfChanged)
    }

    /// As [`Self::admit`], with a choice of when to build again.
    pub fn admit_as(
        &mut self,
        player: &PlayerSpec,
        spec: &GameSpec,
        rebuild: Rebuild,
    ) -> Result<Player, AdmissionError> {
        let known = lock(&self.players).get(player).cloned();
        let ready = known.unwrap_or_else(|| self.prepare(player, spec, rebuild).map(Arc::new));
        lock(&self.players).insert(player.clone(), ready.clone());
        Ok(ready?.player.clone())
    }

    /// Takes in a player that another machine's line-up has admitted, and whose files have been copied here.
    pub fn admit_shipped(&mut self, spec: PlayerSpec, player: Result<Player, AdmissionError>) -> Result<()> {
        let ready = match player {
            Ok(player) => Ok(Arc::new(self.fix(&spec, player)?)),
            Err(error) => Err(error),
        };
        lock(&self.players).insert(spec, ready);
        Ok(())
    }

    /// Each player that has been tried, with what came of that.
    pub fn players(&self) -> Vec<(PlayerSpec, Result<Player, AdmissionError>)> {
        let players = lock(&self.players).clone().into_iter();
        players.map(|(spec, ready)| (spec, ready.map(|ready| ready.player.clone()))).collect()
    }

    /// Forgets the players for which `is_kept` does not hold, and removes their copies.
    pub fn retain(&mut self, is_kept: impl Fn(&PlayerSpec) -> bool) {
        lock(&self.players).retain(|player, _| is_kept(player));
    }

    /// Notes that the player's earlier games had no sandbox. If the sandbox stops it now, then the terms have
    /// changed under it, and it is set aside with no loss recorded.
    pub fn note_played_unconfined(&mut self, player: &PlayerSpec) {
        self.played_unconfined.insert(player.clone());
    }

    pub(super) fn prepare(
        &self,
        player: &PlayerSpec,
        spec: &GameSpec,
        rebuild: Rebuild,
    ) -> Result<Ready, AdmissionError> {
        let usage = |error: anyhow::Error| AdmissionError::Usage(format!("{error:#}"));
        // This comes first, since a build would copy any secret that lies among the player's files.
        self.check_reach(player, spec).map_err(usage)?;
        // A build that loses its temporary files can fail in any way. If this folder goes too, that is what happened.
        let witness = (self.span == Span::Series).then(Scratch::new).transpose();
        let witness = witness.map_err(|error| AdmissionError::of(&error.into()))?;
        let ready = self.build(player, spec, rebuild).and_then(|built| self.fix(player, built));
        ready.map_err(|error| match &witness {
            _ if player.names_no_file() => usage(error),
            Some(witness) if !witness.path().exists() => AdmissionError::of(
                &error.context(MachineFault("the temporary folder was cleaned".to_owned())),
            ),
            _ => AdmissionError::of(&error),
        })
    }

    fn build(&self, player: &PlayerSpec, spec: &GameSpec, rebuild: Rebuild) -> Result<Player> {
        let game = &spec.game;
        let checklist = game.rules.checklist();
        // Only a submission's source is looked into, and setting a game up is not free.
        let may_differ = !checklist.dialects.is_empty()
            && !matches!(player.source, Source::Command { .. } | Source::Builtin(_));
        let position = may_differ.then(|| self.first_position(spec).ok()).flatten();
        let how = Preparation {
            game,
            sandbox: self.sandbox(),
            lenient_build: spec.lenient_build,
            rebuild,
            // A build in a handed-in folder could also remove the note that has that folder confined.
            builds_in_copy: self.authors == Authors::Class && self.sandbox.is_some() || player.is_handed_in(),
            other_dialect: position.and_then(|position| checklist.other_dialect(&position.settings)),
        };
        Player::prepare(player, how)
    }

    /// Copies the player's files if its games are to play a copy. Later runs use a built copy again, so no game may change one.
    fn fix(&self, spec: &PlayerSpec, player: Player) -> Result<Ready> {
        let fixed = match &player.program {
            Some(program)
                if spec.kind() == PlayerKind::Program && (self.span == Span::Series || program.is_copy) =>
            {
                Some((FixedPlayer::new(program)?, Version::of(spec)))
            }
            _ => None,
        };
        Ok(Ready { player, fixed })
    }

    /// In a sandbox, refuses a player that could read a secret or another player.
    fn check_reach(&self, player: &PlayerSpec, spec: &GameSpec) -> Result<()> {
        if self.sandbox.is_none() {
            return Ok(());
        }
        let paths = match &player.source {
            Source::Replay(log) => return self.hide(log),
            Source::Files(_) => Vec::new(),
            Source::Builtin(name) => spec.game.opponent(name).into_iter().collect(),
            _ => player.paths(),
        };
        // The user may keep a rival's archive, or the log, in their own player's folder.
        let is_trusted = self.authors == Authors::UserAndOthers && !player.is_handed_in();
        paths.iter().try_for_each(|path| lock(&self.secrets).add_player(path, is_trusted))
    }

    /// In a sandbox, refuses a secret file or folder that any player could read, now or later.
    fn hide(&self, secret: &Path) -> Result<()> {
        if self.sandbox.is_some() { lock(&self.secrets).add_secret(secret) } else { Ok(()) }
    }

    /// Sets up the game of `spec`. The files that it reads are then secrets, if the game has any.
    pub fn first_position(&self, spec: &GameSpec) -> Result<FirstPosition> {
        let position = FirstPosition::of(spec, &self.files)?;
        if self.sandbox.is_some() && spec.game.info().has_secrets {
            self.files.texts().iter().try_for_each(|(path, _)| self.hide(path))?;
        }
        spec.from.iter().try_for_each(|(log, _)| self.hide(log))?;
        Ok(position)
    }

    /// Sets up a game like `spec` on every map, and with every files player. That finds a mistake
    /// before a series is played, and reads all the files that its games will need.
    pub fn check_setup(&self, spec: &GameSpec, maps: &[OsText]) -> Result<()> {
        let mut players = vec![spec.players[Seat::One].clone()];
        for player in lock(&self.players).keys() {
            match player.source {
                Source::Person | Source::Replay(_) => {
                    bail!("`{}` can only take a seat in `referee play`", player.typed)
                }
                Source::Files(_) => players.push(player.clone()),
                _ => {}
            }
        }
        for player in players {
            for map in maps.iter().cloned().map(Some).chain(maps.is_empty().then_some(None)) {
                let trial = GameSpec { map, players: BySeat::from_fn(|_| player.clone()), ..spec.clone() };
                ensure!(
                    self.first_position(&trial)?.game.is_seated(Seat::Two),
                    "a solo game has no winner, so it can only be played with `referee play`"
                );
            }
        }
        Ok(())
    }
}

//! The prepared line-up: players that have been built, confined and checked for access to secrets.
//!
//! Every game starts from a [`Lineup`], and a player joins one only through [`Lineup::admit`] or one of its variants.
//! This means that no command can skip one of those steps.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};

use super::first_position::FirstPosition;
use super::secrets::Secrets;
use super::{Authors, FileCache, GameSpec};
use crate::games::registry::GameEntry;
use crate::games::terms::SandboxPolicy;
use crate::games::{Seat, SeatList};
use crate::intake::{
    AdmissionError, Player, PlayerSnapshot, PlayerSpec, Preparation, Rebuild, Source, Version,
};
use crate::log::PlayerKind;
use crate::process::Sandbox;
use crate::process::os::{MachineFault, Scratch};
use crate::text::{OsText, lock};

/// How many games a line-up is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    /// The user's own players run in their own folders, so the files that they write there are kept.
    OneGame,
    /// Each player is copied when it is admitted, so all its games use the same version.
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
    /// The result of admitting each player. The map has a lock because a player can be repaired or set aside while
    /// other games are running.
    pub(super) players: Mutex<HashMap<PlayerSpec, Result<Arc<Ready>, AdmissionError>>>,
    /// The players whose earlier games were played with no sandbox.
    pub(super) played_unconfined: HashSet<PlayerSpec>,
}

/// A player that can take a seat.
pub(super) struct Ready {
    pub player: Player,
    /// The copy of the player that its games run, and the version that was copied. `None` if games run no copy.
    pub snapshot: Option<(Arc<PlayerSnapshot>, Version)>,
}

/// A player that one line-up has admitted, on its way to another.
pub struct PreparedPlayer {
    ready: Arc<Ready>,
    played_unconfined: bool,
}

/// Where a submission's programs are tried, to find its player.
pub(super) struct TrialRoom<'a> {
    lineup: &'a Lineup,
    pub spec: &'a GameSpec,
    /// A line-up with a sandbox, which is made when it is first needed if `lineup` has none.
    spare: OnceCell<Option<Lineup>>,
}

impl TrialRoom<'_> {
    /// Returns a line-up whose sandbox confines files, if this machine has one.
    pub fn confined(&self) -> Option<&Lineup> {
        if let Some(sandbox) = self.lineup.sandbox() {
            return sandbox.protections.iter().any(|name| name == "files").then_some(self.lineup);
        }
        let spare = self.spare.get_or_init(|| {
            let sandbox = Some(Arc::new(Sandbox::new(SandboxPolicy::DEFAULT).ok()?));
            Some(Lineup { policy: Some(SandboxPolicy::DEFAULT), sandbox, ..self.lineup.without_players() })
        });
        spare.as_ref()
    }
}

impl Lineup {
    /// Creates an empty line-up for games like `spec`. Fails if the sandbox that `spec` asks for is not available.
    ///
    /// `results` is the file or folder that the command writes. No confined player may read it.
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

    /// Returns a line-up for a series on the same terms, which has admitted nobody.
    pub fn without_players(&self) -> Lineup {
        Lineup {
            game: Arc::clone(&self.game),
            files: FileCache::holding(self.files.texts()),
            span: Span::Series,
            sandbox: self.sandbox.clone(),
            secrets: Mutex::default(),
            players: Mutex::default(),
            played_unconfined: HashSet::new(),
            ..*self
        }
    }

    /// Returns a player that has been admitted.
    pub fn admitted(&self, player: &PlayerSpec) -> Option<Player> {
        Some(lock(&self.players).get(player)?.as_ref().ok()?.player.clone())
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.sandbox.as_deref()
    }

    /// Prepares a player for games like `spec`. If the player was tried before, returns the earlier result.
    pub fn admit(&mut self, player: &PlayerSpec, spec: &GameSpec) -> Result<Player, AdmissionError> {
        self.admit_as(player, spec, Rebuild::IfChanged)
    }

    /// Works like [`Self::admit`], but `rebuild` chooses when the player is built again.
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

    /// Adds a player that another line-up has prepared, perhaps on another machine whose files have been copied here.
    pub fn admit_prepared(&mut self, spec: PlayerSpec, player: Result<Player, AdmissionError>) -> Result<()> {
        let ready = match player {
            Ok(player) => Ok(Arc::new(self.snapshot(&spec, player)?)),
            Err(error) => Err(error),
        };
        lock(&self.players).insert(spec, ready);
        Ok(())
    }

    /// Lists each player that has been tried, with the result of its admission.
    pub fn players(&self) -> Vec<(PlayerSpec, Result<Player, AdmissionError>)> {
        let players = lock(&self.players).clone().into_iter();
        players.map(|(spec, ready)| (spec, ready.map(|ready| ready.player.clone()))).collect()
    }

    /// Returns a player that has been admitted, in the form that another line-up can [adopt](Self::adopt).
    pub fn prepared(&self, player: &PlayerSpec) -> Option<PreparedPlayer> {
        let ready = Arc::clone(lock(&self.players).get(player)?.as_ref().ok()?);
        Some(PreparedPlayer { ready, played_unconfined: self.played_unconfined.contains(player) })
    }

    /// Adds a player that a line-up on the same terms has admitted. The two line-ups share its files.
    pub fn adopt(&mut self, player: &PlayerSpec, prepared: PreparedPlayer) {
        if prepared.played_unconfined {
            self.note_played_unconfined(player);
        }
        lock(&self.players).insert(player.clone(), Ok(prepared.ready));
    }

    /// Records that the player's earlier games had no sandbox. If the sandbox stops the player now, the cause is the
    /// change of terms, so the player is set aside and no loss is recorded.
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
        // Check before building, because a build would copy any secret that is among the player's files.
        self.check_reach(player, spec).map_err(usage)?;
        // A build can fail in any way if its temporary files are deleted. To detect that, make an empty temporary
        // folder now, and see whether it still exists after a failure.
        let witness = (self.span == Span::Series).then(Scratch::new).transpose();
        let witness = witness.map_err(|error| AdmissionError::of(&error.into()))?;
        let ready = self.build(player, spec, rebuild).and_then(|built| self.snapshot(player, built));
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
        // Setting up a game takes time, so do it only when the player's source code will be checked for another
        // dialect.
        let may_differ = !checklist.dialects.is_empty()
            && !matches!(player.source, Source::Command { .. } | Source::Builtin(_));
        let position = may_differ.then(|| self.first_position(spec).ok()).flatten();
        let how = Preparation {
            game,
            sandbox: self.sandbox(),
            lenient_build: spec.lenient_build,
            requirements: spec.requirements.as_deref(),
            is_users_own: self.authors != Authors::Class && !player.is_handed_in(),
            tester: &TrialRoom { lineup: self, spec, spare: OnceCell::new() },
            rebuild,
            // A handed-in player is always built in a copy. A build in its own folder could remove the note that makes
            // the folder run in the sandbox.
            builds_in_copy: self.authors == Authors::Class && self.sandbox.is_some() || player.is_handed_in(),
            is_built_in: false,
            other_dialect: position.and_then(|position| checklist.other_dialect(&position.settings)),
        };
        Player::prepare(player, how)
    }

    /// Copies the player's files if its games must run a copy: in a series, or when the player was built in a copy.
    /// Later runs reuse a built copy, so no game may change it.
    fn snapshot(&self, spec: &PlayerSpec, player: Player) -> Result<Ready> {
        let snapshot = match &player.program {
            Some(program)
                if spec.kind() == PlayerKind::Program && (self.span == Span::Series || program.is_copy) =>
            {
                Some((PlayerSnapshot::new(program)?, Version::of(spec)))
            }
            _ => None,
        };
        Ok(Ready { player, snapshot })
    }

    /// Fails if the sandbox is on and the player could read a secret or another player's files.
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

    /// Registers a file or folder as a secret, if the sandbox is on. Fails if any player could read it. A player that
    /// is admitted later is checked against it too.
    fn hide(&self, secret: &Path) -> Result<()> {
        if self.sandbox.is_some() { lock(&self.secrets).add_secret(secret) } else { Ok(()) }
    }

    /// Sets up the game of `spec`. If the game has hidden information, the files that it reads are registered as
    /// secrets.
    pub fn first_position(&self, spec: &GameSpec) -> Result<FirstPosition> {
        let position = FirstPosition::of(spec, &self.files)?;
        if self.sandbox.is_some() && spec.game.info().has_secrets {
            self.files.texts().iter().try_for_each(|(path, _)| self.hide(path))?;
        }
        spec.from.iter().try_for_each(|(log, _)| self.hide(log))?;
        Ok(position)
    }

    /// Sets up a game like `spec` on every map and with every `files:` player. This finds mistakes before a series
    /// starts, and reads all the files that its games will need.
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
                let players = SeatList::filled(spec.seats(), player.clone());
                self.first_position(&GameSpec { map, players, ..spec.clone() })?;
            }
        }
        Ok(())
    }
}

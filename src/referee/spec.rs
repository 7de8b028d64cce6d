//! Everything that decides one game, and the command line that plays that game again.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::outside::RecordedRules;
use crate::games::registry::{GameEntry, Registry};
use crate::games::terms::{Clock, SandboxPolicy, running_flags};
use crate::games::{Options, Seat, SeatList, Seed};
use crate::intake::{PlayerSpec, Requirements};
use crate::log::Start;
use crate::text::{OsText, shell_command};

/// Everything that decides one game. A command that plays many games makes one spec, and copies it with other seeds and
/// players.
///
/// Rules cannot be sent to another host, so a spec is sent there as a `GameSpec<()>`.
#[derive(Clone, Serialize, Deserialize)]
pub struct GameSpec<Game = Arc<GameEntry>> {
    pub game: Game,
    pub options: Options,
    pub map: Option<OsText>,
    /// Whether the game is part of a series. If so, a game that has no randomness of its own is made to vary with the
    /// seed.
    pub in_series: bool,
    /// The settings in the form that a log stores. If present, they replace `options`, `map` and `in_series`.
    pub settings: Option<Value>,
    /// A log, and how many of its moves are made before the players take over.
    #[serde(default)]
    pub from: Option<(OsText, u32)>,
    pub seed: Seed,
    /// The player in each seat. This list decides how many seats the game has.
    pub players: SeatList<PlayerSpec>,
    /// The name to show for each seat. If the list is empty, the players' own names are shown.
    pub names: SeatList<String>,
    pub clock: Clock,
    /// How long a player has to exit after its game, if the user chose that.
    #[serde(default)]
    pub exit_time: Option<Duration>,
    /// Whether every JSON player is sent its legal moves.
    pub legal_moves: bool,
    pub sandbox: Option<SandboxPolicy>,
    pub lenient_build: bool,
    pub requirements: Option<Arc<Requirements>>,
    pub variation: Option<(Seat, Variation)>,
}

/// An unusual way to treat one seat, to test whether its player still works.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variation {
    PromptsInParts,
    /// The player is run and greeted under another file name.
    OtherName,
    /// The player's input ends after its first reply.
    InputEndsEarly,
    /// The player is asked for its first few moves, and after that only now and then. The referee plays its other
    /// moves.
    SampledTurns,
    /// Once the player has thought for this long in all, it is not asked again, and resigns with no fault.
    ThinkingLimit(Duration),
}

impl<Game> GameSpec<Game> {
    pub fn seats(&self) -> usize {
        self.players.count()
    }

    pub fn with_game<Other>(self, game: Other) -> GameSpec<Other> {
        GameSpec {
            game,
            options: self.options,
            map: self.map,
            in_series: self.in_series,
            settings: self.settings,
            from: self.from,
            seed: self.seed,
            players: self.players,
            names: self.names,
            clock: self.clock,
            exit_time: self.exit_time,
            legal_moves: self.legal_moves,
            sandbox: self.sandbox,
            lenient_build: self.lenient_build,
            requirements: self.requirements,
            variation: self.variation,
        }
    }
}

impl GameSpec {
    /// Returns a spec in which the game's default built-in player plays itself, with default settings.
    pub fn new(game: &Arc<GameEntry>, seed: Seed) -> GameSpec {
        GameSpec {
            game: Arc::clone(game),
            options: Options::default(),
            map: None,
            in_series: false,
            settings: None,
            from: None,
            seed,
            players: SeatList::filled(game.info().seats[0], PlayerSpec::builtin(game.default_player())),
            names: SeatList::default(),
            clock: Clock::DEFAULT,
            exit_time: None,
            legal_moves: false,
            sandbox: None,
            lenient_build: game.lenient_build,
            requirements: None,
            variation: None,
        }
    }

    /// Returns this spec with `seats` seats, or with the usual number for its options. The default built-in player takes
    /// every seat.
    pub fn with_seats(self, seats: Option<usize>) -> Result<GameSpec, String> {
        let seats = seats.unwrap_or_else(|| self.game.rules.usual_seats(&self.options));
        self.game.info().check_seats(seats)?;
        Ok(GameSpec {
            players: SeatList::filled(seats, PlayerSpec::builtin(self.game.default_player())),
            ..self
        })
    }

    /// Returns the spec of the game that `log` recorded, with a `replay:` player in every seat.
    pub fn recorded(start: &Start, log: &OsText, games: &Registry) -> Result<GameSpec> {
        let game = match (start.game_among(games), &start.rules) {
            (Err(_), Some(rules)) => Arc::new(GameEntry::bare(Box::new(RecordedRules::new(
                &start.game,
                start.players.len(),
                rules.clone(),
            )))),
            (found, _) => found.map_err(anyhow::Error::msg)?,
        };
        Ok(GameSpec {
            settings: Some(start.settings.clone()),
            players: SeatList::filled(start.players.len(), PlayerSpec::replay(log)),
            from: start.from_move.map(|moves| (log.clone(), moves)),
            clock: start.clock(),
            sandbox: start.sandbox_settings,
            lenient_build: start.players.iter().any(|player| player.lenient_build),
            ..GameSpec::new(&game, start.seed)
        })
    }

    /// Checks the number of opponents that are named for the seats besides one player's. The error is worded to follow
    /// the name of the option.
    pub fn check_opponents(&self, named: usize) -> Result<(), String> {
        match self.seats() - 1 {
            0 => Err("does not go with a solo game".to_owned()),
            others if named == others || named == 1 => Ok(()),
            1 => Err(format!("names {named} players, but the game has one other seat")),
            others => Err(format!(
                "names {named} players; name one for all of the {others} other seats, or one for each"
            )),
        }
    }

    /// Returns a registry that holds only this game, for reading its logs.
    pub fn registry(&self) -> Registry {
        Registry::of([Arc::clone(&self.game)])
    }

    /// Returns the command that plays this game again. Every such command that gridref prints is made here.
    ///
    /// The command cannot express `settings` or `variation`, because they have no option. When it runs, it gets
    /// `settings` from the log of a `replay:` seat.
    pub fn command_line(&self, log: Option<&str>) -> String {
        let mut words: Vec<OsText> = vec!["referee".into(), "play".into(), self.game.typed()];
        if self.seats() != 2 {
            words.push(format!("--seats={}", self.seats()).into());
        }
        for seat in self.players.seats() {
            words.extend([format!("--p{seat}").into(), self.players[seat].typed.clone()]);
        }
        words.push(format!("--seed={}", self.seed).into());
        words.extend(self.map.iter().map(|map| map.prefixed("--map=")));
        if let Some((log, moves)) = &self.from {
            words.extend([log.prefixed("--from="), format!("--move={moves}").into()]);
        }
        words.extend(self.options.flags());
        if self.in_series {
            words.push("--series".into());
        }
        words.extend(self.running_flags());
        if let Some(log) = log {
            words.extend(["--log".into(), log.into()]);
        }
        shell_command(words)
    }

    /// Returns the command that checks `player` in games like this one.
    pub fn check_command(&self, player: &str) -> String {
        let mut words: Vec<OsText> = vec!["referee".into(), "check".into(), self.game.typed(), player.into()];
        words.extend((self.seats() != 2).then(|| format!("--seats={}", self.seats()).into()));
        words.extend(self.map.iter().map(|map| map.prefixed("--map=")));
        words.extend(self.options.flags());
        words.extend(self.in_series.then(|| "--series".into()));
        words.extend(self.running_flags());
        shell_command(words)
    }

    /// Returns the options that say how the players are built and run.
    fn running_flags(&self) -> Vec<OsText> {
        let flags = running_flags(self.clock, self.legal_moves, self.sandbox);
        let mut flags: Vec<OsText> = flags.into_iter().map(OsText::from).collect();
        if self.sandbox.is_none() && self.players.0.iter().any(PlayerSpec::is_handed_in) {
            flags.push("--sandbox=off".into());
        }
        if self.lenient_build {
            flags.push("--lenient-build".into());
        }
        flags.extend(self.requirements.iter().map(|course| course.file.prefixed("--requirements=")));
        flags
    }
}

pub fn random_seed() -> Result<Seed> {
    Ok(Seed::from_entropy(random_bits()?))
}

/// Returns a random seed from which the seeds of many games are derived.
///
/// Players see the derived seeds, so this seed must be too large to find by search. It has 63 bits, the most that a
/// TOML file can hold.
pub fn secret_seed() -> Result<Seed> {
    Ok(Seed::from(random_bits()? >> 1))
}

fn random_bits() -> Result<u64> {
    getrandom::u64().map_err(|error| anyhow!("cannot pick a seed ({error}); give --seed"))
}

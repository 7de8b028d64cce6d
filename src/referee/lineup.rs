//! From a planned game to one whose players are running.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Conditions, Match};
use crate::games::{BySeat, Rules, Seat, Seed, Table};
use crate::log::{self, Event, PlayerInfo, Reader, Replay, Start};
use crate::player::{Console, Entrant, Kind, Player, Program, Remote, Response};

/// Where `human` seats play.
pub enum People {
    Absent,
    AtConsole(Console),
    Remote(BySeat<Option<Remote>>),
}

/// One game, ready to start.
pub struct Fixture<'a> {
    pub table: Box<dyn Table>,
    pub settings: Value,
    pub seed: Seed,
    pub entrants: BySeat<&'a Entrant>,
    pub(super) scripts: BySeat<Option<Vec<String>>>,
}

impl<'a> Fixture<'a> {
    pub fn new(rules: &Rules, settings: Value, seed: Seed, entrants: BySeat<&'a Entrant>) -> Result<Self> {
        let table = (rules.open)(&settings, seed).map_err(anyhow::Error::msg)?;
        Ok(Fixture { table, settings, seed, entrants, scripts: BySeat::default() })
    }

    /// Starts the players. It must be called within a runtime.
    pub fn seat(mut self, conditions: &Conditions, mut people: People) -> Result<Match> {
        let seated = Seat::BOTH.into_iter().filter(|&seat| self.table.is_seated(seat));
        let players = seated.map(|seat| describe(self.entrants[seat], conditions)).collect();
        let occupants = BySeat::try_from_fn(|seat| match self.table.is_seated(seat) {
            true => self.occupy(seat, conditions, &mut people).map(Some),
            false => Ok(None),
        })?;
        let start = Start {
            version: log::VERSION,
            game: self.table.info().name.to_owned(),
            seed: self.seed,
            players,
            time_ms: conditions.clock.per_move.as_millis(),
            startup_ms: conditions.clock.startup.as_millis() as u64,
            sandbox: conditions
                .sandbox
                .as_ref()
                .map(|sandbox| sandbox.protections.clone())
                .unwrap_or_default(),
            settings: self.settings,
        };
        Ok(Match::new(start, self.table, occupants, conditions.clock))
    }

    fn occupy(&mut self, seat: Seat, conditions: &Conditions, people: &mut People) -> Result<Player> {
        let entrant = self.entrants[seat];
        Ok(match (&entrant.kind, people) {
            (Kind::Program(launch), _) => {
                let program = Program::start(
                    launch,
                    seat,
                    self.table.framing(),
                    conditions.stderr,
                    conditions.sandbox.clone(),
                );
                Player::Program(Box::new(
                    program.with_context(|| format!("cannot start `{}`", entrant.spec))?,
                ))
            }
            (Kind::Files(_), _) => {
                Player::Script(self.scripts[seat].take().into_iter().flatten().map(Response::from).collect())
            }
            (Kind::Replay(log), _) => Player::Script(recorded_replies(log, seat)?),
            (Kind::Person, People::AtConsole(console)) => Player::Person(console.clone()),
            (Kind::Person, People::Remote(remotes)) => {
                Player::Remote(remotes[seat].take().context("nobody is in that seat")?)
            }
            (Kind::Person, People::Absent) => {
                anyhow::bail!("a person can only take a seat in `referee play`")
            }
        })
    }
}

fn describe(entrant: &Entrant, conditions: &Conditions) -> PlayerInfo {
    let mut info =
        PlayerInfo { name: entrant.name.clone(), player: entrant.spec.clone(), ..PlayerInfo::default() };
    if let Some(launch) = entrant.launch() {
        info.command = Some(launch.typed.clone());
        info.folder = launch.folder.as_ref().map(|folder| folder.display().to_string());
        info.protocol = launch.protocol;
        info.legal_moves = launch.legal_moves || conditions.legal_moves;
    }
    info
}

fn recorded_replies(log: &Path, seat: Seat) -> Result<VecDeque<Response>> {
    let mut replay = Replay::new(Reader::open(log)?)?;
    let mut replies = VecDeque::new();
    while let Some(event) = replay.advance()? {
        if event.turn().is_some_and(|(mover, _)| mover == seat) {
            replies.push_back(match (event.reply(), &event) {
                (Some(reply), _) => reply.to_owned().into(),
                (None, Event::Fault(setback) | Event::Retire(setback)) => {
                    Response::Failed(setback.failure.clone())
                }
                (None, _) => Response::Resigned,
            });
        }
    }
    Ok(replies)
}

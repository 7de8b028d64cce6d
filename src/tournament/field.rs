//! The players of a series, and how a scheduled game between some of them becomes a `GameSpec`.

use crate::games::{Seat, SeatList, Seed};
use crate::intake::PlayerSpec;
use crate::referee::GameSpec;
use crate::text::{OsText, printable};

#[derive(Clone)]
pub struct Field {
    /// The settings that all games share. Each game has its own players, seed and map.
    pub template: GameSpec,
    /// The players, each with a unique name.
    pub players: Vec<(String, PlayerSpec)>,
    pub maps: Vec<OsText>,
}

/// One game of a schedule.
#[derive(Clone, Debug)]
pub struct ScheduledGame {
    /// The player in each seat, as an index into the list of players.
    pub seats: SeatList<usize>,
    /// The number of the round, which chooses the map.
    pub round: u64,
    pub seed: Seed,
}

impl ScheduledGame {
    /// The first seat that has this player, if any.
    pub fn seat_of(&self, player: usize) -> Option<Seat> {
        self.seats.seats().find(|&seat| self.seats[seat] == player)
    }
}

impl Field {
    pub fn spec(&self, game: &ScheduledGame) -> GameSpec {
        GameSpec {
            seed: game.seed,
            map: self.maps.get(game.round as usize % self.maps.len().max(1)).cloned(),
            players: game.seats.map(|&player| self.players[player].1.clone()),
            names: game.seats.map(|&player| self.players[player].0.clone()),
            ..self.template.clone()
        }
    }
}

/// Gives each player a unique name. `players` holds each one's short name and the text that was typed for it.
///
/// The short name is used unless a different player shares it, and then the typed text is used. A number is added to a
/// name that is already taken.
pub fn distinct_names(players: &[(String, String)]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (short, typed) in players {
        let is_shared = players.iter().any(|(other, other_typed)| other == short && other_typed != typed);
        let base = if is_shared { printable(typed).into_owned() } else { short.clone() };
        let numbered = (2..).map(|number| format!("{base} #{number}"));
        names.extend([base.clone()].into_iter().chain(numbered).find(|name| !names.contains(name)));
    }
    names
}

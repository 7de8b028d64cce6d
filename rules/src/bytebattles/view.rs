//! What a ByteBattles seat knows: all but the unrevealed enemy links and the unplayed enemy cards.

use serde::{Deserialize, Serialize};

use super::abilities::Ability;
use super::link::{Identity, Link, Square};
use super::state::{BoardState, Card, Terrain};
use crate::text::joined;
use crate::{BySeat, Seat};

pub(super) const FIREWALLS: BySeat<char> = BySeat(['m', 'w']);
pub(super) const WALL: char = 'X';

/// What the seat is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Links,
    Cards,
    /// The seat may play a card or make a move.
    Turn,
    Move,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct View {
    pub seat: Seat,
    pub phase: Phase,
    pub you: Vec<Played>,
    pub opponent: Vec<Played>,
    pub board: Vec<String>,
    pub own: SideView,
    pub enemy: SideView,
    pub moves_left: u8,
    pub turns_left: u32,
    #[serde(skip)]
    pub(super) turns: u32,
    #[serde(skip)]
    pub(super) latest: Option<(Seat, Vec<Square>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    pub action: String,
    pub result: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SideView {
    pub data: u8,
    pub viruses: u8,
    pub links: Vec<LinkView>,
    pub firewalls: Vec<Square>,
    /// For the seat's own side, the whole hand in order. For the enemy, only the played cards, sorted by letter.
    pub cards: Vec<CardView>,
    pub cards_left: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinkView {
    pub name: char,
    pub identity: Option<Identity>,
    pub at: Option<Square>,
    pub previous: Option<Square>,
    pub revealed: bool,
    pub boosted: bool,
    pub polarized: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CardView {
    pub letter: char,
    pub used: bool,
}

impl SideView {
    /// The links as two lines, such as `a: V1 b: D4 c: V3 d: V2`.
    pub(super) fn link_lines(&self) -> impl Iterator<Item = String> {
        let entry = |link: &LinkView| {
            format!("{}: {}", link.name, link.identity.map_or("?".to_owned(), String::from))
        };
        self.links.chunks(4).map(move |links| joined(links.iter().map(entry), " "))
    }

    /// Returns lines that list the boosted and the revealed links still on the board. The links' letters do not show
    /// this.
    pub(super) fn status_lines(&self) -> impl Iterator<Item = String> {
        let list = |label: &str, has: fn(&LinkView) -> bool| {
            let names = self.links.iter().filter(|link| link.at.is_some() && has(link)).map(|link| link.name);
            labelled(label, joined(names, " "))
        };
        [list("Boosted", |link| link.boosted), list("Revealed", |link| link.revealed)].into_iter().flatten()
    }

    pub(super) fn played_line(&self) -> Option<String> {
        let played =
            self.cards.iter().filter(|card| card.used).filter_map(|card| Ability::lettered(card.letter));
        labelled("Played", joined(played.map(|ability| ability.name), ", "))
    }

    pub(super) fn downloaded_line(&self) -> String {
        format!("Downloaded: {}D, {}V", self.data, self.viruses)
    }
}

fn labelled(label: &str, list: String) -> Option<String> {
    (!list.is_empty()).then(|| format!("{label}: {list}"))
}

impl View {
    pub fn side(&self, seat: Seat) -> &SideView {
        if seat == self.seat { &self.own } else { &self.enemy }
    }

    /// Rebuilds the position from this view, with this seat to move. Unknown links get placeholder identities, and the
    /// enemy has no cards to play.
    pub fn state(&self) -> BoardState {
        let mut state = BoardState::new(self.turns_left);
        (state.mover, state.moves_left, state.may_use_ability) =
            (self.seat, self.moves_left, self.phase == Phase::Turn);
        for (square, _) in
            Square::all().zip(self.board.concat().chars()).filter(|(_, symbol)| *symbol == WALL)
        {
            state.build(square, Terrain::Wall);
        }
        for seat in Seat::BOTH {
            let seen = self.side(seat);
            seen.firewalls.iter().for_each(|&square| state.build(square, Terrain::Firewall(seat)));
            let side = &mut state.sides[seat];
            (side.data, side.viruses) = (seen.data, seen.viruses);
            for (link, seen) in side.links.iter_mut().zip(&seen.links) {
                let LinkView { identity, at, previous, revealed, boosted, polarized, .. } = *seen;
                *link = Link {
                    identity: identity.unwrap_or(link.identity),
                    at,
                    previous,
                    revealed,
                    boosted,
                    polarized,
                };
            }
            side.cards.iter_mut().for_each(|card| card.used = true);
            for (card, seen) in side.cards.iter_mut().zip(&seen.cards) {
                *card = Card::new(Ability::lettered(seen.letter).unwrap_or(card.ability()), seen.used);
            }
        }
        state
    }
}

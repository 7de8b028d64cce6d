//! The position, and how links move in it. A position is small enough to copy at every node of a search.

use std::ops::{Index, IndexMut};

use super::link::{Identity, Link, LinkId, SIDE, Square};
use crate::{BySeat, Direction, Seat};

/// The game ends when a side has downloaded this many links of one kind.
pub const GOAL: u8 = 4;
/// The number of cards that each side holds.
pub const HAND: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terrain {
    Open,
    Port(Seat),
    Firewall(Seat),
    Wall,
}

#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// The card's index in `ABILITIES`.
    pub kind: u8,
    pub used: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub links: [Link; 8],
    pub cards: [Card; HAND],
    pub data: u8,
    pub viruses: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct BoardState {
    pub sides: BySeat<Side>,
    terrain: [Terrain; (SIDE * SIDE) as usize],
    pub mover: Seat,
    pub moves_left: u8,
    pub may_use_ability: bool,
    pub turns_left: u32,
    /// Neither side can move.
    pub deadlocked: bool,
}

/// Where a legal move ends.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    Square(Square),
    /// Off the far edge, or into an enemy port.
    Out,
}

impl BoardState {
    /// Creates the starting position. The links' identities and the cards are placeholders until each side has chosen.
    pub fn new(turns: u32) -> BoardState {
        let side = |owner| {
            let link = |index: usize| Link {
                identity: Identity::set()[index],
                at: Some(LinkId { owner, index: index as u8 }.home()),
                previous: None,
                revealed: false,
                boosted: false,
                polarized: false,
            };
            let cards = [Card { kind: 0, used: false }; HAND];
            Side { links: std::array::from_fn(link), cards, data: 0, viruses: 0 }
        };
        let mut terrain = [Terrain::Open; _];
        for column in [3, 4] {
            terrain[Square(0, column).index()] = Terrain::Port(Seat::One);
            terrain[Square(SIDE - 1, column).index()] = Terrain::Port(Seat::Two);
        }
        let sides = BySeat::from_fn(side);
        BoardState {
            sides,
            terrain,
            mover: Seat::One,
            moves_left: 1,
            may_use_ability: true,
            turns_left: turns,
            deadlocked: false,
        }
    }

    pub fn terrain(&self, square: Square) -> Terrain {
        self.terrain[square.index()]
    }

    pub(super) fn build(&mut self, square: Square, terrain: Terrain) {
        self.terrain[square.index()] = terrain;
    }

    pub fn link_at(&self, square: Square) -> Option<LinkId> {
        self.link_of(Seat::One, square).or_else(|| self.link_of(Seat::Two, square))
    }

    fn link_of(&self, owner: Seat, square: Square) -> Option<LinkId> {
        let index = self.sides[owner].links.iter().position(|link| link.at == Some(square))?;
        Some(LinkId { owner, index: index as u8 })
    }

    pub fn winner(&self) -> Option<Seat> {
        Seat::BOTH
            .into_iter()
            .find(|&seat| self.sides[seat].data >= GOAL || self.sides[seat.other()].viruses >= GOAL)
    }

    pub fn is_over(&self) -> bool {
        self.winner().is_some() || self.deadlocked || self.turns_left == 0
    }

    /// The square that a move aims at, which may be off the board.
    pub fn aim(&self, link: LinkId, direction: Direction) -> Option<Square> {
        Some(self[link].at?.moved(direction, 1 + i8::from(self[link].boosted)))
    }

    pub(super) fn destination(
        &self,
        link: LinkId,
        direction: Direction,
    ) -> Result<Destination, &'static str> {
        let to = self.aim(link, direction).ok_or("that link has been downloaded")?;
        if !to.is_on_board() {
            let leaves_by_far_edge = direction == link.forward();
            return leaves_by_far_edge
                .then_some(Destination::Out)
                .ok_or("a link may leave the board only by the far edge");
        }
        match self.terrain(to) {
            Terrain::Wall => Err("a link may not land on a wall"),
            Terrain::Port(owner) if owner == link.owner => Err("a link may not land on its own side's port"),
            Terrain::Port(_) => Ok(Destination::Out),
            _ if self.link_of(link.owner, to).is_some() => {
                Err("a link may not land on another of its own side")
            }
            _ => Ok(Destination::Square(to)),
        }
    }

    pub(super) fn step(&mut self, link: LinkId, direction: Direction) -> Result<&'static str, &'static str> {
        let destination = self.destination(link, direction)?;
        (self.moves_left, self.may_use_ability) = (self.moves_left - 1, false);
        self[link].boosted = false;
        self[link].previous = self[link].at;
        Ok(match destination {
            Destination::Square(to) => self.land(link, to),
            Destination::Out => {
                self.download(link.owner, link);
                "escaped"
            }
        })
    }

    /// Puts a link on a square, and says in a word what happened. An enemy firewall acts first, and then any battle is
    /// fought.
    pub(super) fn land(&mut self, link: LinkId, to: Square) -> &'static str {
        let enemy = link.owner.other();
        if self.terrain(to) == Terrain::Firewall(enemy) {
            self[link].revealed = true;
            if self[link].identity.is_virus {
                self.download(link.owner, link);
                return "burned";
            }
        }
        self[link].at = Some(to);
        let Some(defender) = self.link_of(enemy, to) else { return "moved" };
        let wins = self[link].identity.strength >= self[defender].identity.strength;
        let (winner, loser) = if wins { (link, defender) } else { (defender, link) };
        self[winner].revealed = true;
        self.download(winner.owner, loser);
        if wins { "won" } else { "lost" }
    }

    pub(super) fn download(&mut self, by: Seat, link: LinkId) {
        self[link] = Link { at: None, previous: None, revealed: true, boosted: false, ..self[link] };
        match self[link].identity.is_virus {
            true => self.sides[by].viruses += 1,
            false => self.sides[by].data += 1,
        }
    }
}

impl Index<LinkId> for BoardState {
    type Output = Link;

    fn index(&self, link: LinkId) -> &Link {
        &self.sides[link.owner].links[usize::from(link.index)]
    }
}

impl IndexMut<LinkId> for BoardState {
    fn index_mut(&mut self, link: LinkId) -> &mut Link {
        &mut self.sides[link.owner].links[usize::from(link.index)]
    }
}

//! The ability cards. To add an ability, add an entry to [`ABILITIES`].

use std::fmt;

use super::link::{LinkId, Square};
use super::state::{BoardState, Card, Terrain};
use crate::Seat;

pub const MOST_OF_A_KIND: usize = 2;

pub struct Ability {
    pub letter: char,
    pub name: &'static str,
    pub about: &'static str,
    pub effect: Effect,
}

/// The kind of target that a card takes, and what the card does for the seat that plays it.
///
/// The caller has checked that the target is on the board. An effect that rejects the play must leave the game
/// unchanged. A rejection must not depend on the identity of an unrevealed enemy link.
pub enum Effect {
    Untargeted(fn(&mut BoardState)),
    OnLink(fn(&mut BoardState, Seat, LinkId) -> Result<(), &'static str>),
    OnEmptySquare(fn(Seat) -> Terrain),
}

pub static ABILITIES: &[Ability] = &[
    Ability {
        letter: 'L',
        name: "Link Boost",
        about: "your link's next move is exactly two squares",
        effect: Effect::OnLink(|state, user, link| {
            require(link.owner == user, "Link Boost is for a link of your own")?;
            state[link].boosted = true;
            Ok(())
        }),
    },
    Ability {
        letter: 'F',
        name: "Firewall",
        about: "enemy links that land on the square are revealed, and viruses go back to their owner",
        effect: Effect::OnEmptySquare(Terrain::Firewall),
    },
    Ability {
        letter: 'D',
        name: "Download",
        about: "you download an enemy link",
        effect: Effect::OnLink(|state, user, link| {
            require(link.owner != user, "Download is for an enemy link")?;
            state.download(user, link);
            Ok(())
        }),
    },
    Ability {
        letter: 'S',
        name: "Scan",
        about: "reveals an enemy link",
        effect: Effect::OnLink(|state, user, link| {
            require(link.owner != user && !state[link].revealed, "Scan is for an unrevealed enemy link")?;
            state[link].revealed = true;
            Ok(())
        }),
    },
    Ability {
        letter: 'P',
        name: "Polarize",
        about: "swaps data and virus, in your link or a revealed enemy one",
        effect: Effect::OnLink(|state, user, link| {
            require(
                link.owner == user || state[link].revealed,
                "Polarize is for your own link or a revealed one",
            )?;
            state[link].identity.is_virus ^= true;
            state[link].polarized ^= true;
            Ok(())
        }),
    },
    Ability {
        letter: 'W',
        name: "Wall",
        about: "no link may land on the square",
        effect: Effect::OnEmptySquare(|_| Terrain::Wall),
    },
    Ability {
        letter: 'B',
        name: "Backup",
        about: "any link goes back to the square that it last moved from",
        effect: Effect::OnLink(|state, _, link| {
            let back: Square = state[link].previous.ok_or("Backup is for a link that has moved")?;
            require(state.link_at(back).is_none(), "a link now stands on its previous square")?;
            require(state.terrain(back) != Terrain::Wall, "a wall now stands on its previous square")?;
            state.land(link, back);
            state[link].previous = None;
            Ok(())
        }),
    },
    Ability {
        letter: 'M',
        name: "MoveTwice",
        about: "you make two moves this turn",
        effect: Effect::Untargeted(|state| state.moves_left = 2),
    },
];

fn require(condition: bool, rule: &'static str) -> Result<(), &'static str> {
    if condition { Ok(()) } else { Err(rule) }
}

impl Ability {
    pub fn lettered(letter: char) -> Option<&'static Ability> {
        ABILITIES.iter().find(|ability| ability.letter.eq_ignore_ascii_case(&letter))
    }

    /// Returns the placeholder for the target that follows `ability N` in a reply.
    pub fn usage(&self) -> &'static str {
        match self.effect {
            Effect::Untargeted(_) => "",
            Effect::OnLink(_) => " LINK",
            Effect::OnEmptySquare(_) => " ROW COLUMN",
        }
    }
}

impl Card {
    pub fn new(ability: &Ability, used: bool) -> Card {
        let kind = ABILITIES.iter().position(|known| known.letter == ability.letter);
        Card { kind: kind.unwrap_or(0) as u8, used }
    }

    pub fn ability(self) -> &'static Ability {
        &ABILITIES[usize::from(self.kind)]
    }
}

impl fmt::Debug for Ability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

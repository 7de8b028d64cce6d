//! A ByteBattles view as numbers.

use std::sync::LazyLock;

use super::abilities::{ABILITIES, MOST_OF_A_KIND};
use super::link::{SIDE, Square};
use super::notation::{Action, all_hands};
use super::settings::SHUFFLED;
use super::state::{BoardState, GOAL, HAND, Terrain};
use super::view::SideView;
use super::{Phase, View};
use crate::{Direction, Encoding, Planes, Seat};

const SQUARES: usize = (SIDE * SIDE) as usize;

// The planes of one side. The seat's own side comes first, and then the enemy's.
const DATA: usize = 0;
const VIRUS: usize = 1;
const UNKNOWN: usize = 2;
const STRENGTH: usize = 3;
const REVEALED: usize = 4;
const BOOSTED: usize = 5;
const FIREWALL: usize = 6;
const PORT: usize = 7;
const DATA_DOWNLOADED: usize = 8;
const VIRUSES_DOWNLOADED: usize = 9;
const CARDS_LEFT: usize = 10;
const PLANES_OF_A_SIDE: usize = 11;

// The planes after those. The last ones have one plane for each kind of card.
const WALL: usize = 2 * PLANES_OF_A_SIDE;
const MAY_PLAY_A_CARD: usize = WALL + 1;
const MOVES_LEFT: usize = WALL + 2;
const READY_CARDS: usize = WALL + 3;

/// The actions are the steps, the card plays, `random` for the links, and then the hands.
const FIRST_CARD_PLAY: usize = Direction::ALL.len() * SQUARES;
static HANDS: LazyLock<Vec<String>> = LazyLock::new(all_hands);

fn shuffle_action() -> usize {
    FIRST_CARD_PLAY + ABILITIES.len() * SQUARES
}

fn place_of(Square(row, column): Square) -> [usize; 2] {
    [row as usize, column as usize]
}

/// Numbers a step by its direction and its link's square, and a card play by the kind of card and its target's square.
fn action_number(state: &BoardState, action: Action) -> usize {
    let square = state.touched_by(action).first().map_or(0, |square| square.index());
    let block = match action {
        Action::Step(_, direction) => Direction::ALL.iter().take_while(|&&other| other != direction).count(),
        Action::Card(slot, _) => {
            Direction::ALL.len() + usize::from(state.sides[state.mover].cards[slot].kind)
        }
    };
    block * SQUARES + square
}

fn add_side(planes: &mut Planes, first: usize, side: &SideView) {
    for link in &side.links {
        let Some(at) = link.at.map(place_of) else { continue };
        let kind = link.identity.map_or(UNKNOWN, |identity| if identity.is_virus { VIRUS } else { DATA });
        planes.set(first + kind, at, 1.0);
        planes.set(
            first + STRENGTH,
            at,
            link.identity.map_or(0.0, |identity| f32::from(identity.strength) / 4.0),
        );
        planes.set(first + REVEALED, at, link.revealed.into());
        planes.set(first + BOOSTED, at, link.boosted.into());
    }
    planes.fill(first + DATA_DOWNLOADED, f32::from(side.data) / f32::from(GOAL));
    planes.fill(first + VIRUSES_DOWNLOADED, f32::from(side.viruses) / f32::from(GOAL));
    planes.fill(first + CARDS_LEFT, side.cards_left as f32 / HAND as f32);
}

impl Encoding for View {
    fn planes(&self) -> Planes {
        let mut planes = Planes::zeros([READY_CARDS + ABILITIES.len(), SIDE as usize, SIDE as usize]);
        let first_of = |owner: Seat| if owner == self.seat { 0 } else { PLANES_OF_A_SIDE };
        for owner in Seat::BOTH {
            add_side(&mut planes, first_of(owner), self.side(owner));
        }
        let state = self.state();
        for square in Square::all() {
            let plane = match state.terrain(square) {
                Terrain::Open => continue,
                Terrain::Port(owner) => first_of(owner) + PORT,
                Terrain::Firewall(owner) => first_of(owner) + FIREWALL,
                Terrain::Wall => WALL,
            };
            planes.set(plane, place_of(square), 1.0);
        }
        planes.fill(MAY_PLAY_A_CARD, (self.phase == Phase::Turn).into());
        planes.fill(MOVES_LEFT, f32::from(self.moves_left) / 2.0);
        for (plane, kind) in (READY_CARDS..).zip(ABILITIES) {
            let ready = self.own.cards.iter().filter(|card| !card.used && card.letter == kind.letter).count();
            planes.fill(plane, ready as f32 / MOST_OF_A_KIND as f32);
        }
        planes
    }

    fn action_count(&self) -> usize {
        shuffle_action() + 1 + HANDS.len()
    }

    /// Two cards of the same kind share their actions.
    fn legal_actions(&self) -> Vec<(usize, String)> {
        match self.phase {
            Phase::Links => vec![(shuffle_action(), SHUFFLED.to_owned())],
            Phase::Cards => (shuffle_action() + 1..).zip(HANDS.iter().cloned()).collect(),
            Phase::Turn | Phase::Move => {
                let state = self.state();
                let actions = state.steps(self.seat).chain(state.card_plays());
                actions.map(|action| (action_number(&state, action), action.to_string())).collect()
            }
        }
    }
}

//! The ByteBattles champion. It makes many guesses at the hidden links, and searches each guess. It plays the action
//! that is best on average.

use super::progress::progress;
use crate::games::bytebattles::View;
use crate::games::bytebattles::link::{Identity, LinkId};
use crate::games::bytebattles::notation::{Action, Target};
use crate::games::bytebattles::state::BoardState;
use crate::games::{Rng, Seat};

pub const HAND: &str = "DDSSP";
const WIN: i32 = 3000;
/// The value of having downloaded 0 to 3 data. `VIRUSES` is the matching cost of 0 to 3 viruses.
pub const DATA: [i32; 4] = [0, 200, 440, 760];
const VIRUSES: [i32; 4] = [0, 60, 180, 450];

pub fn choose(view: &View, rng: &mut Rng, effort: usize) -> Option<Action> {
    let (known, seat) = (view.state(), view.seat);
    let letter = |slot: usize| known.sides[seat].cards[slot].ability().letter;
    let mut cards = known.card_plays();
    rng.shuffle(&mut cards);
    // Play Scan whenever possible. The search cannot see its value, because every link is known within a guess.
    if let Some(&scan) =
        cards.iter().find(|play| matches!(play, Action::Card(slot, _) if letter(*slot) == 'S'))
    {
        return Some(scan);
    }
    let actions = candidates(&known, cards, rng);
    let guesses = guesses(&known, rng, effort);
    actions.into_iter().max_by_key(|&action| total_value(&guesses, action))
}

/// Returns the mover's steps, and those card plays in `cards` that could matter, in a random order.
pub fn candidates(known: &BoardState, mut cards: Vec<Action>, rng: &mut Rng) -> Vec<Action> {
    let near_enemy = |row: i8, column: i8| {
        let mut squares = known.sides[known.mover.other()].links.iter().filter_map(|link| link.at);
        squares.any(|at| (at.0 - row).abs() + (at.1 - column).abs() == 1)
    };
    cards.retain(|play| !matches!(play, Action::Card(_, Target::Square(at)) if !near_enemy(at.0, at.1)));
    let mut actions: Vec<Action> = known.steps(known.mover).chain(cards).collect();
    rng.shuffle(&mut actions);
    actions
}

pub fn guesses(known: &BoardState, rng: &mut Rng, effort: usize) -> Vec<BoardState> {
    (0..2 * effort).map(|_| known.with_guessed_links(known.mover.other(), rng)).collect()
}

pub fn total_value(guesses: &[BoardState], action: Action) -> i32 {
    // Each search ends with the opponent's answer. After a card, our own move comes first, so search one level deeper.
    let depth = 1 + u32::from(matches!(action, Action::Card(..)));
    guesses.iter().map(|state| value(&after(state, action), state.mover, depth, -2 * WIN, 2 * WIN)).sum()
}

fn after(state: &BoardState, action: Action) -> BoardState {
    let mut next = *state;
    next.apply(action).ok();
    next
}

/// Returns the value of the position for `seat`, by minimax with alpha-beta pruning. It searches moves, but not cards.
fn value(state: &BoardState, seat: Seat, depth: u32, mut floor: i32, mut ceiling: i32) -> i32 {
    if let Some(winner) = state.winner() {
        return (WIN + depth as i32) * if winner == seat { 1 } else { -1 };
    }
    if depth == 0 || state.is_over() {
        return worth(state, seat) - worth(state, seat.other());
    }
    let ours = state.mover == seat;
    for action in state.steps(state.mover) {
        let found = value(&after(state, action), seat, depth - 1, floor, ceiling);
        if ours {
            floor = floor.max(found)
        } else {
            ceiling = ceiling.min(found)
        }
        if floor >= ceiling {
            break;
        }
    }
    if ours { floor } else { ceiling }
}

fn worth(state: &BoardState, seat: Seat) -> i32 {
    let side = &state.sides[seat];
    let link = |link: LinkId| {
        let (rows, Identity { is_virus, strength }) = (progress(state, link)?, state[link].identity);
        let rows = rows + i32::from(state[link].boosted);
        Some(if is_virus {
            rows.min(5)
        } else {
            30 + (rows * rows + 6 * rows) * (4 + i32::from(strength)) / 6
        })
    };
    let card = |letter| match letter {
        'D' => 110,
        'P' => 40,
        _ => 5,
    };
    let cards: i32 =
        side.cards.iter().filter(|held| !held.used).map(|held| card(held.ability().letter)).sum();
    DATA[usize::from(side.data)] - VIRUSES[usize::from(side.viruses)]
        + LinkId::of(seat).filter_map(link).sum::<i32>()
        + cards
}

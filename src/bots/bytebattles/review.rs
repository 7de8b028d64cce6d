//! Rates a move by its average value over guesses at the hidden links.

use super::champion::{DATA, candidates, guesses, total_value};
use crate::games::Rng;
use crate::games::bytebattles::View;
use crate::games::bytebattles::link::Square;
use crate::games::bytebattles::notation::{Action, Target};
use crate::games::bytebattles::state::{BoardState, Terrain};
use crate::games::registry::{Rating, Reviewer};
use crate::text::joined;

const EFFORT: usize = 20;
/// The largest value of a position, in downloads. A win counts as the four downloads that it takes.
const MOST: f64 = 4.0;
/// A value beyond this means that the game is won, or lost, for most guesses.
const NEARLY_DECIDED: f64 = 3.5;

pub const REVIEWER: Reviewer = Reviewer { unit: "downloads", small_loss: 0.1, rate };

fn rate(view: &str, reply: &str, rng: &mut Rng) -> Option<Rating> {
    let view: View = serde_json::from_str(view).ok()?;
    let (known, played) = (view.state(), Action::parse(reply, view.seat).ok()?);
    // Scan is not rated. Every link is known within a guess, so the search cannot see the value of revealing one.
    if matches!(played, Action::Card(slot, _) if known.sides[view.seat].cards[slot].ability().letter == 'S') {
        return None;
    }
    let guesses = guesses(&known, rng, EFFORT);
    let worth = |action| mean_worth(&guesses, action);
    let rated = candidates(&known, known.card_plays(), rng)
        .into_iter()
        .chain([played])
        .map(|action| (worth(action), action));
    let (best, better) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let own = worth(played);
    let cells = |action| known.touched_by(action).into_iter().map(|square| square.spot()).collect();
    let benefit = if best >= NEARLY_DECIDED && own < NEARLY_DECIDED {
        "That very likely wins the game"
    } else if own <= -NEARLY_DECIDED && best > -NEARLY_DECIDED {
        "Your move very likely loses the game"
    } else {
        "That leaves you better placed, on average over what the hidden links could be"
    };
    Some(Rating {
        better: better.to_string(),
        // A move can lose no more than the game.
        loss: (best - own).min(MOST),
        advantage: own,
        reason: format!("{}. {benefit}", describe(&known, &guesses, better)),
        played_cells: cells(played),
        better_cells: cells(better),
    })
}

/// The value of an action in downloads, as a mean over the guesses.
fn mean_worth(guesses: &[BoardState], action: Action) -> f64 {
    let in_downloads =
        |guess| f64::from(total_value(std::slice::from_ref(guess), action)) / f64::from(DATA[1]);
    guesses.iter().map(|guess| in_downloads(guess).clamp(-MOST, MOST)).sum::<f64>() / guesses.len() as f64
}

/// Says what an action does, in words that can follow "which".
fn describe(known: &BoardState, guesses: &[BoardState], action: Action) -> String {
    match action {
        Action::Step(link, direction) => {
            let own = format!("your {}", known[link].identity);
            let aim = known.aim(link, direction).filter(|square| square.is_on_board());
            match aim.map(|square| (known.link_at(square), known.terrain(square))) {
                None | Some((_, Terrain::Port(_))) => format!("downloads {own}"),
                Some((Some(enemy), _)) => format!("attacks {} with {own}", enemy.letter()),
                Some(_) if direction == link.forward() => format!("takes {own} forward"),
                Some(_) => format!("takes {own} {}", direction.word()),
            }
        }
        Action::Card(slot, target) => {
            let name = known.sides[known.mover].cards[slot].ability().name;
            match target {
                Target::None => {
                    format!("plays {name}, for {}", joined(steps_after(guesses, action), " and then "))
                }
                Target::Link(link) => format!("plays {name} on {}", link.letter()),
                Target::Square(Square(row, column)) => format!("puts a {name} on row {row}, column {column}"),
            }
        }
    }
}

/// Returns the best steps with which to end the turn, after a card has been played.
fn steps_after(guesses: &[BoardState], card: Action) -> Vec<Action> {
    let (mut guesses, mut steps, mut next) = (guesses.to_vec(), Vec::new(), Some(card));
    while let Some(action) = next {
        guesses.retain_mut(|guess| guess.apply(action).is_ok() && !guess.may_use_ability && !guess.is_over());
        let options = guesses.iter().take(1).flat_map(|guess| guess.steps(guess.mover));
        let rated = options.map(|step| (mean_worth(&guesses, step), step));
        next = rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, step)| step);
        steps.extend(next);
    }
    steps
}

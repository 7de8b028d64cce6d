//! Rates a move by its average value over guesses at the hidden links.

use super::champion::{DATA, candidates, guesses, total_value};
use crate::games::Rng;
use crate::games::bytebattles::View;
use crate::games::bytebattles::notation::Action;
use crate::games::registry::{Rating, Reviewer};

const EFFORT: usize = 20;
/// The largest value of a position, in downloads. A win counts as the four downloads that it takes.
const MOST: f64 = 4.0;

pub const REVIEWER: Reviewer = Reviewer { unit: "downloads", rate };

fn rate(view: &str, reply: &str, rng: &mut Rng) -> Option<Rating> {
    let view: View = serde_json::from_str(view).ok()?;
    let (known, played) = (view.state(), Action::parse(reply, view.seat).ok()?);
    // Scan is not rated. Every link is known within a guess, so the search cannot see the value of revealing one.
    if matches!(played, Action::Card(slot, _) if known.sides[view.seat].cards[slot].ability().letter == 'S') {
        return None;
    }
    let guesses = guesses(&known, rng, EFFORT);
    let worth = |action| {
        let in_downloads =
            |guess| f64::from(total_value(std::slice::from_ref(guess), action)) / f64::from(DATA[1]);
        guesses.iter().map(|guess| in_downloads(guess).clamp(-MOST, MOST)).sum::<f64>() / guesses.len() as f64
    };
    let rated = candidates(&known, known.card_plays(), rng)
        .into_iter()
        .chain([played])
        .map(|action| (worth(action), action));
    let (best, better) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let own = worth(played);
    let cells = |action| known.touched_by(action).into_iter().map(|square| square.spot()).collect();
    let card = |action| match action {
        Action::Card(slot, _) => known.sides[view.seat].cards[slot].ability().name,
        Action::Step(..) => "a step",
    };
    Some(Rating {
        better: better.to_string(),
        loss: best - own,
        advantage: own,
        reason: format!(
            "is {} where yours was {}, and is worth {:.1} downloads more, on average over what the hidden links could be",
            card(better),
            card(played),
            best - own
        ),
        played_cells: cells(played),
        better_cells: cells(better),
    })
}

//! The random moves that `--opening` plays before the players take over.

use crate::games::outside::RulesError;
use crate::games::{GameInProgress, Rng, Seed};
use crate::log::{Event, Response, judge};

/// How many random choices are tried for each step, in search of one that puts no seat out.
const TRIES: usize = 20;

/// Returns the turns of `steps` random steps from the position `first`. The same seed gives the same turns.
///
/// An opening should leave the game to the players. So it avoids moves that put a seat out, and it stops early if
/// every move that it tries ends the game.
pub fn random_opening(first: &GameInProgress, steps: u64, seed: Seed) -> Result<Vec<Event>, RulesError> {
    let (mut game, mut turns, mut rng) = (first.clone(), Vec::new(), seed.derive("random opening").rng());
    for _ in 0..steps {
        let Some((next, events)) = mildest_step(&game, &mut rng)? else { break };
        game = next;
        turns.extend(events);
    }
    Ok(turns)
}

/// Tries random steps, and returns the first one after which the most seats are to move, with the position after it.
fn mildest_step(
    game: &GameInProgress,
    rng: &mut Rng,
) -> Result<Option<(GameInProgress, Vec<Event>)>, RulesError> {
    let movers = game.status().movers();
    let (mut best, mut most_movers) = (None, 0);
    for _ in 0..TRIES {
        let choose = |seat| Some((seat, Response::from(rng.pick(&game.view(seat).legal_moves())?.clone())));
        let Some(responses) = movers.iter().map(choose).collect::<Option<Vec<_>>>() else { break };
        let mut next = game.clone();
        let turns = judge(&mut next, responses)?;
        let next_movers = next.status().movers().count();
        if next_movers > most_movers {
            (best, most_movers) =
                (Some((next, turns.into_iter().map(|turn| turn.event).collect())), next_movers);
        }
        if most_movers >= movers.count() {
            break;
        }
    }
    Ok(best)
}

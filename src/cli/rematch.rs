//! The rematches that a person in a browser can choose after a game.

use std::path::Path;

use anyhow::Result;

use crate::bots;
use crate::games::Seat;
use crate::intake::{PlayerSpec, Source};
use crate::referee::{GameSpec, random_seed};
use crate::text::{OsText, unused_path};
use crate::visualizer::web::Rematch;

/// Returns the rematches to offer, each with its label. There are none if no person plays, or if a seat is a `replay:`
/// or `files:` player, which cannot play another game.
pub fn offers(spec: &GameSpec) -> Result<Vec<(Rematch, String)>> {
    let sources = || spec.players.0.iter().map(|player| &player.source);
    if !sources().any(|source| *source == Source::Person)
        || sources().any(|source| matches!(source, Source::Replay(_) | Source::Files(_)))
    {
        return Ok(Vec::new());
    }
    let mut offers = vec![(Rematch::Same, "Rematch".to_owned())];
    if spec.seats() > 1 {
        let label = if spec.seats() == 2 { "Swap seats" } else { "Move up a seat" };
        offers.push((Rematch::SwapSeats, label.to_owned()));
        offers.extend(next_builtin(spec).map(|(_, name)| (Rematch::Stronger, format!("Next: {name}"))));
    }
    Ok(offers)
}

/// Returns the spec of a rematch. It has a new seed, because the last game revealed everything that came from the old
/// one. A game that continues from a log keeps its seed.
pub fn spec_of(rematch: Rematch, mut spec: GameSpec) -> Result<GameSpec> {
    let stronger = next_builtin(&spec).map(|(seat, name)| (seat, PlayerSpec::builtin(name)));
    match (rematch, stronger) {
        (Rematch::SwapSeats, _) => spec.players.0.rotate_right(1),
        (Rematch::Stronger, Some((seat, player))) => spec.players[seat] = player,
        _ => {}
    }
    let seed = if spec.from.is_some() { spec.seed } else { random_seed()? };
    Ok(GameSpec { seed, ..spec })
}

/// Returns the seat that a player moves to when the seats are swapped. With more than two, everyone moves up one.
pub fn next_seat(seat: Seat, seats: usize) -> Seat {
    Seat::ALL[(seat.index() + 1) % seats]
}

fn next_builtin(spec: &GameSpec) -> Option<(Seat, &str)> {
    let game = &spec.game;
    spec.players.seats().find_map(|seat| {
        let Source::Builtin(name) = &spec.players[seat].source else { return None };
        let (next, _) = bots::players(game).skip_while(|(known, _)| known != name).nth(1)?;
        Some((seat, next))
    })
}

/// Returns the path for a rematch's log: `game-1.jsonl` next to `game.jsonl`, or the next free number. Returns `None`
/// if the first log is not a regular file.
pub fn next_log(first: &Path) -> Option<OsText> {
    let before = format!("{}-", first.file_stem()?.display());
    let after = first.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    first.is_file().then(|| unused_path(first.parent().unwrap_or(first), &before, &after).into())
}

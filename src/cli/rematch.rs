//! The games that a person in a browser can go on to.

use std::path::Path;

use anyhow::Result;

use crate::bots;
use crate::games::{BySeat, Seat};
use crate::intake::{PlayerSpec, Source};
use crate::referee::{GameSpec, random_seed};
use crate::text::{OsText, unused_path};
use crate::visualizer::web::Rematch;

/// Each with its label. A recording or the course's files cannot play another game.
pub fn offers(spec: &GameSpec, is_solo: bool) -> Result<Vec<(Rematch, String)>> {
    let sources = || spec.players.0.iter().map(|player| &player.source);
    if !sources().any(|source| *source == Source::Person)
        || sources().any(|source| matches!(source, Source::Replay(_) | Source::Files(_)))
    {
        return Ok(Vec::new());
    }
    let mut offers = vec![(Rematch::Same, "Rematch".to_owned())];
    if !is_solo {
        offers.push((Rematch::SwapSeats, "Swap seats".to_owned()));
        offers.extend(next_builtin(spec).map(|(_, name)| (Rematch::Stronger, format!("Next: {name}"))));
    }
    Ok(offers)
}

/// The seed is new, since the last game has given away all that came from its own. A position from a log keeps its own.
pub fn spec_of(rematch: Rematch, mut spec: GameSpec) -> Result<GameSpec> {
    let stronger = next_builtin(&spec).map(|(seat, name)| (seat, PlayerSpec::builtin(name)));
    match (rematch, stronger) {
        (Rematch::SwapSeats, _) => spec.players = BySeat::from_fn(|seat| spec.players[seat.other()].clone()),
        (Rematch::Stronger, Some((seat, player))) => spec.players[seat] = player,
        _ => {}
    }
    let seed = if spec.from.is_some() { spec.seed } else { random_seed()? };
    Ok(GameSpec { seed, ..spec })
}

fn next_builtin(spec: &GameSpec) -> Option<(Seat, &str)> {
    let game = &spec.game;
    Seat::BOTH.into_iter().find_map(|seat| {
        let Source::Builtin(name) = &spec.players[seat].source else { return None };
        let (next, _) = bots::players(game).skip_while(|(known, _)| known != name).nth(1)?;
        Some((seat, next))
    })
}

/// `game-1.jsonl` beside `game.jsonl`, or the next number that is free. `None` if the first log was no plain file.
pub fn next_log(first: &Path) -> Option<OsText> {
    let before = format!("{}-", first.file_stem()?.display());
    let after = first.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    first.is_file().then(|| unused_path(first.parent().unwrap_or(first), &before, &after).into())
}

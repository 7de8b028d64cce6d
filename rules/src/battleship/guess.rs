//! A Battleship position that fits a view. The enemy's ships that are afloat are drawn at random.

use super::rules::ShotRecord;
use super::settings::{COURSE_LIMIT, RuleSet, Settings};
use super::view::{HIT, MISS, SUNK, View};
use super::{Battleship, GameBoard, Ship, hidden_fleet};
use crate::text::require;
use crate::{BySeat, Game, Guess, Seat, Seed};

impl Guess for Battleship {
    fn guess(view: View, usual: Settings, seed: Seed) -> Result<Battleship, String> {
        let (seat, enemy) = (view.seat, view.seat.other());
        seat.check_among(2)?;
        let columns = view.own.first().map_or(0, String::len);
        let are_alike = view.enemy.len() == view.own.len()
            && view.own.iter().chain(&view.enemy).all(|row| row.len() == columns);
        require(are_alike, "`own` and `enemy` must be boards of the same size")?;
        require(view.ships.len().max(view.sunk.len()) <= view.fleet.len(), "it has more ships than `fleet`")?;

        let fired = view.enemy.concat().bytes().filter(is_shot).count() as u32;
        let settings = Settings {
            rules: view.rules,
            rows: view.own.len() as u32,
            columns: columns as u32,
            fleet: view.fleet.clone(),
            free_sizes: view.rules == RuleSet::Course && (usual.free_sizes || usual.rules != view.rules),
            shots: view.shots_left.saturating_add(fired),
            from_files: BySeat::default(),
        };
        let mut game = Battleship::new(settings, seed)?;
        // Player 1 places its whole fleet before player 2 begins.
        let enemy_ships = match view.place.is_some() && seat == Seat::One {
            true => Vec::new(),
            false => enemy_fleet(&view, &game.settings, seed)?,
        };
        fill_in(&mut game.boards[seat], view.ships.iter().map(|placed| placed.ship()), &view.own)?;
        fill_in(&mut game.boards[enemy], enemy_ships, &view.enemy)?;

        let has_enemy_fired_more = view.place.is_none() && seat == Seat::Two;
        let record = |fired, last| ShotRecord {
            fired,
            last,
            exhausted: fired >= game.settings.shots,
            ..ShotRecord::default()
        };
        game.gunners[seat] = record(fired, view.you.clone());
        game.gunners[enemy] = record(fired + u32::from(has_enemy_fired_more), view.opponent.clone());
        game.shooter = if has_enemy_fired_more && view.shots_left > 0 { Seat::Two } else { Seat::One };

        let shown = game.view(seat);
        require(shown.own == view.own && shown.place == view.place, "`own` and `place` do not fit `ships`")?;
        require(shown.enemy == view.enemy, "`enemy` does not fit `sunk`")?;
        Ok(game)
    }
}

fn is_shot(symbol: &u8) -> bool {
    [MISS, HIT, SUNK].contains(symbol)
}

/// Returns the enemy's ships, in the order of the fleet.
fn enemy_fleet(view: &View, settings: &Settings, seed: Seed) -> Result<Vec<Ship>, String> {
    let mut known: Vec<Option<Ship>> = vec![None; view.fleet.len()];
    for sunk in &view.sunk {
        let is_it = |&index: &usize| {
            known[index].is_none()
                && view.fleet[index].name == sunk.name
                && view.fleet[index].size == sunk.size
        };
        let index = (0..known.len()).find(is_it).ok_or("`sunk` has a ship that `fleet` does not have")?;
        known[index] = Some(sunk.ship());
    }
    let hidden = view.fleet.iter().zip(&known).filter(|(_, ship)| ship.is_none());
    let sizes: Vec<_> = hidden
        .map(|(class, _)| if settings.free_sizes { 1..=COURSE_LIMIT } else { class.size..=class.size })
        .collect();
    let announces_sinking = view.rules == RuleSet::Classic;
    let drawn = hidden_fleet::draw(view, &sizes, announces_sinking, &mut seed.derive("hidden fleet").rng());
    let mut drawn = drawn.ok_or("no fleet was found that fits the shots on `enemy`")?.into_iter();
    Ok(known.into_iter().filter_map(|ship| ship.or_else(|| drawn.next())).collect())
}

/// Puts ships on an empty board, and fires the shots that `chart` shows.
fn fill_in(
    board: &mut GameBoard,
    ships: impl IntoIterator<Item = Ship>,
    chart: &[String],
) -> Result<(), String> {
    ships.into_iter().try_for_each(|ship| board.add_ship(ship)).map_err(|error| error.to_string())?;
    for (cell, _) in board.positions().zip(chart.concat().bytes()).filter(|(_, symbol)| is_shot(symbol)) {
        board.attack_pos(cell);
    }
    Ok(())
}

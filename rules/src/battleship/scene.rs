//! Battleship as a scene, with one board for each seat.

use super::Position;
use super::settings::{Class, RuleSet};
use super::view::{HIT, MISS, Placed, SUNK, Shot, ShotResult, View, WATER};
use crate::scene::{Board, Card, Cell, Highlight, HullPart, Layout, Panel, Scene, Shape, Spot, Sprite};
use crate::{BySeat, Patch, Seat};

pub fn spot(waters: Seat, at: Position) -> Spot {
    Spot { board: waters.index(), row: at.row - 1, column: at.column - 1 }
}

pub fn of_seat(view: &View) -> Scene {
    let waters = BySeat::from_fn(|seat| match seat == view.seat {
        true => (&view.own[..], &view.ships[..]),
        false => (&view.enemy[..], &view.sunk[..]),
    });
    let mut scene = compose(view, waters);
    scene.boards[view.seat.index()].layout.title = "Your waters".to_owned();
    scene.boards[view.seat.other().index()].layout.title = "The enemy's waters".to_owned();
    scene
}

pub fn overview(views: &BySeat<View>) -> Scene {
    compose(&views[Seat::One], BySeat::from_fn(|seat| (&views[seat].own[..], &views[seat].ships[..])))
}

/// Builds the scene. `waters` holds each seat's board as rows of text, and the ships that can be seen on it.
fn compose(view: &View, waters: BySeat<(&[String], &[Placed])>) -> Scene {
    let caption =
        if view.place.is_some() { "The fleets are being placed." } else { "No shot has been fired yet." };
    let mut scene = Scene { caption: caption.to_owned(), ..Scene::default() };
    for seat in Seat::BOTH {
        let (chart, ships) = waters[seat];
        scene.boards.push(board(seat, chart, ships));
        if view.rules == RuleSet::Classic {
            scene.panels.push(fleet_panel(view, seat, chart, ships));
        }
        if let Some(shot) = last_shot(view, seat).filter(|_| view.known.last_shooter == Some(seat)) {
            scene.caption = sentence(seat, shot);
        }
    }
    for seat in Seat::BOTH {
        let cell = last_shot(view, seat).map(|shot| spot(seat.other(), Position::new(shot.row, shot.column)));
        scene.highlight(cell, Highlight::Last);
    }
    scene
}

/// Returns the patch for the shot that `shooter` has just fired. `shots` holds each seat's last shot.
///
/// Only a plain hit or miss gets a patch, because such a shot changes at most one cell.
pub fn patch(before: &Scene, shooter: Seat, shots: BySeat<Option<&Shot>>) -> Option<Patch> {
    let target =
        |seat: Seat| shots[seat].map(|shot| spot(seat.other(), Position::new(shot.row, shot.column)));
    let (shot, at) = (shots[shooter]?, target(shooter)?);
    let was = before.cell(at)?;
    let now = match (was.sprite, shot.result) {
        (Sprite::Water, ShotResult::Miss) => Cell::new(Sprite::Splash, MISS.into()),
        (Sprite::Water, ShotResult::Hit) => Cell::new(Sprite::Blast, HIT.into()),
        (Sprite::Hull { part, hit: false, sunk }, ShotResult::Hit) => {
            Cell { sprite: Sprite::Hull { part, hit: true, sunk }, glyph: HIT.into(), ..was }
        }
        (_, ShotResult::Miss | ShotResult::Hit) => was,
        (_, ShotResult::Sunk | ShotResult::Off) => return None,
    };
    let highlights = Seat::BOTH.into_iter().filter_map(target).map(|spot| (spot, Highlight::Last)).collect();
    Some(Patch { cells: vec![(at, now)], highlights, caption: sentence(shooter, shot), ..Patch::default() })
}

fn fleet_panel(view: &View, seat: Seat, chart: &[String], ships: &[Placed]) -> Panel {
    let mut lost: Vec<&Placed> =
        ships.iter().filter(|ship| symbol(chart, ship.ship().start) == SUNK).collect();
    let lines = vec![format!("{} of {} ships afloat", view.fleet.len() - lost.len(), view.fleet.len())];
    let card = |class: &Class| {
        let wreck = lost.iter().position(|ship| ship.name == class.name && ship.size == class.size);
        let spent = wreck.map(|index| lost.swap_remove(index)).is_some();
        Card { symbol: class.size.to_string(), name: class.name.clone(), spent }
    };
    Panel { seat, lines, cards: view.fleet.iter().map(card).collect(), beside_score: None }
}

pub fn sentence(seat: Seat, shot: &Shot) -> String {
    format!("Player {seat} fires at {}: {}.", Position::new(shot.row, shot.column), shot.verdict())
}

fn last_shot(view: &View, shooter: Seat) -> Option<&Shot> {
    if shooter == view.seat { view.you.as_ref() } else { view.opponent.as_ref() }
}

fn symbol(chart: &[String], at: Position) -> u8 {
    chart[at.row as usize - 1].as_bytes()[at.column as usize - 1]
}

fn board(seat: Seat, chart: &[String], ships: &[Placed]) -> Board {
    let cell = |symbol: u8| {
        let sprite = match symbol {
            WATER => Sprite::Water,
            MISS => Sprite::Splash,
            _ => Sprite::Blast,
        };
        Cell::new(sprite, symbol.into())
    };
    let mut board = Board {
        layout: Layout {
            title: format!("Player {seat}'s waters"),
            shape: Shape::Square,
            rows: chart.len(),
            columns: chart.first().map_or(0, String::len),
            origin: 1,
        },
        cells: chart.iter().flat_map(|row| row.bytes().map(cell)).collect(),
    };
    for placed in ships {
        for (step, at) in (1..).zip(placed.ship().cells()) {
            let part = match (placed.vertical, step == 1, step == placed.size) {
                (_, true, true) => HullPart::Whole,
                (false, true, _) => HullPart::Left,
                (false, _, true) => HullPart::Right,
                (false, ..) => HullPart::Across,
                (true, true, _) => HullPart::Top,
                (true, _, true) => HullPart::Bottom,
                (true, ..) => HullPart::Along,
            };
            let symbol = symbol(chart, at);
            let sprite = Sprite::Hull { part, hit: symbol == HIT || symbol == SUNK, sunk: symbol == SUNK };
            if let Some(cell) = board.cell_mut(at.row - 1, at.column - 1) {
                *cell = Cell::new(sprite, symbol.into()).of(seat);
            }
        }
    }
    board
}

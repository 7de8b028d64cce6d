//! Filler as a scene: the board, and the piece in hand beside it.

use super::{EMPTY, Point, View};
use crate::scene::{Board, Cell, Highlight, Layout, Panel, Scene, Shape, Spot, Sprite, Territory};
use crate::{BySeat, Patch, Seat};

pub fn spot(at: Point) -> Spot {
    Spot { board: 0, row: at.row, column: at.column }
}

pub fn of(view: &View) -> Scene {
    let symbols = BySeat::from_fn(|seat| view.dialect.symbol(seat));
    let cell = |symbol: u8| match Seat::BOTH.into_iter().find(|&seat| symbols[seat] == symbol) {
        Some(seat) => Cell::new(Sprite::Territory, symbol.into()).of(seat),
        None => Cell::new(if symbol == EMPTY { Sprite::Empty } else { Sprite::Wall }, symbol.into()),
    };
    let (rows, columns) = (view.board.rows, view.board.columns);
    let layout = Layout { title: String::new(), shape: Shape::Square, rows, columns, origin: 0 };
    let held = BySeat::from_fn(|seat| view.board.count(symbols[seat]));
    let mut scene = Scene {
        boards: vec![Board { layout, cells: view.board.cells().map(cell).collect() }],
        panels: Seat::BOTH.map(|seat| panel(view, seat)).into(),
        caption: String::new(),
        territory: Some(Territory { held, total: held.0.iter().sum::<u32>() + view.board.count(EMPTY) }),
        text: String::new(),
    };
    scene.boards.extend(view.to_move.map(|seat| piece(view, seat)));
    if let Some((seat, at)) = view.last_move {
        scene.caption = caption(view, seat, at);
        scene.highlight(view.fresh[seat].iter().copied().map(spot), Highlight::Last);
    }
    scene
}

/// Returns the patch for the latest move. The final move of a game gets no patch, because that move removes the inset
/// and a patch cannot do that.
pub fn patch(view: &View, before: &Scene) -> Option<Patch> {
    let (seat, at) = view.last_move?;
    let (mut territory, mut cells) = (before.territory?, Vec::new());
    for spot in view.fresh[seat].iter().copied().map(spot) {
        let is_new =
            before.cell(spot)?.sprite == Sprite::Empty && cells.iter().all(|(other, _)| *other != spot);
        territory.held[seat] += u32::from(is_new);
        cells.push((spot, Cell::new(Sprite::Territory, view.dialect.symbol(seat).into()).of(seat)));
    }
    Some(Patch {
        highlights: cells.iter().map(|(spot, _)| (*spot, Highlight::Last)).collect(),
        cells,
        caption: caption(view, seat, at),
        panels: Some(Seat::BOTH.map(|seat| panel(view, seat)).into()),
        territory: Some(territory),
        inset: Some(piece(view, view.to_move?)),
    })
}

fn caption(view: &View, seat: Seat, at: Point) -> String {
    format!("Player {seat} places its piece at {}.", view.dialect.describe(at))
}

fn panel(view: &View, seat: Seat) -> Panel {
    let state = if view.retired[seat] { ", stopped" } else { "" };
    Panel::of_one_line(seat, format!("plays {}{state}", char::from(view.dialect.symbol(seat))))
}

fn piece(view: &View, seat: Seat) -> Board {
    let (rows, columns) = (view.piece.rows, view.piece.columns);
    let cell = |index: usize| match view.piece.is_solid(index / columns, index % columns) {
        true => Cell::new(Sprite::Territory, view.dialect.solid_symbol().into()).of(seat),
        false => Cell::new(Sprite::Empty, '.'),
    };
    let layout =
        Layout { title: format!("Piece for player {seat}"), shape: Shape::Inset, rows, columns, origin: 0 };
    Board { layout, cells: (0..rows * columns).map(cell).collect() }
}

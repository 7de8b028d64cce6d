//! Draws scenes as lines of text, at the largest scale that fits.

use std::collections::BTreeSet;

use ratatui::backend::IntoCrossterm;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::theme::{Theme, dot};
use crate::games::Seat;
use crate::games::scene::{Board, Card, Cell, Highlight, Panel, Scene, Shape, Sprite};
use crate::text::joined;
use crate::text::printable;

const GAP: usize = 3;
const WIDEST_CELL: usize = 3;
const PAGE_WIDTH: usize = 110;

pub type Lines = Vec<Line<'static>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zoom {
    /// Each cell takes this many characters.
    Text(usize),
    /// Each dot stands for a square of cells with this side length. One character holds two dots.
    Dots(usize),
}

/// Draws the boards side by side, as large as fits. If one character for each cell is too large, the boards are drawn
/// as dots, and a dot may stand for several cells.
pub fn fit(boards: &[&Board], width: usize, height: usize, theme: Theme) -> Lines {
    let fits = |zoom: &Zoom| {
        let sizes = boards.iter().map(|board| size(board, *zoom));
        let (wide, high) = sizes.fold((0, 0), |(wide, high), size| (wide + size.0 + GAP, size.1.max(high)));
        wide <= width + GAP && high <= height
    };
    let largest = if boards.iter().all(|board| board.layout.shape == Shape::Inset) { 2 } else { WIDEST_CELL };
    let mut zooms = (1..=largest).rev().map(Zoom::Text).chain((1..=4096).map(Zoom::Dots));
    let Some(zoom) = zooms.find(fits) else { return Vec::new() };
    let mut lines = vec![Line::default(); boards.iter().map(|board| size(board, zoom).1).max().unwrap_or(0)];
    let mut left = 0;
    for board in boards {
        for (line, part) in lines.iter_mut().zip(draw(board, zoom, theme)) {
            line.push_span(" ".repeat(left - line.width().min(left)));
            line.extend(part);
        }
        left += size(board, zoom).0 + GAP;
    }
    lines
}

fn label_width(board: &Board) -> usize {
    let layout = &board.layout;
    let ends = [layout.origin, layout.origin + layout.rows as i64 - 1];
    match layout.shape {
        Shape::Inset => 0,
        _ => 1 + ends.iter().map(|number| number.to_string().len()).max().unwrap_or(0),
    }
}

fn cell_width(board: &Board, characters: usize) -> usize {
    match characters {
        // An even width lets a row shift by half a cell.
        _ if matches!(board.layout.shape, Shape::Hex | Shape::Rhombus) => characters.next_multiple_of(2),
        // A badge fills its cell, so neighbours need a space between them.
        3 if board.cells.iter().any(|cell| cell.badge.is_some()) => 4,
        _ => characters,
    }
}

fn size(board: &Board, zoom: Zoom) -> (usize, usize) {
    let layout = &board.layout;
    let (wide, high) = match zoom {
        Zoom::Text(characters) => {
            let header = usize::from(layout.shape != Shape::Inset);
            let slant = if layout.shape == Shape::Rhombus { layout.rows / 2 } else { 0 };
            (
                label_width(board) + (layout.columns + slant) * cell_width(board, characters),
                layout.rows + header,
            )
        }
        Zoom::Dots(side) => (layout.columns.div_ceil(side), layout.rows.div_ceil(2 * side)),
    };
    // When a main board has had to shrink, cut its title instead of making the board smaller still.
    let keeps_title = layout.shape == Shape::Inset || zoom == Zoom::Text(WIDEST_CELL);
    let wide = if keeps_title { wide.max(layout.title.len()) } else { wide };
    (wide, high + usize::from(!layout.title.is_empty()))
}

fn draw(board: &Board, zoom: Zoom, theme: Theme) -> Lines {
    let title: String = board.layout.title.chars().take(size(board, zoom).0).collect();
    let title = Some(Line::from(title)).filter(|title| title.width() > 0);
    let body = match zoom {
        Zoom::Text(characters) => as_text(board, cell_width(board, characters), theme),
        Zoom::Dots(side) => as_dots(board, side, theme),
    };
    title.into_iter().chain(body).collect()
}

fn as_text(board: &Board, width: usize, theme: Theme) -> Lines {
    let (layout, margin) = (&board.layout, label_width(board));
    let rows = board.cells.chunks(layout.columns.max(1));
    let number = |index: usize| layout.origin + index as i64;
    let mut lines = Vec::new();
    if layout.shape != Shape::Inset {
        // A hexagon's columns slant, so each number stands where its column would meet the row above.
        let (skipped, shift) =
            if layout.shape == Shape::Hex { (layout.rows / 2, layout.rows / 2) } else { (0, 0) };
        let indent =
            (shift * width / 2).saturating_sub(if layout.shape == Shape::Hex { width / 2 } else { 0 });
        let label = |column| match width {
            3.. => format!("{:>2}{:rest$}", number(column) % 100, "", rest = width - 2),
            2 if number(column) == 10 && column + 1 == layout.columns => "10".to_owned(),
            _ => format!("{:<width$}", number(column).abs() % 10),
        };
        let labels: String = (skipped..layout.columns).map(label).collect();
        lines.push(Line::styled(" ".repeat(margin + indent) + &labels, theme.faint()));
    }
    for (index, row) in rows.enumerate() {
        let mut line = Line::default();
        if margin > 0 {
            line.push_span(Span::styled(format!("{:>1$} ", number(index), margin - 1), theme.faint()));
        }
        match layout.shape {
            Shape::Hex => line.push_span(" ".repeat(index.abs_diff(layout.rows / 2) * width / 2)),
            Shape::Rhombus => line.push_span(" ".repeat(index * width / 2)),
            Shape::Square | Shape::Inset => {}
        }
        for cell in row.iter().filter(|cell| layout.shape != Shape::Hex || cell.sprite != Sprite::Void) {
            line.push_span(Span::styled(cell_text(cell, width.min(3), theme), theme.cell(cell)));
            line.extend((width > 3).then(|| Span::raw(" ")));
        }
        lines.push(line);
    }
    lines
}

fn cell_text(cell: &Cell, width: usize, theme: Theme) -> String {
    let glyph = match cell.highlight {
        Highlight::Legal if theme.show_legal => '+',
        Highlight::Fault if width < 3 && !theme.colour => '!',
        _ if !theme.colour => cell.heat.map_or(cell.glyph, |level| char::from(b'0' + level)),
        _ => cell.glyph,
    };
    let kind = cell.letter.unwrap_or(' ');
    match (width, cell.badge) {
        (1, _) => glyph.to_string(),
        (2, _) => format!("{glyph}{kind}"),
        _ if cell.highlight == Highlight::Fault => format!("[{glyph}]"),
        _ if cell.highlight == Highlight::Marked => format!("({glyph})"),
        (_, Some(badge)) => format!("{glyph}{kind}{badge}"),
        (_, None) => format!(" {glyph} "),
    }
}

fn as_dots(board: &Board, side: usize, theme: Theme) -> Lines {
    let layout = &board.layout;
    let needs_glyphs = !theme.colour || board.has_many_owners();
    let character = |top: usize, left: usize| {
        if needs_glyphs {
            let cell = representative(board, top..top + 2 * side, left..left + side);
            return Span::styled(cell_text(&cell, 1, theme), theme.cell(&cell));
        }
        let [upper, lower] =
            [top, top + side].map(|top| representative(board, top..top + side, left..left + side));
        match upper.sprite {
            Sprite::Void if lower.sprite == Sprite::Void => Span::raw(" "),
            Sprite::Void => Span::styled("▄", Style::new().fg(dot(&lower))),
            _ => Span::styled("▀", Style::new().fg(dot(&upper)).bg(dot(&lower))),
        }
    };
    let line = |top| (0..layout.columns).step_by(side).map(|left| character(top, left)).collect();
    (0..layout.rows).step_by(2 * side).map(line).collect()
}

/// Picks the cell to draw for a block of cells. It prefers a highlighted cell, and then a cell of the seat that owns
/// most of the block.
fn representative(board: &Board, rows: std::ops::Range<usize>, columns: std::ops::Range<usize>) -> Cell {
    let layout = &board.layout;
    let shear =
        |row: usize| if layout.shape == Shape::Hex { (layout.rows as i64 / 2 - row as i64) / 2 } else { 0 };
    let indices = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
    let cells: Vec<&Cell> = indices
        .filter_map(|(row, column)| board.cells.get(layout.index(row as i64, column as i64 + shear(row))?))
        .collect();
    let mut held = [0; Seat::MOST];
    cells.iter().filter_map(|cell| cell.owner).for_each(|owner| held[owner.index()] += 1);
    let weight = |cell: &&&Cell| {
        let marked = [Highlight::Last, Highlight::Marked, Highlight::Fault]
            .iter()
            .position(|&mark| mark == cell.highlight);
        let drawn = !matches!(cell.sprite, Sprite::Void | Sprite::Empty | Sprite::Water);
        (marked, cell.owner.map(|owner| held[owner.index()]), drawn, cell.sprite != Sprite::Void)
    };
    cells.iter().max_by_key(weight).map_or(Cell::VOID, |cell| **cell)
}

/// Returns a panel's lines, followed by one line for its cards if it has any.
pub fn panel_lines(panel: &Panel) -> Vec<String> {
    let card = |card: &Card| match card.spent {
        true => format!("({})", card.symbol),
        false => card.symbol.to_string(),
    };
    let cards = (!panel.cards.is_empty()).then(|| joined(panel.cards.iter().map(card), " "));
    panel.lines.iter().map(|line| printable(line).into_owned()).chain(cards).collect()
}

/// Lists the characters that show a seat's cells on the boards.
pub fn glyphs_of(scene: &Scene, seat: Seat) -> String {
    let cells = scene.boards.iter().flat_map(|board| &board.cells);
    joined(cells.filter(|cell| cell.owner == Some(seat)).map(|cell| cell.glyph).collect::<BTreeSet<_>>(), " ")
}

pub fn text_lines(scene: &Scene) -> impl Iterator<Item = Line<'static>> {
    scene.text.lines().map(|line| line.to_owned().into())
}

fn page(scene: &Scene, theme: Theme) -> Lines {
    let (insets, main): (Vec<&Board>, Vec<&Board>) =
        scene.boards.iter().partition(|board| board.layout.shape == Shape::Inset);
    let mut lines = fit(&main, PAGE_WIDTH, usize::MAX, theme);
    lines.extend(text_lines(scene));
    lines.extend(fit(&insets, PAGE_WIDTH, usize::MAX, theme));
    if scene.boards.iter().any(Board::has_many_owners) {
        let key = |seat| {
            let glyphs = Some(glyphs_of(scene, seat)).filter(|glyphs| !glyphs.is_empty())?;
            Some(Span::styled(format!("P{seat}: {glyphs}   "), theme.seat(seat)))
        };
        lines.push(Seat::ALL.into_iter().filter_map(key).collect());
    }
    for panel in &scene.panels {
        let label = Span::styled(format!("Player {}  ", panel.seat), theme.seat(panel.seat));
        lines.extend(panel_lines(panel).into_iter().map(|line| Line::from(vec![label.clone(), line.into()])));
    }
    lines.push(printable(&scene.caption).into_owned().into());
    lines
}

/// A whole scene as plain text.
pub fn plain(scene: &Scene) -> String {
    let lines = page(scene, Theme { colour: false, show_legal: true });
    lines.iter().map(|line| format!("{}\n", line.to_string().trim_end())).collect()
}

/// A whole scene with colour codes, for a terminal.
pub fn coloured(scene: &Scene) -> String {
    let paint = |line: &Line| -> String {
        let painted =
            |span: &Span| line.style.patch(span.style).into_crossterm().apply(&*span.content).to_string();
        line.iter().map(painted).chain(["\n".to_owned()]).collect()
    };
    page(scene, Theme { colour: true, show_legal: true }).iter().map(paint).collect()
}

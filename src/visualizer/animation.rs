//! Writes a game as a short animated GIF.

use std::io::Write;

use anyhow::{Context, Result};
use font8x8::{BASIC_FONTS, UnicodeFonts};

use super::Timeline;
use super::track::Cursor;
use crate::games::Seat;
use crate::games::scene::{Board, Cell, Figure, Highlight, HullPart, Scene, Shape, Sprite};

const MOST_FRAMES: usize = 100;
/// A board with more cells than this gets fewer frames. Its changes are spread over the whole picture, so each frame
/// costs as much as a full picture.
const LARGE_BOARD: usize = 5000;
const MOST_FRAMES_IF_LARGE: usize = 50;
const WIDTH: usize = 640;
const TALLEST_BOARD: f64 = 400.0;
const MARGIN: usize = 16;
const HEADER: usize = 44;
/// The distance between rows of hexagons, in cell widths.
const HEX_ROW: f64 = 0.866;

/// A colour, as an index into `PALETTE`.
#[derive(Clone, Copy)]
struct Ink(u8);

impl Ink {
    const PAPER: Ink = Ink(0);
    const TILE: Ink = Ink(1);
    const SEA: Ink = Ink(2);
    const WALL: Ink = Ink(3);
    const TEXT: Ink = Ink(4);
    const RED: Ink = Ink(5);
    /// Transparent, so the pixel of the previous frame shows.
    const UNCHANGED: Ink = Ink(6);
}

const PALETTE: [u32; 7] = [0x10161f, 0x222c3a, 0x14304d, 0x6b7686, 0xeef2f7, 0xff4d5e, 0];
/// Each seat's colour, and a pale one for its latest move. These follow `PALETTE` in the GIF's own palette.
const SEAT_COLOURS: [[u32; 2]; Seat::MOST] = [
    [0x3d9bf0, 0xb5dcff],
    [0xf59e2e, 0xffdca8],
    [0x4cc470, 0xbdf0cb],
    [0xb287f5, 0xe0ccff],
    [0xe3d53b, 0xf7f1ad],
    [0x35cfd6, 0xb3f2f5],
    [0xf578a8, 0xffcadf],
    [0xb9c0ca, 0xffffff],
];
/// The digits 1 to 8, three pixels wide and five high. Each octal digit is one row, from the top.
const SMALL_DIGITS: [u16; Seat::MOST] =
    [0o26227, 0o61247, 0o61216, 0o55711, 0o74616, 0o34757, 0o71222, 0o75757];

fn seat_ink(seat: Seat, pale: bool) -> Ink {
    Ink((PALETTE.len() + 2 * seat.index() + usize::from(pale)) as u8)
}

pub fn write_gif(timeline: &Timeline, out: impl Write) -> Result<()> {
    let (_, track) = timeline.tracks.first().context("the log holds no game")?;
    let (across, down) = main_boards(track.latest()).fold((-1.0, 1.0_f64), |(across, down), board| {
        (across + 1.0 + extent_across(board), down.max(extent_down(board)))
    });
    let fitting = ((WIDTH - 2 * MARGIN) as f64 / across.max(1.0)).min(TALLEST_BOARD / down);
    let size = if fitting >= 1.0 { fitting.floor() } else { fitting };
    let has_text = !track.latest().text.is_empty();
    let height = HEADER + (if has_text { TALLEST_BOARD } else { down * size }) as usize + MARGIN;
    let palette: Vec<u8> = PALETTE
        .iter()
        .chain(SEAT_COLOURS.as_flattened())
        .flat_map(|colour| colour.to_be_bytes().into_iter().skip(1))
        .collect();
    let mut encoder = gif::Encoder::new(out, WIDTH as u16, height as u16, &palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let (last, mut cursor, mut before) =
        (timeline.frames.len() - 1, Cursor::default(), vec![Ink::UNCHANGED.0; WIDTH * height]);
    let is_large = main_boards(track.latest()).any(|board| board.cells.len() > LARGE_BOARD);
    let steps = last.min(if is_large { MOST_FRAMES_IF_LARGE } else { MOST_FRAMES } - 1);
    let (mut picture, mut shown) = (Picture(vec![Ink::PAPER.0; WIDTH * height]), Vec::<Board>::new());
    for index in (0..=steps).map(|step| step * last / steps.max(1)) {
        let scene = track.seek(&mut cursor, index);
        let boards: Vec<Board> = main_boards(scene).cloned().collect();
        if boards.is_empty()
            || !boards.iter().map(|board| &board.layout).eq(shown.iter().map(|board| &board.layout))
        {
            picture.0.fill(Ink::PAPER.0);
            shown.clear();
        }
        picture.0[..WIDTH * HEADER].fill(Ink::PAPER.0);
        picture.header(timeline, index);
        let mut left = (WIDTH as f64 - across * size) / 2.0;
        let fits_large = |(row, line): (usize, &str)| {
            16 * line.chars().count() + 2 * MARGIN <= WIDTH && HEADER + 24 * (row + 1) <= height
        };
        let scale = if scene.text.lines().enumerate().all(fits_large) { 2 } else { 1 };
        for (row, line) in scene.text.lines().enumerate() {
            picture.text(line, MARGIN, HEADER + 12 * scale * row, scale, Ink::TEXT);
        }
        for (number, board) in boards.iter().enumerate() {
            picture.board(board, shown.get(number), left as usize, size);
            if timeline.frames[0].scores.count() > 2 {
                picture.seat_numbers(board, left as usize, size);
            }
            left += (extent_across(board) + 1.0) * size;
        }
        let mut frame = picture.changes_since(&before);
        (frame.delay, frame.dispose) = (if index == last { 300 } else { 12 }, gif::DisposalMethod::Keep);
        encoder.write_frame(&frame)?;
        before.clone_from(&picture.0);
        shown = boards;
    }
    Ok(encoder.into_inner()?.flush()?)
}

fn main_boards(scene: &Scene) -> impl Iterator<Item = &Board> {
    scene.boards.iter().filter(|board| board.layout.shape != Shape::Inset)
}

/// Returns the board's height, in cell widths.
fn extent_down(board: &Board) -> f64 {
    let rows = board.layout.rows as f64;
    if has_hexagons(board.layout.shape) { (rows + 0.4) * HEX_ROW } else { rows }
}

fn extent_across(board: &Board) -> f64 {
    let slant = if board.layout.shape == Shape::Rhombus {
        shift_of_row(board, board.layout.rows as f64 - 1.0)
    } else {
        0.0
    };
    board.layout.columns as f64 + slant
}

fn has_hexagons(shape: Shape) -> bool {
    matches!(shape, Shape::Hex | Shape::Rhombus)
}

/// How far to the right a row begins, in cell widths.
fn shift_of_row(board: &Board, row: f64) -> f64 {
    match board.layout.shape {
        Shape::Hex => (row - (board.layout.rows / 2) as f64) / 2.0,
        Shape::Rhombus => row / 2.0,
        Shape::Square | Shape::Inset => 0.0,
    }
}

struct Picture(Vec<u8>);

impl Picture {
    /// Makes a GIF frame that holds only the rectangle around the pixels that differ from `before`.
    fn changes_since(&self, before: &[u8]) -> gif::Frame<'static> {
        let rows = || self.0.chunks(WIDTH).zip(before.chunks(WIDTH));
        let top = rows().position(|(now, was)| now != was).unwrap_or(0);
        let bottom = rows().rposition(|(now, was)| now != was).unwrap_or(0) + 1;
        let band = || rows().take(bottom).skip(top);
        let has_changed = |&column: &usize| band().any(|(now, was)| now[column] != was[column]);
        let left = (0..WIDTH).find(has_changed).unwrap_or(0);
        let right = (left..WIDTH).rfind(has_changed).unwrap_or(0) + 1;
        let unless_same = |(&now, &was): (&u8, &u8)| if now == was { Ink::UNCHANGED.0 } else { now };
        let mut pixels = Vec::with_capacity((right - left) * (bottom - top));
        for (now, was) in band() {
            pixels.extend(now[left..right].iter().zip(&was[left..right]).map(unless_same));
        }
        let [width, height] = [right - left, bottom - top].map(|length| length as u16);
        let frame = gif::Frame::from_indexed_pixels(width, height, pixels, Some(Ink::UNCHANGED.0));
        gif::Frame { top: top as u16, left: left as u16, ..frame }
    }

    fn plot(&mut self, x: usize, y: usize, ink: Ink) {
        if let Some(pixel) = self.0.get_mut(y * WIDTH + x).filter(|_| x < WIDTH) {
            *pixel = ink.0;
        }
    }

    fn text(&mut self, text: &str, left: usize, top: usize, scale: usize, ink: Ink) {
        for (place, letter) in text.chars().enumerate() {
            let rows = BASIC_FONTS.get(letter).or(BASIC_FONTS.get('?')).unwrap_or_default();
            let pixels = (0..8 * scale).flat_map(|y| (0..8 * scale).map(move |x| (x, y)));
            for (x, y) in pixels.filter(|(x, y)| rows[y / scale] >> (x / scale) & 1 == 1) {
                self.plot(left + place * 8 * scale + x, top + y, ink);
            }
        }
    }

    fn header(&mut self, timeline: &Timeline, index: usize) {
        let (players, scores) =
            (timeline.start.iter().flat_map(|start| &start.players), &timeline.frames[index].scores);
        for ((seat, score), player) in scores.iter().zip(players) {
            if scores.count() > 2 {
                // Four labels fit in each of two rows. The numbers are those on the board.
                let (row, column, width) = (seat.index() / 4, seat.index() % 4, (WIDTH - 2 * MARGIN) / 4);
                let room = (width / 8).saturating_sub(4 + score.to_string().len());
                let label = format!("{seat} {:.room$} {score}", player.name);
                self.text(&label, MARGIN + column * width, 10 + 16 * row, 1, seat_ink(seat, false));
                continue;
            }
            let label = format!("{:.12} {score}", player.name);
            let left = if seat == Seat::One {
                MARGIN
            } else {
                (WIDTH - MARGIN).saturating_sub(16 * label.chars().count())
            };
            self.text(&label, left, 14, 2, seat_ink(seat, false));
        }
    }

    /// Writes its owner's number on each filled cell and figure, if the cells have room for it.
    fn seat_numbers(&mut self, board: &Board, left: usize, size: f64) {
        let scale = (size as usize / 12).max(1);
        for (index, cell) in board.cells.iter().enumerate().filter(|_| size >= 6.0) {
            let Some(owner) = cell.owner else { continue };
            let ink = match cell.sprite {
                Sprite::Piece { figure: Figure::Letter } => continue,
                Sprite::Piece { figure: Figure::Ring } => seat_ink(owner, false),
                _ => Ink::PAPER,
            };
            let [x, y] = centre_of(board, index).map(|at| (at * size) as usize);
            for (across, down) in
                (0..3 * scale).flat_map(|across| (0..5 * scale).map(move |down| (across, down)))
            {
                if SMALL_DIGITS[owner.index()] >> (14 - down / scale * 3 - across / scale) & 1 == 1 {
                    self.plot(left + x + across - 3 * scale / 2, HEADER + y + down - 5 * scale / 2, ink);
                }
            }
        }
    }

    /// Draws a board. Only the cells that differ from `shown`, the board already drawn there, are painted again.
    fn board(&mut self, board: &Board, shown: Option<&Board>, left: usize, size: f64) {
        let layout = &board.layout;
        let (width, height) = ((extent_across(board) * size) as usize, (extent_down(board) * size) as usize);
        // A hexagon reaches a little further than half a width from its centre.
        let around = |centre: f64, end: usize| {
            ((centre - 0.6) * size) as usize..end.min(((centre + 0.6) * size).ceil() as usize)
        };
        for index in (0..board.cells.len())
            .filter(|&index| shown.is_none_or(|shown| shown.cells[index] != board.cells[index]))
        {
            let [centre_x, centre_y] = centre_of(board, index);
            for y in around(centre_y, height) {
                for x in around(centre_x, width) {
                    if let (Some(cell), within) =
                        locate(board, (x as f64 + 0.5) / size, (y as f64 + 0.5) / size)
                    {
                        self.plot(left + x, HEADER + y, ink_at(cell, within, layout.shape, size));
                    }
                }
            }
        }
        let letters = board
            .cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| cell.sprite == Sprite::Piece { figure: Figure::Letter });
        for (index, cell) in letters.filter(|_| size >= 10.0) {
            let [x, y] = centre_of(board, index).map(|at| at * size);
            let scale = (size as usize / 16).max(1);
            let ink = cell.owner.map_or(Ink::TEXT, |seat| seat_ink(seat, false));
            self.text(
                &cell.glyph.to_string(),
                left + x as usize - 4 * scale,
                HEADER + y as usize - 4 * scale,
                scale,
                ink,
            );
        }
        let tokens = board.cells.iter().enumerate().filter(|(_, cell)| cell.badge.is_some() && size >= 32.0);
        for (index, cell) in tokens {
            let label = format!("{}{}", cell.letter.unwrap_or(' '), cell.badge.unwrap_or(' '));
            let [x, y] = centre_of(board, index).map(|at| (at * size) as usize);
            self.text(&label, left + x - 8, HEADER + y - 4, 1, Ink::PAPER);
        }
    }
}

/// Returns the x and y of a cell's centre, in cell widths.
fn centre_of(board: &Board, index: usize) -> [f64; 2] {
    let (row, column) = ((index / board.layout.columns) as f64, (index % board.layout.columns) as f64);
    let y = if has_hexagons(board.layout.shape) { (row + 0.7) * HEX_ROW } else { row + 0.5 };
    [column + 0.5 + shift_of_row(board, row), y]
}

/// The cell under a point given in cell widths, and the point's offset from that cell's centre.
fn locate(board: &Board, x: f64, y: f64) -> (Option<&Cell>, [f64; 2]) {
    let in_row = |row: f64, shift: f64, centre_y: f64| {
        let column = (x - shift).floor();
        let cell = board.layout.index(row as i64, column as i64).map(|index| &board.cells[index]);
        (cell, [x - shift - column - 0.5, y - centre_y])
    };
    if !has_hexagons(board.layout.shape) {
        return in_row(y.floor(), 0.0, y.floor() + 0.5);
    }
    let above = (y / HEX_ROW - 0.7).floor();
    let candidate = |row| in_row(row, shift_of_row(board, row), (row + 0.7) * HEX_ROW);
    let (first, second) = (candidate(above), candidate(above + 1.0));
    if length(first.1[0], first.1[1]) < length(second.1[0], second.1[1]) { first } else { second }
}

fn ink_at(cell: &Cell, [x, y]: [f64; 2], shape: Shape, size: f64) -> Ink {
    let (radius, is_last) = (length(x, y), cell.highlight == Highlight::Last);
    let to_edge = 0.5
        - if has_hexagons(shape) {
            x.abs().max(x.abs() / 2.0 + y.abs() * HEX_ROW)
        } else {
            x.abs().max(y.abs())
        };
    let own = cell.owner.map_or(Ink::WALL, |seat| seat_ink(seat, is_last));
    let on_hull = |part| match part {
        HullPart::Left | HullPart::Across if x > 0.0 => y.abs() < 0.36,
        HullPart::Right | HullPart::Across if x <= 0.0 => y.abs() < 0.36,
        HullPart::Top | HullPart::Along if y > 0.0 => x.abs() < 0.36,
        HullPart::Bottom | HullPart::Along if y <= 0.0 => x.abs() < 0.36,
        _ => radius < 0.36,
    };
    match cell.sprite {
        Sprite::Void => Ink::PAPER,
        _ if cell.highlight == Highlight::Fault => Ink::RED,
        Sprite::Hull { hit: true, .. } | Sprite::Blast if radius < 0.22 => Ink::RED,
        Sprite::Hull { part, sunk, .. } if on_hull(part) => {
            if sunk {
                Ink::WALL
            } else {
                own
            }
        }
        _ if size >= 8.0 && to_edge * size < 0.9 => Ink::PAPER,
        Sprite::Splash if radius < if is_last { 0.25 } else { 0.12 } => Ink::TEXT,
        Sprite::Water | Sprite::Splash | Sprite::Blast | Sprite::Hull { .. } => Ink::SEA,
        Sprite::Territory | Sprite::Wall => own,
        Sprite::Disc | Sprite::Data | Sprite::Unknown if radius < 0.38 => own,
        Sprite::Virus if x.abs() + y.abs() < 0.46 => own,
        Sprite::Port if (0.15..0.22).contains(&to_edge) => own,
        Sprite::Firewall if to_edge > 0.12 && ((x + y + 1.0) * 3.0).fract() < 0.5 => own,
        Sprite::Piece { figure } if covers(figure, x, y) => own,
        _ => Ink::TILE,
    }
}

fn covers(figure: Figure, x: f64, y: f64) -> bool {
    match figure {
        Figure::Circle => length(x, y) < 0.38,
        Figure::Ring => (0.26..0.38).contains(&length(x, y)),
        Figure::Square => x.abs().max(y.abs()) < 0.33,
        Figure::Triangle => y < 0.3 && x.abs() < (y + 0.4) * 0.58,
        Figure::Diamond => x.abs() + y.abs() < 0.44,
        Figure::Letter => false,
    }
}

/// Returns the length of a vector. `hypot` is not used because its overflow checks make it several times slower.
fn length(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}

//! A Filler player for both dialects. protocol.md describes the messages. Needs Rust 1.62 or later.

use std::io::{self, Write};

/// Row and column, from 0.
type Cell = (i32, i32);

pub struct Position {
    /// `.` is an empty cell. A cell that is neither player's is a wall.
    pub board: Vec<String>,
    /// Every cell but `.` is solid.
    pub piece: Vec<String>,
    /// The symbols of your cells.
    pub mine: &'static str,
    pub theirs: &'static str,
}

// To show your thinking in the visualizer: eprintln!("@mark 8 2 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/// IMPROVE ME: return one of the legal placements, or `None` if there is none.
fn choose(position: &Position, legal: Vec<Cell>) -> Option<Cell> {
    let middle = (position.board.len() as i32 / 2, position.board[0].len() as i32 / 2);
    legal.into_iter().min_by_key(|(row, column)| (row - middle.0).abs() + (column - middle.1).abs())
}

fn cells(rows: &[String], symbols: &str) -> Vec<Cell> {
    let in_row = |(row, line): (i32, &String)| -> Vec<Cell> {
        line.match_indices(|cell| symbols.contains(cell)).map(|(column, _)| (row, column as i32)).collect()
    };
    (0..).zip(rows).flat_map(in_row).collect()
}

/// Every place for the piece's top left corner, which may be off the board.
fn placements(position: &Position) -> Vec<Cell> {
    let Position { board, piece, mine, .. } = position;
    let is_empty = |row: i32, column: i32| {
        board.get(row as usize).and_then(|line| line.as_bytes().get(column as usize)) == Some(&b'.')
    };
    let (solid, mut legal) = (cells(piece, "*O"), Vec::new());
    for (row, column) in cells(board, mine) {
        // One solid cell lies on this cell of ours, and all the others must lie on empty ones.
        for &grip in &solid {
            let (top, left) = (row - grip.0, column - grip.1);
            if solid.iter().all(|&cell| cell == grip || is_empty(top + cell.0, left + cell.1)) {
                legal.push((top, left));
            }
        }
    }
    legal
}

/// Plays one turn. `None` means that the input has ended.
fn play(lines: &mut impl Iterator<Item = String>, first: bool) -> Option<()> {
    // 42 says "Plateau ROWS COLUMNS:", and 01-edu says "Anfield COLUMNS ROWS:".
    let header = lines.next()?;
    let anfield = header.starts_with("Anfield");
    let height = |header: &str| header.split([' ', ':']).nth(if anfield { 2 } else { 1 })?.parse().ok();
    let numbered = lines.by_ref().skip(1).take(height(&header)?);
    let board: Vec<String> = numbered.filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect();
    let piece_rows = height(&lines.next()?)?;
    let piece: Vec<String> = lines.take(piece_rows).collect();
    let (one, two) = if anfield { ("@a", "$s") } else { ("Oo", "Xx") };
    let (mine, theirs) = if first { (one, two) } else { (two, one) };
    let position = Position { board, piece, mine, theirs };
    let (row, column) = choose(&position, placements(&position)).unwrap_or((0, 0));
    let reply = if anfield { format!("{column} {row}\n") } else { format!("{row} {column}\n") };
    // Only replies go to stdout, each in one write. To debug, use `eprintln!`.
    io::stdout().write_all(reply.as_bytes()).ok()
}

fn main() {
    let mut lines = io::stdin().lines().map_while(Result::ok);
    let first = lines.next().unwrap_or_default().starts_with("$$$ exec p1");
    while play(&mut lines, first).is_some() {}
}

//! A Battleship player. protocol.md describes the messages. Needs Rust 1.62 or later.

use std::error::Error;
use std::io;

#[derive(Default)]
pub struct Position {
    /// `.` is water and `#` a ship. The enemy's shots are marked as in `enemy`.
    pub own: Vec<String>,
    /// `.` is unknown, `o` a miss, `x` a hit and `*` a sunk ship.
    pub enemy: Vec<String>,
    /// The sizes of each side's ships.
    pub fleet: Vec<usize>,
}

// To show your thinking in the visualizer: eprintln!("@mark 4 7 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/// IMPROVE ME: return the row and the column to fire at, counted from 1.
fn choose(position: &Position) -> (usize, usize) {
    let rows = (1..).zip(&position.enemy);
    let unknown = rows.flat_map(|(row, cells)| cells.match_indices('.').map(move |(at, _)| (row, at + 1)));
    unknown.min_by_key(|(row, column)| (row + column) % 2).unwrap_or((1, 1))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines();
    let mut position = Position::default();
    // Only replies go to stdout, which `println!` flushes. To debug, use `eprintln!`.
    while let Some(line) = lines.next() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["fleet", ref sizes @ ..] => {
                position.fleet = sizes.iter().flat_map(|size| size.parse()).collect()
            }
            ["own", rows, ..] => position.own = lines.by_ref().take(rows.parse()?).flatten().collect(),
            ["enemy", rows, ..] => position.enemy = lines.by_ref().take(rows.parse()?).flatten().collect(),
            // The referee places the whole fleet.
            ["go", "place", ..] => println!("random"),
            ["go", "fire", ..] => {
                let (row, column) = choose(&position);
                println!("{row} {column}");
            }
            _ => {}
        }
    }
    Ok(())
}

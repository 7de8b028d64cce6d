//! A Reversi player. protocol.md describes the messages. Needs Rust 1.62 or later.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;

#[cfg(test)]
mod test_rules;

/// q and r. The third coordinate is -q - r.
type Hex = (i32, i32);
/// Each cell is `O`, `X`, or `_` if it is empty.
type Board = BTreeMap<Hex, char>;

const DIRECTIONS: [Hex; 6] = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];

#[derive(Clone)]
pub struct Position {
    board: Board,
    /// The symbol of the player whose turn it is.
    mover: char,
}

// To show your thinking in the visualizer: eprintln!("@mark 1 -2 1 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/// IMPROVE ME: return one of the legal moves. To look ahead, use `legal`, `play` and `result`.
fn choose(position: &Position) -> Option<Hex> {
    legal(position).into_iter().max_by_key(|&hex| flips(position, hex).len())
}

fn other(player: char) -> char {
    if player == 'O' {
        'X'
    } else {
        'O'
    }
}

/// The discs that a move on an empty cell would flip.
fn flips(position: &Position, (q, r): Hex) -> Vec<Hex> {
    let mut flipped = Vec::new();
    for (dq, dr) in DIRECTIONS {
        let at = |far: i32| (q + far * dq, r + far * dr);
        let holds = |far: i32, player: char| position.board.get(&at(far)) == Some(&player);
        let run = (1..).take_while(|&far| holds(far, other(position.mover))).count() as i32;
        if holds(run + 1, position.mover) {
            flipped.extend((1..=run).map(at));
        }
    }
    flipped
}

/// The mover's moves. There is at least one, unless the game is over.
pub fn legal(position: &Position) -> Vec<Hex> {
    let empty = position.board.iter().filter(|(_, &cell)| cell == '_').map(|(&hex, _)| hex);
    empty.filter(|&hex| !flips(position, hex).is_empty()).collect()
}

/// The position after a legal move. If the other player has no move there, the mover goes again.
pub fn play(position: &Position, hex: Hex) -> Position {
    let mut after = Position { board: position.board.clone(), mover: other(position.mover) };
    after.board.extend(flips(position, hex).into_iter().chain([hex]).map(|hex| (hex, position.mover)));
    if legal(&after).is_empty() {
        after.mover = position.mover;
    }
    after
}

/// By how many discs `player` has won. It is negative for a loss, and `None` until the game is over.
pub fn result(position: &Position, player: char) -> Option<i32> {
    let discs = |symbol: char| position.board.values().filter(|&&cell| cell == symbol).count() as i32;
    legal(position).is_empty().then(|| discs(player) - discs(other(player)))
}

fn parse_board(rows: &[String]) -> Board {
    let (radius, mut board) = (rows.len() as i32 / 2, Board::new());
    for (r, row) in (-radius..).zip(rows) {
        let hexes = ((-radius).max(-radius - r)..).map(|q| (q, r));
        board.extend(hexes.zip(row.chars().filter(|&cell| cell != ' ')));
    }
    board
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines();
    let mut position = Position { board: Board::new(), mover: 'O' };
    while let Some(line) = lines.next() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["symbols", own, ..] => position.mover = own.parse()?,
            ["board", count, ..] => {
                let rows: Vec<String> = lines.by_ref().take(count.parse()?).collect::<Result<_, _>>()?;
                position.board = parse_board(&rows);
            }
            ["go", ..] => {
                let (q, r) = choose(&position).ok_or("no move")?;
                // Only replies go to stdout, which `println!` flushes. To debug, use `eprintln!`.
                println!("{q} {r} {}", -q - r);
            }
            _ => {}
        }
    }
    Ok(())
}

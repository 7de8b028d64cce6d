//! A ByteBattles player. protocol.md describes the messages. Needs Rust 1.62 or later.

use std::error::Error;
use std::io;

const DIRECTIONS: [(&str, i32, i32); 4] = [("up", -1, 0), ("down", 1, 0), ("left", 0, -1), ("right", 0, 1)];

pub struct Link {
    pub name: char,
    /// `D1` to `V4`, or `?` for a hidden enemy link.
    pub identity: String,
    pub row: i32,
    pub column: i32,
    pub step: i32,
    pub is_revealed: bool,
}

#[derive(Default)]
pub struct Position {
    /// `down` for player 1, and `up` for player 2.
    pub forward: &'static str,
    pub board: Vec<String>,
    /// Your links that are still on the board.
    pub mine: Vec<Link>,
    pub theirs: Vec<Link>,
    /// How many you have downloaded, and then the enemy.
    pub data: [u8; 2],
    pub viruses: [u8; 2],
    /// The number and the letter of each card that is ready.
    pub cards: Vec<(u8, char)>,
    /// The letters of the cards that the enemy has played.
    pub enemy_played: String,
    pub may_play_card: bool,
}

// To show your thinking in the visualizer: eprintln!("@mark 3 4 why")
// protocol.md also has @heat, for a number in every cell, and @value, for a chart.

/// IMPROVE ME: return a reply. This runs its data forward, and plays no card.
fn choose(position: &Position) -> Option<String> {
    let merit = |&(link, way): &(&Link, &str)| (way == position.forward, link.identity.starts_with('D'));
    let (link, direction) = legal_moves(position).into_iter().max_by_key(merit)?;
    Some(format!("move {} {direction}", link.name))
}

fn legal_moves(position: &Position) -> Vec<(&Link, &'static str)> {
    let Position { board, mine, forward, .. } = position;
    let (home, mut legal) = (if *forward == "down" { 0 } else { 7 }, Vec::new());
    for link in mine {
        for (direction, down, right) in DIRECTIONS {
            let (row, column) = (link.row + down * link.step, link.column + right * link.step);
            let allowed = match board.get(row as usize).and_then(|cells| cells.chars().nth(column as usize)) {
                None => direction == *forward,
                Some('X') => false,
                Some('S') => row != home,
                Some(cell) => mine.iter().all(|own| own.name != cell),
            };
            legal.extend(allowed.then_some((link, direction)));
        }
    }
    legal
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines();
    let mut position = Position::default();
    // Only replies go to stdout, which `println!` flushes. To debug, use `eprintln!`.
    while let Some(line) = lines.next() {
        match line?.split(' ').collect::<Vec<_>>()[..] {
            ["seat", seat, ..] => position.forward = if seat == "1" { "down" } else { "up" },
            ["score", own, enemy, ..] => position.data = [own.parse()?, enemy.parse()?],
            ["viruses", own, enemy, ..] => position.viruses = [own.parse()?, enemy.parse()?],
            // A link that has been downloaded is on row -1.
            ["link", name, identity, row, column, step, seen, ..] if row != "-1" => {
                let is_mine = (name >= "a") == (position.forward == "down");
                let side = if is_mine { &mut position.mine } else { &mut position.theirs };
                side.push(Link {
                    name: name.parse()?,
                    identity: identity.to_owned(),
                    row: row.parse()?,
                    column: column.parse()?,
                    step: step.parse()?,
                    is_revealed: seen == "revealed",
                });
            }
            ["card", number, letter, "ready", ..] => position.cards.push((number.parse()?, letter.parse()?)),
            ["enemy-cards", _, played, ..] => position.enemy_played = played.replace('-', ""),
            ["board", rows, ..] => position.board = lines.by_ref().take(rows.parse()?).flatten().collect(),
            ["go", "links", ..] => println!("random"),
            ["go", "cards", ..] => println!("LFDSP"),
            ["go", request, ..] => {
                position.may_play_card = request == "turn";
                println!("{}", choose(&position).ok_or("no move")?);
                position = Position { forward: position.forward, ..Position::default() };
            }
            _ => {}
        }
    }
    Ok(())
}

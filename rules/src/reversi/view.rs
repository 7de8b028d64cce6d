//! What a Reversi seat knows, which is everything, and how it is drawn.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::bitboard::{Bits, Discs, Large, cells};
use super::board::{self, board_of};
use super::{Hex, Move};
use crate::protocol::write_line;
use crate::scene::{Board, Cell, Highlight, Layout, Panel, Scene, Shape, Sprite};
use crate::text::joined;
use crate::tool::{Choice, Pick, PickMode, Tool};
use crate::{BySeat, Encoding, Guide, Seat};

pub(super) const SYMBOLS: BySeat<char> = BySeat(['O', 'X']);
pub(super) const EMPTY: char = '_';

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct View {
    pub seat: Seat,
    pub radius: i64,
    pub you: Option<Move>,
    pub opponent: Option<Move>,
    pub score: [u32; 2],
    /// The board as text. Each row is indented by its distance from the middle row.
    pub board: Vec<String>,
    #[serde(skip)]
    pub(super) to_move: Option<Seat>,
    #[serde(skip)]
    pub(super) latest: Option<(Seat, Move)>,
}

impl View {
    pub(super) fn holder(&self, q: i64, r: i64) -> Option<Seat> {
        let row = self.board.get((r + self.radius) as usize)?;
        let symbol = char::from(*row.as_bytes().get((2 * (q + self.radius) + r) as usize)?);
        Seat::BOTH.into_iter().find(|&seat| SYMBOLS[seat] == symbol)
    }

    /// Returns the position as `mover` sees it.
    pub fn discs<B: Bits>(&self, mover: Seat) -> Discs<B> {
        Discs::new(self.radius, |q, r| self.holder(q, r).map(|holder| holder == mover))
    }

    /// Returns the board as `mover` sees it.
    pub(super) fn board_for(&self, mover: Seat) -> Box<dyn board::Board> {
        board_of(self.radius, |q, r| self.holder(q, r).map(|holder| holder == mover))
    }

    fn hexes(&self, set: Large) -> impl Iterator<Item = Hex> + use<> {
        let radius = self.radius;
        set.indices().map(move |bit| Hex::from_bit::<Large>(radius, bit))
    }
}

pub(super) fn caption(latest: Option<(Seat, Move)>, to_move: Option<Seat>) -> String {
    let Some((seat, chosen)) = latest else { return String::new() };
    let skipped =
        if to_move == Some(seat) { format!(" Player {} has no move.", seat.other()) } else { String::new() };
    match chosen {
        Move::Pass => format!("Player {seat} passes."),
        Move::Place(_) => format!("Player {seat} plays {chosen}.{skipped}"),
    }
}

pub(super) fn disc(seat: Seat) -> Cell {
    Cell::new(Sprite::Disc, SYMBOLS[seat]).of(seat)
}

impl crate::View for View {
    fn settings(&self) -> Value {
        json!({"radius": self.radius, "symbols": SYMBOLS.seen_from(self.seat)})
    }

    fn write_prompt(&self, out: &mut Vec<u8>) {
        for (keyword, last) in [("you", self.you), ("opponent", self.opponent)] {
            if let Some(last) = last {
                write_line(out, &format!("{keyword} {last}"));
            }
        }
        write_line(out, &format!("score {}", joined(self.score, " ")));
        write_line(out, &format!("board {0} {0}", self.board.len()));
        self.board.iter().for_each(|row| write_line(out, row));
        write_line(out, "go move");
    }

    /// Lists the legal placements. `pass` is always legal, and is left out.
    fn legal_moves(&self) -> Vec<String> {
        self.board_for(self.seat).moves().into_iter().map(|hex| Move::Place(hex).into()).collect()
    }

    fn encoding(&self) -> Option<&dyn Encoding> {
        Some(self)
    }

    fn scene(&self) -> Scene {
        let (radius, side) = (self.radius, self.board.len());
        let layout =
            Layout { title: String::new(), shape: Shape::Hex, rows: side, columns: side, origin: -radius };
        let mut board = Board { layout, cells: vec![Cell::VOID; side * side] };
        for (q, r) in cells(radius) {
            board.cells[(r + radius) as usize * side + (q + radius) as usize] = match self.holder(q, r) {
                Some(seat) => disc(seat),
                None => Cell::new(Sprite::Empty, EMPTY),
            };
        }
        let panel = |seat| Panel::of_one_line(seat, format!("plays {}", SYMBOLS[seat]));
        let mut scene = Scene {
            boards: vec![board],
            panels: Seat::BOTH.map(panel).into(),
            caption: caption(self.latest, self.to_move),
            territory: None,
            text: String::new(),
        };
        if let Some((_, Move::Place(hex))) = self.latest {
            scene.highlight([hex.spot(radius)], Highlight::Last);
        }
        if let Some(mover) = self.to_move {
            scene.highlight(
                self.board_for(mover).moves().iter().map(|hex| hex.spot(radius)),
                Highlight::Legal,
            );
        }
        scene
    }

    fn request(&self) -> String {
        format!("You are {}. Play q r s, or pass", SYMBOLS[self.seat])
    }

    fn tools(&self) -> Vec<Tool> {
        let (radius, discs) = (self.radius, self.discs::<Large>(self.seat));
        let picks = |set| self.hexes(set).map(|hex| [hex.r + radius, hex.q + radius]).collect();
        let choices = discs.moves().indices().map(|bit| Choice {
            cells: picks(Large::only(bit)),
            effects: picks(discs.flips(bit)),
            warning: None,
        });
        let reply = move |cells: &[Pick]| {
            Ok(Move::Place(Hex::new(cells[0][1] - radius, cells[0][0] - radius)).to_string())
        };
        let place =
            Tool::new("Place a disc", "Select a hexagon, then pick it again to play there.", 1, reply);
        vec![
            place.with_choices(PickMode::SelectFirst, choices),
            Tool::button("Pass", Move::Pass.to_string()).with_key('p'),
        ]
    }

    fn guide(&self) -> Option<Guide> {
        let rules = [
            "Put a disc on an empty hexagon so that it brackets an unbroken run of enemy discs, in any of the six \
             directions, with another disc of yours. Every such run flips.",
            "You may always pass, and you are passed if you have no move.",
            "A hexagon's coordinates are q, r and s, which add up to 0. Rows show their r on the left, and the \
             slanting columns show their q at the top or the bottom.",
        ];
        let symbol = |seat| (disc(seat), format!("A disc of player {seat}"));
        Some(Guide::new(
            "The game ends after two passes in a row, and more discs wins.",
            rules,
            Seat::BOTH.map(symbol),
            [
                "Select a hexagon, then pick it again to play there.",
                "P passes. Hints marks your moves, and what each would flip.",
            ],
        ))
    }

    fn drawing(&self) -> Option<String> {
        let width = 2 * self.board.len();
        let row = |(r, row): (i64, &String)| {
            let (first, last) = ((-self.radius).max(-self.radius - r), self.radius.min(self.radius - r));
            format!("{row:<width$}  r = {r:>2}, q = {first:>2} to {last}\n")
        };
        let board: String = (-self.radius..).zip(&self.board).map(row).collect();
        let opponent = self.opponent.map(|last| format!("The opponent played {last}. ")).unwrap_or_default();
        let (score, moves) = (joined(self.score, "-"), self.legal_moves().join(", "));
        Some(format!("{board}{opponent}The score is {score}.\nLegal: {moves}\n"))
    }
}

//! A position as something to draw. Front ends work only with scenes, and know nothing about any particular game.

use serde::{Deserialize, Serialize};

use super::{BySeat, Seat};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scene {
    pub boards: Vec<Board>,
    pub panels: Vec<Panel>,
    /// A description of the latest move, limited to what the viewer may know.
    pub caption: String,
    pub territory: Option<Territory>,
    /// Lines of text that take the place of the boards, in a game with no grid.
    pub text: String,
}

impl Scene {
    pub fn cell(&self, spot: Spot) -> Option<Cell> {
        let board = self.boards.get(spot.board)?;
        Some(board.cells[board.layout.index(spot.row, spot.column)?])
    }

    pub fn highlighted(&self) -> Vec<Spot> {
        let mut spots = Vec::new();
        for (board, Board { layout, cells }) in self.boards.iter().enumerate() {
            let lit = cells.iter().enumerate().filter(|(_, cell)| cell.highlight != Highlight::None);
            let spot = |index: usize| Spot {
                board,
                row: (index / layout.columns) as i64,
                column: (index % layout.columns) as i64,
            };
            spots.extend(lit.map(|(index, _)| spot(index)));
        }
        spots
    }

    /// Highlights each of `spots` that is on a board, and ignores the others.
    pub fn highlight(&mut self, spots: impl IntoIterator<Item = Spot>, highlight: Highlight) {
        for spot in spots {
            let board = self.boards.get_mut(spot.board);
            if let Some(cell) = board.and_then(|board| board.cell_mut(spot.row, spot.column)) {
                cell.highlight = highlight;
            }
        }
    }
}

/// A cell of one of a scene's boards, counted from 0. It may lie off that board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    pub board: usize,
    pub row: i64,
    pub column: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Board {
    #[serde(flatten)]
    pub layout: Layout,
    /// The cells, row by row.
    pub cells: Vec<Cell>,
}

impl Board {
    /// Whether a seat after the second owns a cell. Colour alone does not tell so many seats apart.
    pub fn has_many_owners(&self) -> bool {
        self.cells.iter().any(|cell| cell.owner > Some(Seat::Two))
    }

    pub fn cell_mut(&mut self, row: i64, column: i64) -> Option<&mut Cell> {
        let index = self.layout.index(row, column)?;
        self.cells.get_mut(index).filter(|cell| cell.sprite != Sprite::Void)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Layout {
    pub title: String,
    pub shape: Shape,
    pub rows: usize,
    pub columns: usize,
    /// The number that labels the first row and the first column.
    pub origin: i64,
}

impl Layout {
    pub fn index(&self, row: i64, column: i64) -> Option<usize> {
        let (row, column) = (usize::try_from(row).ok()?, usize::try_from(column).ok()?);
        (row < self.rows && column < self.columns).then(|| row * self.columns + column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Square,
    /// Axial coordinates: each row lies half a cell to the right of the one above.
    Hex,
    /// Hexagons as in `Hex`, but on a board that need not be a hexagon.
    Rhombus,
    /// Small unnumbered squares beside the main board, such as the piece in hand.
    Inset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Cell {
    pub sprite: Sprite,
    /// The character that shows the cell in plain text.
    pub glyph: char,
    pub owner: Option<Seat>,
    /// A letter that stands for the sprite in plain text. It is shown after the glyph.
    #[serde(skip)]
    pub letter: Option<char>,
    /// A small digit beside the glyph, such as a strength.
    pub badge: Option<char>,
    pub highlight: Highlight,
    /// A heat layer's value for this cell, from 0 to 9. Only the terminal uses it.
    #[serde(skip)]
    pub heat: Option<u8>,
    /// What lies under the sprite, with its owner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<(Sprite, Seat)>,
}

impl Cell {
    pub const VOID: Cell = Cell::new(Sprite::Void, ' ');

    pub const fn new(sprite: Sprite, glyph: char) -> Cell {
        Cell {
            sprite,
            glyph,
            owner: None,
            letter: None,
            badge: None,
            highlight: Highlight::None,
            under: None,
            heat: None,
        }
    }

    pub const fn of(self, owner: Seat) -> Cell {
        Cell { owner: Some(owner), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case", tag = "name")]
pub enum Sprite {
    /// Not part of the board.
    Void,
    Empty,
    Wall,
    Territory,
    Disc,
    Water,
    Splash,
    /// A hit on something that the viewer cannot see.
    Blast,
    Hull {
        part: HullPart,
        hit: bool,
        sunk: bool,
    },
    Port,
    Firewall,
    Data,
    Virus,
    /// A token that lies face down.
    Unknown,
    /// A plain figure with the glyph on it, for games that have no pictures of their own.
    Piece {
        figure: Figure,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Circle,
    Ring,
    Square,
    Triangle,
    Diamond,
    /// The glyph alone.
    Letter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HullPart {
    Whole,
    Left,
    Across,
    Right,
    Top,
    Along,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Highlight {
    None,
    /// Changed by the latest move.
    Last,
    /// A legal move for the seat to move. This highlight is shown only on request.
    Legal,
    Fault,
    /// Pointed out by a bot's drawing, or by a review.
    Marked,
}

/// Text beside the boards, about one seat.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Panel {
    pub seat: Seat,
    pub lines: Vec<String>,
    pub cards: Vec<Card>,
    /// A second count, besides the score, that can decide the game, such as `2 viruses`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beside_score: Option<String>,
}

impl Panel {
    pub fn of_one_line(seat: Seat, line: String) -> Panel {
        Panel { seat, lines: vec![line], cards: Vec::new(), beside_score: None }
    }
}

/// Something that a seat holds and can lose, such as a card or a ship.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Card {
    pub symbol: String,
    pub name: String,
    pub spent: bool,
}

/// How much of the board each seat holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Territory {
    pub held: BySeat<u32>,
    pub total: u32,
}

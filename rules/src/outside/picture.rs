//! A rules program's drawing of a position, and the scene that it makes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Seat;
use crate::scene::{Board, Cell, Figure, Highlight, Layout, Scene, Shape, Spot, Sprite};
use crate::text::{joined, printable};

const LONGEST_SIDE: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Picture {
    /// The board's rows, with one character for each cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub board: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hex: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub last: Vec<[i64; 2]>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub caption: String,
    /// The reply that a click on any empty cell makes, with `{row}` and `{column}` in it. This is for rules that do not
    /// list all their moves.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub click: String,
}

/// How one character of a board is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Symbol {
    pub shape: SymbolShape,
    pub owner: Option<Seat>,
    pub meaning: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SymbolShape {
    Circle,
    Ring,
    Square,
    Triangle,
    Diamond,
    Letter,
    Fill,
    Wall,
}

pub fn cell_of(glyph: char, legend: &BTreeMap<char, Symbol>) -> Cell {
    let piece = |figure| Sprite::Piece { figure };
    let symbol = legend.get(&glyph);
    let sprite = match symbol.map(|symbol| symbol.shape) {
        None if glyph == ' ' => Sprite::Void,
        None if glyph == '.' => Sprite::Empty,
        None | Some(SymbolShape::Letter) => piece(Figure::Letter),
        Some(SymbolShape::Circle) => piece(Figure::Circle),
        Some(SymbolShape::Ring) => piece(Figure::Ring),
        Some(SymbolShape::Square) => piece(Figure::Square),
        Some(SymbolShape::Triangle) => piece(Figure::Triangle),
        Some(SymbolShape::Diamond) => piece(Figure::Diamond),
        // Territory is drawn in its owner's colour, so with no owner it could not be seen.
        Some(SymbolShape::Fill) if symbol.is_some_and(|symbol| symbol.owner.is_none()) => {
            piece(Figure::Square)
        }
        Some(SymbolShape::Fill) => Sprite::Territory,
        Some(SymbolShape::Wall) => Sprite::Wall,
    };
    let glyph = if glyph.is_control() { '?' } else { glyph };
    Cell { owner: symbol.and_then(|symbol| symbol.owner), ..Cell::new(sprite, glyph) }
}

pub fn spot([row, column]: [i64; 2]) -> Spot {
    Spot { board: 0, row, column }
}

impl Picture {
    /// Returns the length of the longest row. Shorter rows are padded with cells that are not part of the board.
    pub fn columns(&self) -> usize {
        self.board.iter().map(|row| row.chars().count()).max().unwrap_or(0)
    }

    pub fn check(&self) -> Result<(), String> {
        if self.board.len().max(self.columns()) > LONGEST_SIDE {
            return Err(format!("a drawn board has at most {LONGEST_SIDE} rows and columns"));
        }
        if !self.board.is_empty() && !self.text.is_empty() {
            return Err("a picture has `board` or `text`, and not both; words about a board go in `caption`"
                .to_owned());
        }
        Ok(())
    }

    pub fn scene(&self, legend: &BTreeMap<char, Symbol>) -> Scene {
        let text = joined(self.text.lines().map(printable), "\n");
        let mut scene = Scene { caption: self.caption.clone(), text, ..Scene::default() };
        let columns = self.columns();
        if columns == 0 {
            return scene;
        }
        let shape = if self.hex { Shape::Rhombus } else { Shape::Square };
        let layout = Layout { title: String::new(), shape, rows: self.board.len(), columns, origin: 0 };
        let glyphs =
            self.board.iter().flat_map(|row| row.chars().chain(std::iter::repeat(' ')).take(columns));
        scene.boards.push(Board { layout, cells: glyphs.map(|glyph| cell_of(glyph, legend)).collect() });
        scene.highlight(self.last.iter().copied().map(spot), Highlight::Last);
        scene
    }
}

//! What a bot draws on the board by writing lines to its stderr. `protocol.md` gives the format of those lines.

use serde::{Deserialize, Serialize};

use super::notation::integer;
use super::scene::Spot;

const LONGEST_TEXT: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Drawing {
    Mark {
        cell: Spot,
        text: String,
    },
    /// A value for each cell of the board, row by row.
    Heat {
        name: String,
        board: usize,
        values: Vec<Option<f32>>,
    },
    Value {
        name: String,
        value: f64,
    },
}

/// The board that a seat draws on.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    pub board: usize,
    pub rows: usize,
    pub columns: usize,
    pub notation: CellNotation,
}

/// How the game's replies name a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellNotation {
    RowColumn {
        origin: i64,
    },
    ColumnRow,
    /// Cube coordinates `q r s`, on a hexagonal board.
    Cube,
}

impl Canvas {
    /// Parses one line of stderr as a drawing command. A `@heat` line gives a layer with no rows yet, which `add_row`
    /// then fills.
    pub fn parse(&self, line: &str) -> Option<Drawing> {
        let (word, rest) = line.trim_end().split_once([' ', '\t'])?;
        let short = |text: &str| text.trim().chars().take(LONGEST_TEXT).collect::<String>();
        match word {
            "@mark" => self.cell(rest).map(|(cell, text)| Drawing::Mark { cell, text: short(text) }),
            "@heat" => Some(Drawing::Heat { name: short(rest), board: self.board, values: Vec::new() }),
            "@value" => {
                let (name, number) = rest.trim().rsplit_once([' ', '\t'])?;
                Some(Drawing::Value {
                    name: short(name),
                    value: number.parse().ok().filter(|value: &f64| value.is_finite())?,
                })
            }
            _ => None,
        }
    }

    /// Parses the cell at the start of `text`. Returns that cell and the rest of the text.
    fn cell<'a>(&self, mut text: &'a str) -> Option<(Spot, &'a str)> {
        let separates = |c: char| c.is_whitespace() || matches!(c, ',' | '(' | ')');
        let mut number = || {
            let rest = text.trim_start_matches(separates);
            let word;
            (word, text) = rest.split_once(separates).unwrap_or((rest, ""));
            integer(word)
        };
        let (first, second) = (number()?, number()?);
        let (row, column) = match self.notation {
            CellNotation::RowColumn { origin } => (first - origin, second - origin),
            CellNotation::ColumnRow => (second, first),
            CellNotation::Cube if first + second + number()? == 0 => {
                (second + self.radius(), first + self.radius())
            }
            CellNotation::Cube => return None,
        };
        let is_on_board = (0..self.rows as i64).contains(&row)
            && self.columns_of(row as usize).contains(&(column as usize));
        is_on_board.then_some((Spot { board: self.board, row, column }, text))
    }

    fn radius(&self) -> i64 {
        self.rows as i64 / 2
    }

    fn columns_of(&self, row: usize) -> std::ops::Range<usize> {
        let radius = self.rows / 2;
        match self.notation {
            CellNotation::Cube => radius.saturating_sub(row)..self.columns - row.saturating_sub(radius),
            _ => 0..self.columns,
        }
    }

    /// Adds `line` to a heat layer if the line is a whole row, and returns whether it was added.
    ///
    /// A `.` means that the cell has no value. So does a number that is not finite, because bots often draw distances,
    /// and a distance can be infinite.
    pub fn add_row(&self, values: &mut Vec<Option<f32>>, line: &str) -> bool {
        let value = |word: &str| {
            if word == "." {
                Some(None)
            } else {
                word.parse::<f32>().ok().map(|value| value.is_finite().then_some(value))
            }
        };
        let words = line.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        let columns = self.columns_of(values.len() / self.columns);
        let Some(row) = words.map(value).collect::<Option<Vec<_>>>().filter(|row| row.len() == columns.len())
        else {
            return false;
        };
        let end = values.len() + self.columns;
        values.resize(values.len() + columns.start, None);
        values.extend(row);
        values.resize(end, None);
        true
    }
}

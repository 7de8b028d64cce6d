//! Cells and offsets.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A cell or an offset, counted from 0. JSON has it as `[row, column]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "[i64; 2]", from = "[i64; 2]")]
pub struct Point {
    pub row: i64,
    pub column: i64,
}

impl From<[i64; 2]> for Point {
    fn from([row, column]: [i64; 2]) -> Point {
        Point { row, column }
    }
}

impl From<Point> for [i64; 2] {
    fn from(point: Point) -> [i64; 2] {
        [point.row, point.column]
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point { row: self.row + other.row, column: self.column + other.column }
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point { row: self.row - other.row, column: self.column - other.column }
    }
}

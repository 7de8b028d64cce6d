//! A seat's view and moves as numbers, for a program that learns. `docs/search-and-learn.md` lists each game's.

/// A stack of planes, each with a number from 0 to 1 for every cell of the board.
#[derive(Clone, Debug, PartialEq)]
pub struct Planes {
    /// The number of planes, of rows and of columns.
    pub shape: [usize; 3],
    /// The numbers, plane by plane and row by row.
    pub values: Vec<f32>,
}

impl Planes {
    pub(crate) fn zeros(shape: [usize; 3]) -> Planes {
        Planes { shape, values: vec![0.0; shape.iter().product()] }
    }

    /// Sets one cell of a plane. A cell that is off the board is left out.
    pub(crate) fn set(&mut self, plane: usize, [row, column]: [usize; 2], value: f32) {
        let [_, rows, columns] = self.shape;
        if row < rows && column < columns {
            self.values[(plane * rows + row) * columns + column] = value;
        }
    }

    /// Gives every cell of a plane the same value.
    pub(crate) fn fill(&mut self, plane: usize, value: f32) {
        let cells = self.shape[1] * self.shape[2];
        self.values[plane * cells..][..cells].fill(value);
    }
}

/// Turns a view into numbers. The shape and the count of actions stay the same throughout a game.
pub trait Encoding {
    fn planes(&self) -> Planes;

    /// The number of actions. An action is a number from 0 that stands for a move.
    fn action_count(&self) -> usize;

    /// The seat's legal moves, each with its action.
    fn legal_actions(&self) -> Vec<(usize, String)>;
}

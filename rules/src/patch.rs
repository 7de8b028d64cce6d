//! What one move changes in a scene. On a large board, that costs far less than a whole scene for every move.

use super::scene::{Board, Cell, Highlight, Panel, Scene, Shape, Spot, Territory};

/// What is `None` stays as it was.
#[derive(Default)]
pub struct Patch {
    pub cells: Vec<(Spot, Cell)>,
    /// All that the new scene has.
    pub highlights: Vec<(Spot, Highlight)>,
    pub caption: String,
    pub panels: Option<Vec<Panel>>,
    pub territory: Option<Territory>,
    /// It takes the place of the scene's inset, which must be its last board.
    pub inset: Option<Board>,
}

impl Patch {
    /// `highlighted` lists the scene's highlighted cells, before and after. Returns the cells that may have changed,
    /// each with what it was before. One can come twice, and then the first is the older.
    pub fn apply(self, scene: &mut Scene, highlighted: &mut Vec<Spot>) -> Vec<(Spot, Cell)> {
        let mut touched = Vec::new();
        let mut change = |spot: Spot, new: &dyn Fn(Cell) -> Cell| {
            let board = scene.boards.get_mut(spot.board);
            if let Some(cell) = board.and_then(|board| board.cell_mut(spot.row, spot.column)) {
                touched.push((spot, *cell));
                *cell = new(*cell);
            }
        };
        for spot in highlighted.drain(..) {
            change(spot, &|cell| Cell { highlight: Highlight::None, ..cell });
        }
        for (spot, cell) in self.cells {
            change(spot, &|_| Cell { highlight: Highlight::None, ..cell });
        }
        for (spot, highlight) in self.highlights {
            change(spot, &|cell| Cell { highlight, ..cell });
            highlighted.push(spot);
        }
        if let Some(inset) = self.inset {
            scene.boards.pop_if(|board| board.layout.shape == Shape::Inset);
            scene.boards.push(inset);
        }
        scene.caption = self.caption;
        scene.territory = self.territory.or(scene.territory);
        if let Some(panels) = self.panels {
            scene.panels = panels;
        }
        touched
    }
}

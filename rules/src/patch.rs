//! What one move changes in a scene. On a large board, a patch costs far less than a new scene for every move.

use super::scene::{Board, Cell, Highlight, Panel, Scene, Shape, Spot, Territory};

/// The changes that turn one scene into the next. A field that is `None` leaves that part of the scene unchanged.
#[derive(Default)]
pub struct Patch {
    pub cells: Vec<(Spot, Cell)>,
    /// Every highlight of the new scene. The old highlights are all cleared.
    pub highlights: Vec<(Spot, Highlight)>,
    pub caption: String,
    pub panels: Option<Vec<Panel>>,
    pub territory: Option<Territory>,
    /// A board that replaces the scene's inset. The inset must be the scene's last board.
    pub inset: Option<Board>,
}

impl Patch {
    /// Applies the patch to `scene`. `highlighted` must list the scene's highlighted cells, and is updated to match.
    ///
    /// Returns the cells that may have changed, each with its previous value. A cell can appear more than once, and
    /// then its first entry has the oldest value.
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

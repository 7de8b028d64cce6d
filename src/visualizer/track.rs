//! A sequence of scenes, stored as the changes from each to the next.

use std::collections::HashMap;

use serde::Serialize;

use crate::games::Patch;
use crate::games::scene::{Board, Cell, Layout, Panel, Scene, Spot, Territory};

#[derive(Default)]
pub struct Track {
    /// Every distinct cell so far. A step refers to a cell by its index in this list.
    pub palette: Vec<Cell>,
    pub steps: Vec<Step>,
    ids: HashMap<Cell, u32>,
    last_id: u32,
    latest: Scene,
    highlighted: Vec<Spot>,
    /// For each cell of each board, the last step whose patch touched that cell.
    touched_at: Vec<Vec<usize>>,
}

#[derive(Serialize)]
pub struct Step {
    boards: Vec<Change>,
    /// `None` if the panels have not changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    panels: Option<Vec<Panel>>,
    caption: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    territory: Option<Territory>,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Change {
    Whole {
        #[serde(flatten)]
        layout: Layout,
        cells: Vec<u32>,
    },
    /// Pairs of a cell's index and its new value.
    Cells(Vec<(u32, u32)>),
}

/// A place in a track, with the scene there.
#[derive(Default)]
pub struct Cursor {
    applied: usize,
    scene: Scene,
}

impl Track {
    pub fn latest(&self) -> &Scene {
        &self.latest
    }

    pub fn push(&mut self, scene: Scene) {
        let before = std::mem::take(&mut self.latest);
        let boards =
            scene.boards.iter().enumerate().map(|(n, board)| self.change(before.boards.get(n), board));
        let step = Step {
            boards: boards.collect(),
            panels: (scene.panels != before.panels).then(|| scene.panels.clone()),
            caption: scene.caption.clone(),
            territory: scene.territory,
            text: scene.text.clone(),
        };
        self.steps.push(step);
        self.highlighted = scene.highlighted();
        self.latest = scene;
    }

    /// Works like [`Self::push`], for the scene that results from applying `patch` to the latest scene.
    pub fn push_patch(&mut self, mut patch: Patch) {
        let mut scene = std::mem::take(&mut self.latest);
        patch.panels.take_if(|panels| *panels == scene.panels);
        let (panels, has_inset) = (patch.panels.clone(), patch.inset.is_some());
        let touched = patch.apply(&mut scene, &mut self.highlighted);
        let mut changed = vec![Vec::new(); scene.boards.len()];
        self.touched_at.resize_with(scene.boards.len(), Vec::new);
        for (spot, was) in touched {
            let board = &scene.boards[spot.board];
            let Some(index) = board.layout.index(spot.row, spot.column) else { continue };
            let touched_at = &mut self.touched_at[spot.board];
            touched_at.resize(board.cells.len(), 0);
            let is_first_touch =
                std::mem::replace(&mut touched_at[index], self.steps.len()) != self.steps.len();
            if is_first_touch && board.cells[index] != was {
                changed[spot.board].push((index as u32, self.id(&board.cells[index])));
            }
        }
        let mut boards: Vec<Change> = changed.into_iter().map(Change::Cells).collect();
        if let Some((change, inset)) = boards.last_mut().zip(scene.boards.last()).filter(|_| has_inset) {
            *change = self.change(None, inset);
        }
        let (caption, territory, text) = (scene.caption.clone(), scene.territory, scene.text.clone());
        self.steps.push(Step { boards, panels, caption, territory, text });
        self.latest = scene;
    }

    fn change(&mut self, before: Option<&Board>, after: &Board) -> Change {
        match before.filter(|before| before.layout == after.layout) {
            Some(before) => {
                let changed =
                    (0..).zip(before.cells.iter().zip(&after.cells)).filter(|(_, (old, new))| old != new);
                Change::Cells(changed.map(|(index, (_, new))| (index, self.id(new))).collect())
            }
            None => Change::Whole {
                layout: after.layout.clone(),
                cells: after.cells.iter().map(|cell| self.id(cell)).collect(),
            },
        }
    }

    fn id(&mut self, cell: &Cell) -> u32 {
        // Neighbouring cells are usually equal, and comparing is much quicker than hashing.
        if self.palette.get(self.last_id as usize) == Some(cell) {
            return self.last_id;
        }
        self.last_id = *self.ids.entry(*cell).or_insert_with(|| {
            self.palette.push(*cell);
            self.palette.len() as u32 - 1
        });
        self.last_id
    }

    /// Moves `cursor` to step `index`, and returns the scene after that step. Moving backwards replays the track from
    /// the start, which is cheap because only the changes are applied.
    pub fn seek<'a>(&self, cursor: &'a mut Cursor, index: usize) -> &'a Scene {
        if cursor.applied > index + 1 {
            *cursor = Cursor::default();
        }
        for step in self.steps.iter().take(index + 1).skip(cursor.applied) {
            self.apply(step, &mut cursor.scene);
            cursor.applied += 1;
        }
        &cursor.scene
    }

    fn apply(&self, step: &Step, scene: &mut Scene) {
        let cell = |id: &u32| self.palette[*id as usize];
        let mut before = std::mem::take(&mut scene.boards).into_iter();
        for change in &step.boards {
            scene.boards.extend(match (change, before.next()) {
                (Change::Whole { layout, cells }, _) => {
                    Some(Board { layout: layout.clone(), cells: cells.iter().map(cell).collect() })
                }
                (Change::Cells(changes), board) => board.map(|mut board| {
                    changes.iter().for_each(|(index, id)| board.cells[*index as usize] = cell(id));
                    board
                }),
            });
        }
        if let Some(panels) = &step.panels {
            scene.panels.clone_from(panels);
        }
        scene.caption.clone_from(&step.caption);
        scene.territory = step.territory;
        scene.text.clone_from(&step.text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::filler_alone;
    use crate::games::Seed;
    use crate::referee::{FileCache, FirstPosition, GameSpec};

    /// Filler's piece changes size on every turn, so this test covers both kinds of `Change`. It pushes both patches
    /// and whole scenes.
    #[test]
    fn seeking_in_any_order_gives_the_scene_that_was_pushed() {
        let spec = GameSpec::new(&filler_alone().all()[0], Seed::from(42_u64));
        let mut game = FirstPosition::of(&spec, &FileCache::default()).unwrap().game;
        let (mut scenes, mut track) = (vec![game.scene(None)], Track::default());
        track.push(game.scene(None));
        while let Some(seat) = game.status().first_mover()
            && let Some(reply) = game.view(seat).any_legal_move()
        {
            game.play_alone(seat, &reply).unwrap();
            scenes.push(game.scene(None));
            match game.draw().patch(None, track.latest()).filter(|_| scenes.len() % 3 > 0) {
                Some(patch) => track.push_patch(patch),
                None => track.push(game.scene(None)),
            }
        }
        let last = scenes.len() - 1;
        assert!(last > 10);
        let mut cursor = Cursor::default();
        for index in [0, 1, 1, 7, 6, last, 0, last - 1, last] {
            assert_eq!(track.seek(&mut cursor, index), &scenes[index], "at {index}");
        }
        assert_eq!(track.seek(&mut cursor, last + 5), &scenes[last]);
    }
}

//! Shows the bots' drawings on top of a scene.

use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use crate::games::Seat;
use crate::games::drawing::Drawing;
use crate::games::scene::{Highlight, Scene};
use crate::text::printable;
use crate::visualizer::draw::Lines;
use crate::visualizer::theme::{HEAT, Theme};
use crate::visualizer::timeline::Frame;

const SPARKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const SPARK_WIDTH: usize = 24;
const MOST_LINES: usize = 4;

/// Which layer of drawings is shown, and which cell's value is printed.
#[derive(Default)]
pub struct Layers {
    /// Selects the layer. Adding 1 shows the next layer, or no layer after the last one, and then the first again.
    pub chosen: usize,
    pub probe: [i64; 2],
}

impl Layers {
    /// Draws on `scene` what the chosen seat drew on its latest turn in `frames`, and returns the legend.
    pub fn apply(
        &mut self,
        scene: &mut Scene,
        frames: &[Frame],
        viewer: Option<Seat>,
        theme: Theme,
    ) -> Lines {
        let mut layers: Vec<(Seat, &[Drawing], Option<&Drawing>)> = Vec::new();
        for seat in Seat::ALL.into_iter().filter(|&seat| viewer.is_none_or(|viewer| viewer == seat)) {
            let drawn = frames
                .iter()
                .rfind(|frame| frame.seat == Some(seat))
                .map_or(&[][..], |frame| &frame.drawings);
            let before = layers.len();
            layers.extend(
                drawn
                    .iter()
                    .filter(|it| matches!(it, Drawing::Heat { .. }))
                    .map(|heat| (seat, drawn, Some(heat))),
            );
            if layers.len() == before && !drawn.is_empty() {
                layers.push((seat, drawn, None));
            }
        }
        let Some(&(seat, drawn, heat)) = layers.get(self.chosen % (layers.len() + 1)) else {
            return Vec::from_iter(
                (!layers.is_empty()).then(|| Line::styled("o shows the drawings", theme.faint())),
            );
        };
        let mut lines = vec![Line::styled(format!("Drawn by {seat} (o: next)"), theme.seat(seat))];
        if let Some(Drawing::Heat { name, board, values }) = heat {
            lines.extend(self.apply_heat(scene, name, *board, values, theme));
        }
        let mut notes = Vec::new();
        for drawing in drawn {
            match drawing {
                Drawing::Mark { cell, text } => {
                    scene.highlight([*cell], Highlight::Marked);
                    let origin = scene.boards.get(cell.board).map_or(0, |board| board.layout.origin);
                    let place = format!(
                        "row {} col {}",
                        cell.row.saturating_add(origin),
                        cell.column.saturating_add(origin)
                    );
                    notes.extend((!text.is_empty()).then(|| format!("{place}: {}", printable(text))));
                }
                Drawing::Value { name, value } if lines.len() < 2 * MOST_LINES => {
                    lines.push(format!("{} {value}", printable(name)).into());
                    lines.push(Line::styled(sparkline(frames, seat, name), theme.seat(seat)));
                }
                _ => {}
            }
        }
        lines.extend(notes.into_iter().take(MOST_LINES).map(Line::from));
        lines
    }

    fn apply_heat(
        &mut self,
        scene: &mut Scene,
        name: &str,
        board: usize,
        values: &[Option<f32>],
        theme: Theme,
    ) -> Lines {
        let Some(board) = scene.boards.get_mut(board) else { return Vec::new() };
        let Some((low, high)) = range(values.iter().flatten().map(|&value| f64::from(value))) else {
            return Vec::new();
        };
        for (cell, value) in board.cells.iter_mut().zip(values).filter(|(cell, _)| cell.owner.is_none()) {
            cell.heat = value.map(|value| level(value.into(), low, high, HEAT.len()) as u8);
        }
        let layout = &board.layout;
        let [row, column] = [
            self.probe[0].clamp(0, layout.rows as i64 - 1),
            self.probe[1].clamp(0, layout.columns as i64 - 1),
        ];
        self.probe = [row, column];
        let value = layout.index(row, column).and_then(|index| *values.get(index)?);
        let value = value.map_or("none".to_owned(), |value| value.to_string());
        let readout = format!("wasd: row {} col {} = {value}", row + layout.origin, column + layout.origin);
        board.cell_mut(row, column).into_iter().for_each(|cell| cell.highlight = Highlight::Marked);
        let swatch = |(level, &colour): (usize, &u8)| match theme.colour {
            true => Span::styled(" ", Style::new().bg(Color::Indexed(colour))),
            false => Span::raw(level.to_string()),
        };
        let scale =
            [Span::raw(format!("{} ", low as f32))].into_iter().chain(HEAT.iter().enumerate().map(swatch));
        vec![
            printable(name).into_owned().into(),
            scale.chain([Span::raw(format!(" {}", high as f32))]).collect(),
            readout.into(),
        ]
    }
}

/// Returns a one-line chart of the seat's value named `wanted` over the game so far.
fn sparkline(frames: &[Frame], seat: Seat, wanted: &str) -> String {
    let drawings = frames.iter().filter(|frame| frame.seat == Some(seat)).flat_map(|frame| &frame.drawings);
    let value = |drawing: &Drawing| match drawing {
        Drawing::Value { name, value } if name == wanted => Some(*value),
        _ => None,
    };
    let values: Vec<f64> = drawings.filter_map(value).collect();
    let (low, high) = range(values.iter().copied()).unwrap_or_default();
    let shown = values.iter().step_by(values.len().div_ceil(SPARK_WIDTH).max(1));
    shown.map(|&value| SPARKS[level(value, low, high, SPARKS.len())]).collect()
}

fn range(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

fn level(value: f64, low: f64, high: f64, levels: usize) -> usize {
    (((value - low) / (high - low) * levels as f64) as usize).min(levels - 1)
}

//! Terminal colours. The first two seats are blue and orange, which colour-blind viewers can tell apart.

use ratatui::style::{Color, Modifier, Style};

use crate::games::Seat;
use crate::games::scene::{Cell, Highlight, Sprite};

/// Each seat's colour, and a brighter one for its latest move.
const SEATS: [[u8; 2]; Seat::MOST] =
    [[33, 153], [208, 223], [35, 157], [135, 183], [184, 229], [44, 159], [204, 218], [250, 255]];
const BOARD: u8 = 235;
const SEA: u8 = 17;
const FAULT: u8 = 196;
const MARKED: u8 = 213;
/// The colours of a heat map, from dark purple to yellow. Each is lighter than the last, so the order is clear without
/// colour vision.
pub const HEAT: [u8; 10] = [53, 54, 60, 24, 30, 36, 71, 113, 184, 226];

/// False when `NO_COLOR` is set, or the terminal is a dumb one.
pub fn wants_colour() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

#[derive(Clone, Copy)]
pub struct Theme {
    pub colour: bool,
    /// Whether to mark the cells where the seat to move can play.
    pub show_legal: bool,
}

impl Theme {
    pub fn seat(self, seat: Seat) -> Style {
        self.text(seat_colour(seat, false)).add_modifier(Modifier::BOLD)
    }

    pub fn fault(self) -> Style {
        self.text(FAULT).add_modifier(Modifier::BOLD)
    }

    pub fn faint(self) -> Style {
        self.text(244)
    }

    fn text(self, colour: u8) -> Style {
        if self.colour { Style::new().fg(Color::Indexed(colour)) } else { Style::new() }
    }

    pub fn cell(self, cell: &Cell) -> Style {
        match cell.highlight {
            _ if cell.sprite == Sprite::Void => Style::new(),
            _ if self.colour => {
                let (ink, paper) = colours(cell);
                Style::new().fg(Color::Indexed(ink)).bg(Color::Indexed(paper))
            }
            Highlight::Last | Highlight::Fault | Highlight::Marked => {
                Style::new().add_modifier(Modifier::REVERSED)
            }
            _ => Style::new(),
        }
    }
}

/// Returns the colour of the dot that replaces a cell when there is no room for its glyph.
pub fn dot(cell: &Cell) -> Color {
    match (cell.sprite, colours(cell)) {
        (Sprite::Void, _) => Color::Reset,
        (Sprite::Splash, (ink, _)) => Color::Indexed(ink),
        (_, (_, paper)) => Color::Indexed(paper),
    }
}

fn seat_colour(seat: Seat, bright: bool) -> u8 {
    SEATS[seat.index()][usize::from(bright)]
}

/// Returns the cell's glyph colour and background colour, in that order.
fn colours(cell: &Cell) -> (u8, u8) {
    let last = cell.highlight == Highlight::Last;
    match (cell.sprite, cell.owner) {
        _ if cell.highlight == Highlight::Fault => (231, FAULT),
        _ if cell.highlight == Highlight::Marked => (16, MARKED),
        _ if cell.heat.is_some() => (244, HEAT[usize::from(cell.heat.unwrap_or(0))]),
        (Sprite::Blast | Sprite::Hull { hit: true, .. }, _) if last => (16, 226),
        (Sprite::Hull { sunk: true, .. }, _) => (250, 52),
        (Sprite::Blast | Sprite::Hull { hit: true, .. }, _) => (231, 160),
        (Sprite::Splash, _) if last => (16, 231),
        (Sprite::Splash, _) => (252, SEA),
        (Sprite::Water, _) => (61, SEA),
        (Sprite::Wall, _) => (252, 242),
        (Sprite::Piece { .. }, None) => (if last { 226 } else { 252 }, BOARD),
        (Sprite::Port | Sprite::Firewall, Some(owner)) => (seat_colour(owner, false), 238),
        (_, Some(owner)) => (16, seat_colour(owner, last)),
        (_, None) if cell.highlight == Highlight::Legal => (250, BOARD),
        (_, None) => (242, BOARD),
    }
}

//! Where the viewer is in the game, and what the keys do.

use std::time::Duration;

use crossterm::event::KeyCode;

use super::layers::Layers;
use crate::visualizer::theme::Theme;
use crate::visualizer::track::Cursor;
use crate::visualizer::{Timeline, wants_colour};

pub const KEYS: &str = "space pause  ←→ step  +- speed  g/G start/end  f fault  v view  m moves  q quit";
const PAGE: usize = 20;

pub struct Playback {
    pub index: usize,
    pub paused: bool,
    /// Moves a second.
    pub speed: f64,
    pub track: usize,
    pub cursor: Cursor,
    pub theme: Theme,
    pub layers: Layers,
    /// Whether to stay on the latest move while more of the log arrives.
    follows: bool,
    /// How far playback is towards the next move, from 0 to 1.
    owed: f64,
}

impl Playback {
    pub fn new(timeline: &Timeline) -> Playback {
        Playback {
            index: 0,
            paused: false,
            speed: timeline.speed(),
            track: 0,
            cursor: Cursor::default(),
            theme: Theme { colour: wants_colour(), show_legal: false },
            layers: Layers::default(),
            follows: false,
            owed: 0.0,
        }
    }

    pub fn tick(&mut self, elapsed: Duration, frames: usize) {
        if self.follows {
            self.index = frames.saturating_sub(1);
        } else if !self.paused {
            self.owed += elapsed.as_secs_f64() * self.speed;
            self.index = self.index.saturating_add(self.owed as usize).min(frames.saturating_sub(1));
            self.owed = self.owed.fract();
        }
    }

    fn pause_at(&mut self, index: usize, last: usize) {
        (self.index, self.paused, self.follows) = (index.min(last), true, false);
    }

    pub fn press(&mut self, key: KeyCode, timeline: &Timeline) {
        let last = timeline.frames.len().saturating_sub(1);
        let at = self.index;
        match key {
            KeyCode::Right | KeyCode::Char('l' | '.') => self.pause_at(at + 1, last),
            KeyCode::Left | KeyCode::Char('h' | ',') => self.pause_at(at.saturating_sub(1), last),
            KeyCode::PageDown => self.pause_at(at + PAGE, last),
            KeyCode::PageUp => self.pause_at(at.saturating_sub(PAGE), last),
            KeyCode::Home | KeyCode::Char('g') => self.pause_at(0, last),
            KeyCode::Char('f') => {
                let mut ahead = (at + 1..=last).chain(0..=at);
                self.pause_at(ahead.find(|&index| timeline.frames[index].fault).unwrap_or(at), last);
            }
            KeyCode::End | KeyCode::Char('G' | 'e') => (self.index, self.follows) = (last, true),
            KeyCode::Char(' ' | 'p') => (self.paused, self.follows) = (!self.paused, false),
            KeyCode::Up | KeyCode::Char('+' | '=') => self.speed = (self.speed * 2.0).min(4096.0),
            KeyCode::Down | KeyCode::Char('-') => self.speed = (self.speed / 2.0).max(0.5),
            KeyCode::Char('o') => self.layers.chosen += 1,
            KeyCode::Char('w') => self.layers.probe[0] -= 1,
            KeyCode::Char('s') => self.layers.probe[0] += 1,
            KeyCode::Char('a') => self.layers.probe[1] -= 1,
            KeyCode::Char('d') => self.layers.probe[1] += 1,
            KeyCode::Char('m') => self.theme.show_legal = !self.theme.show_legal,
            KeyCode::Char('v') | KeyCode::Tab => {
                self.track = (self.track + 1) % timeline.tracks.len();
                self.cursor = Cursor::default();
            }
            _ => {}
        }
    }
}

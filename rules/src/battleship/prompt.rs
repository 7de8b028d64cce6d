//! How a Battleship seat is asked for its move, whether the player is a program or a person.

use serde_json::{Value, json};

use super::notation::Move;
use super::settings::{COURSE_LIMIT, RuleSet};
use super::view::View;
use super::{Direction, Position, Ship, scene};
use crate::protocol::{write_board, write_line};
use crate::scene::{Cell, HullPart, Scene, Sprite};
use crate::text::{counted, joined};
use crate::tool::{Pick, PickMode, Tool};
use crate::{Encoding, Guide, Seat};

impl crate::View for View {
    fn settings(&self) -> Value {
        let board = self.own_board();
        let sizes: Vec<u32> = self.fleet.iter().map(|class| class.size).collect();
        json!({
            "rules": self.rules, "size": [board.max_row(), board.max_column()],
            "fleet": sizes, "shots": self.known.shots,
        })
    }

    fn write_prompt(&self, out: &mut Vec<u8>) {
        if let Some(class) = &self.place {
            write_board(out, "own", &self.own);
            return write_line(out, &format!("go place {} {}", class.size, class.name));
        }
        for (keyword, shot) in [("you", &self.you), ("opponent", &self.opponent)] {
            if let Some(shot) = shot {
                write_line(out, &shot.line(keyword));
            }
        }
        write_line(out, &format!("score {}", joined(self.score, " ")));
        write_board(out, "own", &self.own);
        write_board(out, "enemy", &self.enemy);
        write_line(out, "go fire");
    }

    fn legal_moves(&self) -> Vec<String> {
        self.listed_moves().iter().map(Move::to_string).collect()
    }

    fn encoding(&self) -> Option<&dyn Encoding> {
        Some(self)
    }

    fn scene(&self) -> Scene {
        scene::of_seat(self)
    }

    fn tools(&self) -> Vec<Tool> {
        let position = |[row, column]: Pick| Position::new(row + 1, column + 1);
        let picks = |cells: Vec<Position>| cells.into_iter().map(|at| vec![[at.row - 1, at.column - 1]]);
        let Some(class) = &self.place else {
            let fire = Tool::new("Fire", "Pick a cell in the enemy's waters.", 1, move |cells| {
                Ok(Move::fire(position(cells[0])).to_string())
            });
            return vec![
                fire.on_board(self.seat.other().index())
                    .with_choices(PickMode::ChoicesOnly, picks(self.unfired())),
            ];
        };
        let lay = |label, way| {
            let hint = format!("Place your {}, of size {}, in your waters.", class.name, class.size);
            let stamp = Ship::new(Position::new(0, 0), way, class.size).cells().map(|at| [at.row, at.column]);
            let tool =
                Tool::new(label, &hint, 1, move |cells| Ok(Move::place(position(cells[0]), way).to_string()));
            tool.with_action(format!("Place the {}", class.name))
                .with_key('r')
                .on_board(self.seat.index())
                .with_stamp(stamp.collect())
                .with_choices(PickMode::Free, picks(self.starts(class.size, way)))
        };
        let random = Tool::button("Place the rest at random", Move::PlaceAtRandom.to_string()).with_key('a');
        vec![lay("Across", Direction::Right), lay("Down", Direction::Down), random]
    }

    fn is_setting_up(&self) -> bool {
        self.place.is_some()
    }

    fn recap(&self) -> Option<String> {
        let shot = self.you.as_ref().filter(|_| self.known.last_shooter != Some(self.seat))?;
        Some(scene::sentence(self.seat, shot))
    }

    fn guide(&self) -> Option<Guide> {
        let is_classic = self.rules == RuleSet::Classic;
        let mut goal = "Hit every cell of every enemy ship first.".to_owned();
        if (self.known.shots as usize) < self.own.concat().len() {
            let tie = if is_classic { "" } else { ", and a tie goes to player 1" };
            goal += &format!(" After {} each, more hits wins{tie}.", counted(self.known.shots, "shot"));
        }
        let rules = [
            "Each player hides a fleet, and then they fire in turn. Ships may touch, but may not overlap or leave the board.",
            if is_classic {
                "You are told when you sink a ship."
            } else {
                "You are told of hits, but not when a ship sinks."
            },
        ];
        let hull =
            |hit, sunk| Cell::new(Sprite::Hull { part: HullPart::Whole, hit, sunk }, ' ').of(Seat::One);
        let mut symbols = vec![
            (hull(false, false), "A ship"),
            (Cell::new(Sprite::Splash, ' '), "A miss"),
            (Cell::new(Sprite::Blast, ' '), "A hit"),
        ];
        symbols.extend(is_classic.then_some((hull(true, true), "A sunk ship")));
        let gestures = [
            "Point in your waters to place each ship. R turns it, U takes the last one back, and A places the rest at random.",
            "Then pick a cell in the enemy's waters to fire at it.",
        ];
        Some(Guide::new(goal, rules, symbols, gestures))
    }

    fn request(&self) -> String {
        match &self.place {
            Some(class) if self.known.free_sizes => format!(
                "Place a ship (ROW COLUMN up|down|left|right SIZE, of size 1 to {COURSE_LIMIT} and {} if left out, or random)",
                class.size
            ),
            Some(class) => {
                format!(
                    "Place your {}, size {} (ROW COLUMN up|down|left|right, or random)",
                    class.name, class.size
                )
            }
            None => "Fire (ROW COLUMN)".to_owned(),
        }
    }
}

//! The mistakes that Battleship players make.

use super::notation::Move;
use super::{Battleship, Position, RuleSet};
use crate::{Checklist, Coach, Game, Mistake, Remark, Seat};

const CHECKLIST: Checklist = Checklist {
    boards: &[&[("size", "5x9"), ("fleet", "3,2")], &[("size", "30x26")]],
    varied_maps: &["classic", "pond", "strait", "ocean"],
    ..Checklist::NONE
};

impl Coach for Battleship {
    fn checklist() -> &'static Checklist {
        &CHECKLIST
    }

    fn caution(&self, reply: &str) -> Option<String> {
        let Ok(Move::Fire { at, .. }) = self.parse(reply) else { return None };
        let target = &self.boards[self.shooter.other()];
        if !target.contains(at) {
            return Some(format!("{at} is off the board: {}", self.extent()));
        }
        let wasted = self.settings.rules == RuleSet::Classic && target.attacked().contains(&at);
        wasted.then(|| format!("you have already fired at {at}"))
    }

    fn diagnose(&self, reply: &str) -> Option<Mistake> {
        let chosen = self.parse(reply).ok()?;
        let (Move::Place { start: at, .. } | Move::Fire { at, .. }) = chosen else { return None };
        if at.row == 0 || at.column == 0 {
            let advice = "Rows and columns count from 1 here. Is the player counting from 0?";
            return Some(Mistake::of_game("counts-from-zero", advice));
        }
        let advice = "With row and column swapped it would be legal. The row comes first.";
        self.legal_with(chosen, |at| Position::new(at.column, at.row))
            .then(|| Mistake::of_game("swapped-coordinates", advice))
    }

    fn remark(&self, seat: Seat) -> Option<Remark> {
        let gunner = &self.gunners[seat];
        if gunner.repeats < 3 || self.settings.from_files[seat] {
            return None;
        }
        let mut problem = format!(
            "{} of its {} shots were wasted on cells that it had already fired at.",
            gunner.repeats, gunner.fired
        );
        if gunner.repeats_fresh_if_swapped == gunner.repeats {
            problem += " With row and column swapped, each of those shots would have gone to a new cell. The row comes first.";
        }
        Some(Remark::PoorPlay { problem })
    }
}

impl Battleship {
    /// Whether a reply that is illegal as it stands becomes legal once its cell is changed.
    fn legal_with(&self, chosen: Move, change: impl Fn(Position) -> Position) -> bool {
        let changed = match chosen {
            Move::Place { start, direction, size } => Move::Place { start: change(start), direction, size },
            Move::Fire { at, .. } => return self.boards[Seat::One].contains(change(at)),
            Move::PlaceAtRandom => return false,
        };
        self.clone().play(changed).is_ok()
    }
}

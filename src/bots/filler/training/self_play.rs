//! Plays the network against itself, and works out what it should have predicted.
//!
//! A player needs to know how two placements differ in value. That difference is small compared with the luck of the
//! pieces. So a game forks into two lines of play every few turns, and both lines are dealt the same pieces. Most of
//! the luck then cancels out.

use super::leads::{self, Leads};
use crate::bots::filler::bitboard::{Corner, Position, Shape};
use crate::bots::filler::features::{BoardKind, Sample, Situation};
use crate::bots::filler::network::{CELLS_PER_OUTPUT, Network, OPENING_PERCENT};
use crate::bots::filler::race::RaceEvaluator;
use crate::games::filler::{Board, Dialect};
use crate::games::{Rng, Seat, Seed};

/// A fork's second line begins with a random one of the races' best placements. The number of placements to pick from
/// is one of these two, with equal chance.
const FORKS_AMONG: [usize; 2] = [4, 20];
/// One game in this many is played to its end, to learn the value of the late game. The others stop around the point
/// where the races take over from the network.
const FINISHED_EVERY: usize = 8;

/// How the games are played.
#[derive(Clone, Copy)]
pub struct Style {
    /// How many placements the network chooses among.
    pub candidates: usize,
    /// How many turns each fork is played for, which is as far as a lesson looks ahead.
    pub turns: usize,
}

/// One lesson: the same turn in both lines of a fork, each with the leads that the network should have predicted.
pub type TrainingPair = [(Situation, Leads); 2];

/// A situation that was reached, and the network's prediction for it.
struct Judged {
    situation: Situation,
    leads: Leads,
}

struct Turn {
    /// The leads to expect, by looking this one turn ahead.
    target: Leads,
    /// This is -1 if the next situation is seen from the other side, and 1 otherwise.
    sign: f32,
    /// The next situation, and an alternative position for a fork to start from. This is `None` if the game is over.
    next: Option<(Judged, Position<u64>)>,
}

struct Game<'a> {
    network: &'a Network,
    style: Style,
    setting: BoardKind,
    sample: Sample,
    /// The value of placing one piece, whatever its size. It is based on the new cells of a typical piece, so that all
    /// boards use the same scale.
    point: f32,
    lessons: Vec<TrainingPair>,
}

pub fn play(
    network: &Network,
    style: Style,
    (board, dialect): (Board, Dialect),
    rng: &mut Rng,
) -> Vec<TrainingPair> {
    let setting = BoardKind { rows: board.rows, columns: board.columns, dialect };
    let typical = setting.sample(Seed::from(0_u64)).0;
    let new_cells: usize = typical.iter().map(|piece| piece.cells_at((0, 0)).count() - 1).sum();
    let point = new_cells as f32 / typical.len() as f32 / CELLS_PER_OUTPUT;
    let sample = setting.sample(Seed::from(rng.next_u64()));
    let mut game = Game { network, style, setting, sample, point, lessons: Vec::new() };
    let until = if rng.below(FINISHED_EVERY) == 0 { 100 } else { OPENING_PERCENT + 5 - rng.below(20) };
    let start = Position::new(&board, dialect, Seat::Two);
    let mut next = Some((game.judge(start.clone(), true), start));
    // The first fork is cut short, so that forks do not always begin on the same seat's turn.
    let mut turns = 1 + rng.below(style.turns);
    while let Some((judged, other)) = next
        && other.percent_filled() <= until
    {
        let other = game.judge(other, judged.situation.opponent_plays);
        let lines = if other.leads.sum() > judged.leads.sum() { [other, judged] } else { [judged, other] };
        next = game.play_fork(lines, std::mem::replace(&mut turns, style.turns), rng);
    }
    game.lessons
}

impl Game<'_> {
    fn judge(&self, position: Position<u64>, opponent_plays: bool) -> Judged {
        let situation = Situation::new(self.setting, position, opponent_plays, &self.sample);
        let (blocks, outputs) = self.network.run(&situation, |_, _| {});
        Judged { leads: leads::from_blocks(self.setting, &blocks, &outputs), situation }
    }

    /// Plays both lines for up to `turns` turns, and records their lessons. Returns the last `Turn::next` of the first
    /// line.
    fn play_fork(
        &mut self,
        mut lines: [Judged; 2],
        turns: usize,
        rng: &mut Rng,
    ) -> Option<(Judged, Position<u64>)> {
        let mut played = Vec::new();
        let next = loop {
            let seed = Seed::from(rng.next_u64());
            let [one, other] = lines.each_ref().map(|line| self.turn(&line.situation, seed));
            played.push((lines, [(one.target, one.sign), (other.target, other.sign)]));
            match (one.next, other.next) {
                (Some((first, _)), Some((second, _))) if played.len() < turns && one.sign == other.sign => {
                    lines = [first, second];
                }
                (next, _) => break next,
            }
        };
        // Work backward, adding each turn's prediction error to the target of the turn before it.
        let mut surprises = [(); 2].map(|()| leads::none(self.setting));
        for (lines, targets) in played.into_iter().rev() {
            self.lessons.push(std::array::from_fn(|line| {
                let (target, sign) = &targets[line];
                let target = target + &surprises[line] * *sign;
                surprises[line] = &target - &lines[line].leads;
                (lines[line].situation.clone(), target)
            }));
        }
        next
    }

    /// Plays one turn, and computes its training target.
    ///
    /// A side is rarely unable to place its piece, but that decides the game. So every target includes that outcome,
    /// weighted by its chance, whether or not it happens.
    fn turn(&self, now: &Situation, seed: Seed) -> Turn {
        const MOST_PIECES_TRIED: usize = 200;
        let mut position = now.position.clone();
        let (risk, sign) = if now.opponent_plays { (now.risks[1], -1.0) } else { (now.risks[0], 1.0) };
        if now.opponent_plays {
            position.held.swap(0, 1);
        }
        let fitting = (self.setting.pieces(seed).take(MOST_PIECES_TRIED).enumerate())
            .find(|(_, piece)| position.placements(0, piece).next().is_some());
        let is_stuck = !matches!(fitting, Some((0, _)));
        let alone =
            (now.opponent_plays && (is_stuck || risk > 0.0)).then(|| self.judge(now.position.clone(), false));
        let mut target = alone.as_ref().map_or(leads::none(self.setting), |alone| &alone.leads * risk);
        let next = fitting.map(|(_, piece)| {
            let (corner, judged, other) = self.choose(&position, now.opponent_plays, &piece, &mut seed.rng());
            let new_cells =
                piece.cells_at(corner).filter(|&(row, column)| position.free[row] >> column & 1 == 1);
            let gained = leads::spread(self.setting, self.point, new_cells);
            target.scaled_add(sign * (1.0 - risk), &(gained + &judged.leads));
            (judged, position.after(&piece, other))
        });
        match is_stuck {
            true => Turn { target, sign: 1.0, next: alone.map(|alone| (alone, now.position.clone())) },
            false => Turn { target, sign, next },
        }
    }

    /// Returns the network's choice, the situation that it leads to, and another placement for a fork. If there is no
    /// other placement, the choice is returned again.
    fn choose(
        &self,
        position: &Position<u64>,
        opponent_plays: bool,
        piece: &Shape,
        rng: &mut Rng,
    ) -> (Corner, Judged, Corner) {
        let mut corners: Vec<Corner> = position.placements(0, piece).collect();
        RaceEvaluator::new(position, opponent_plays).sort(piece, &mut corners, |&corner| corner);
        let candidates = if position.percent_filled() < OPENING_PERCENT { self.style.candidates } else { 1 };
        let judged = |&corner| (corner, self.judge(position.after(piece, corner), opponent_plays));
        let (best, judged) = (corners.iter().take(candidates).map(judged))
            .max_by(|(_, one), (_, other)| one.leads.sum().total_cmp(&other.leads.sum()))
            .expect("the piece fits");
        corners.retain(|&corner| corner != best);
        corners.truncate(FORKS_AMONG[rng.below(2)]);
        (best, judged, rng.pick(&corners).copied().unwrap_or(best))
    }
}

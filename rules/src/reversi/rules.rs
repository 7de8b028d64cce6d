//! A game of Reversi: moves, passes and seeded openings.

use serde::{Deserialize, Serialize};

use super::bitboard::{Bits, Discs, Large, cells};
use super::view::{EMPTY, SYMBOLS, caption, disc};
use super::{Hex, Move, View};
use crate::drawing::{Canvas, CellNotation};
use crate::scene::{Highlight, Scene};
use crate::{
    BySeat, Conventions, Draw, Game, Info, MoveError, OptionInfo, OptionKind, Outcome, Patch, Seat, Seed,
    Setup, Status,
};

fn options() -> Vec<OptionInfo> {
    vec![
        OptionInfo::new(
            "size",
            "The board's radius [default: 5]",
            OptionKind::Number {
                shown: "RADIUS",
                expected: "the board is a hexagon, so give its radius, such as 5",
            },
        ),
        OptionInfo::new(
            "opening",
            "Play this many random moves first [default: 0 in `play`, up to 6 in a series]",
            OptionKind::Number { shown: "N", expected: "give a whole number of moves" },
        ),
    ]
}

#[derive(Deserialize)]
pub struct Options {
    size: Option<i64>,
    opening: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    radius: i64,
    opening: u32,
}

#[derive(Clone)]
pub struct Reversi {
    pub(super) radius: i64,
    /// The position as `mover` sees it.
    pub(super) discs: Discs<Large>,
    pub(super) mover: Seat,
    pub(super) last: BySeat<Option<Move>>,
    /// The latest move that a player chose. An automatic pass does not count.
    pub(super) latest: Option<(Seat, Move)>,
    passes: u8,
    /// The mover's legal moves.
    moves: Large,
    /// The discs that the `latest` move placed or flipped.
    turned: Large,
}

impl Reversi {
    fn end_turn(&mut self, chosen: Move, discs: Discs<Large>) {
        self.passes = if chosen == Move::Pass { self.passes + 1 } else { 0 };
        self.last[self.mover] = Some(chosen);
        (self.discs, self.mover) = (discs, self.mover.other());
        self.moves = self.discs.moves();
        if self.passes < 2 && self.moves == Large::NONE {
            self.end_turn(Move::Pass, self.discs.passed());
        }
    }

    /// Checks that the mover may place a disc on `hex`, and returns the index of that cell's bit.
    pub(super) fn check(&self, hex: Hex) -> Result<usize, MoveError> {
        let (radius, sum) = (self.radius, hex.q + hex.r + hex.s);
        if sum != 0 {
            return Err(MoveError::illegal(format!(
                "it is off the board: q + r + s must be 0, and is {sum}"
            )));
        }
        if hex.distance(Hex::new(0, 0)) > radius {
            return Err(MoveError::illegal(format!(
                "it is off the board: q, r and s run from -{radius} to {radius}"
            )));
        }
        let bit = hex.bit::<Large>(radius);
        let rule = match self.discs.empty.has(bit) {
            false => "that cell is taken",
            true if !self.moves.has(bit) => "it flips nothing: a move must bracket a run of enemy discs",
            true => return Ok(bit),
        };
        Err(MoveError::illegal_at(rule, [hex.spot(radius)]))
    }
}

impl Game for Reversi {
    type Options = Options;
    type Settings = Settings;
    type Move = Move;
    type View = View;

    fn info() -> Info {
        Info {
            wire: None,
            name: "reversi".to_owned(),
            about: "Reversi on a hexagon: bracket discs to flip them".to_owned(),
            how_to_play: include_str!("how_to_play.txt").to_owned(),
            verbs: &[],
            has_secrets: false,
            give_up: None,
            maps: Vec::new(),
            seats: vec![2],
            options: options(),
        }
    }

    fn configure(Options { size, opening }: Options, setup: &mut Setup) -> Result<Settings, String> {
        let size = size.unwrap_or(5);
        let varied = if setup.series { 2 * (size.clamp(2, 4) as u32 - 1) } else { 0 };
        Ok(Settings { radius: size, opening: opening.unwrap_or(varied) })
    }

    fn new(Settings { radius, opening }: Settings, seed: Seed) -> Result<Reversi, String> {
        if !(2..=Large::MAX_RADIUS as i64).contains(&radius) {
            return Err(format!("the radius (--size) must be from 2 to {}, not {radius}", Large::MAX_RADIUS));
        }
        let (discs, last) = (Discs::start(radius), BySeat::default());
        let mut game = Reversi {
            radius,
            discs,
            mover: Seat::One,
            last,
            latest: None,
            passes: 0,
            moves: discs.moves(),
            turned: Large::NONE,
        };
        let mut rng = seed.derive("opening").rng();
        for _ in 0..opening {
            let moves: Vec<usize> = game.moves.indices().collect();
            let Some(&bit) = rng.pick(&moves) else { break };
            game.end_turn(Move::Place(Hex::from_bit::<Large>(radius, bit)), game.discs.after(bit));
        }
        Ok(game)
    }

    fn status(&self) -> Status {
        if self.passes < 2 {
            return Status::turn_of(self.mover);
        }
        let stuck = self.moves | self.discs.passed().moves() == Large::NONE;
        let reason = if stuck { "neither player can move" } else { "both players passed" }.to_owned();
        Status::Over(Outcome::of_two(self.scores().leader(), self.scores(), reason))
    }

    fn scores(&self) -> BySeat<u32> {
        BySeat::from_fn(|seat| if seat == self.mover { self.discs.own } else { self.discs.other }.count())
    }

    fn parse(&self, reply: &str) -> Result<Move, MoveError> {
        Move::parse(reply)
    }

    fn play(&mut self, chosen: Move) -> Result<String, MoveError> {
        let (discs, result) = match chosen {
            Move::Pass => (self.discs.passed(), "passed".to_owned()),
            Move::Place(hex) => {
                let discs = self.discs.after(self.check(hex)?);
                (discs, format!("flips {}", self.discs.other.count() - discs.own.count()))
            }
        };
        self.latest = Some((self.mover, chosen));
        self.turned = discs.other ^ self.discs.own;
        self.end_turn(chosen, discs);
        Ok(result)
    }

    fn view(&self, seat: Seat) -> View {
        let radius = self.radius;
        let mut board: Vec<String> =
            (-radius..=radius).map(|r| " ".repeat(r.unsigned_abs() as usize)).collect();
        for (q, r) in cells(radius) {
            let bit = Hex::new(q, r).bit::<Large>(radius);
            let symbol = match (self.discs.own.bit(bit), self.discs.other.bit(bit)) {
                (true, _) => SYMBOLS[self.mover],
                (_, true) => SYMBOLS[self.mover.other()],
                _ => EMPTY,
            };
            board[(r + radius) as usize].extend([symbol, ' ']);
        }
        board.iter_mut().for_each(|row| row.truncate(row.len() - 1));
        let [you, opponent] = self.last.seen_from(seat);
        let to_move = (self.status() == Status::turn_of(self.mover)).then_some(self.mover);
        View {
            seat,
            radius,
            you,
            opponent,
            score: self.scores().seen_from(seat),
            board,
            to_move,
            latest: self.latest,
        }
    }
}

impl Conventions for Reversi {
    fn report(&self, _outcome: &Outcome) -> Option<String> {
        let BySeat([white, black]) = self.scores();
        Some(format!("O: {white}, X: {black}\n\n{}\n", self.view(Seat::One).board.join("\n")))
    }
}

impl Draw for Reversi {
    fn patch(&self, _viewer: Option<Seat>, _before: &Scene) -> Option<Patch> {
        let (seat, chosen) = self.latest?;
        let to_move = (self.passes < 2).then_some(self.mover);
        let spots =
            |set: Large| set.indices().map(|bit| Hex::from_bit::<Large>(self.radius, bit).spot(self.radius));
        let legal = if to_move.is_some() { self.moves } else { Large::NONE };
        let mut highlights: Vec<_> = spots(legal).map(|spot| (spot, Highlight::Legal)).collect();
        if let Move::Place(hex) = chosen {
            highlights.push((hex.spot(self.radius), Highlight::Last));
        }
        let cells = spots(self.turned).map(|spot| (spot, disc(seat))).collect();
        Some(Patch { cells, highlights, caption: caption(self.latest, to_move), ..Patch::default() })
    }

    fn canvas(&self, _seat: Seat) -> Option<Canvas> {
        let side = 2 * self.radius as usize + 1;
        Some(Canvas { board: 0, rows: side, columns: side, notation: CellNotation::Cube })
    }
}

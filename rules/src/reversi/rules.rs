//! A game of Reversi: moves, passes and seeded openings.

use serde::{Deserialize, Serialize};

use super::bitboard::{Bits, Large, first_discs};
use super::board::{Board, board_of};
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
    board: Box<dyn Board>,
    pub(super) mover: Seat,
    pub(super) last: BySeat<Option<Move>>,
    /// The latest move that a player chose. An automatic pass does not count.
    pub(super) latest: Option<(Seat, Move)>,
    passes: u8,
}

pub(super) fn check_radius(radius: i64) -> Result<(), String> {
    match (2..=Large::MAX_RADIUS as i64).contains(&radius) {
        true => Ok(()),
        false => Err(format!("the radius (--size) must be from 2 to {}, not {radius}", Large::MAX_RADIUS)),
    }
}

impl Reversi {
    /// Creates the position in which it is the turn of `mover`, after the `last` move of each seat.
    pub(super) fn of(radius: i64, board: Box<dyn Board>, mover: Seat, last: BySeat<Option<Move>>) -> Reversi {
        let has_passed = |seat: &Seat| last[*seat] == Some(Move::Pass);
        let passes = [mover.other(), mover].into_iter().take_while(has_passed).count() as u8;
        let mut game = Reversi { radius, board, mover, last, latest: None, passes };
        game.pass_if_stuck();
        game
    }

    /// Plays a legal move, and returns the number of discs that it flipped.
    fn take_turn(&mut self, chosen: Move) -> u32 {
        let mut flips = 0;
        match chosen {
            Move::Place(hex) => flips = self.board.place(hex),
            Move::Pass => self.board.pass(),
        }
        self.passes = if chosen == Move::Pass { self.passes + 1 } else { 0 };
        self.last[self.mover] = Some(chosen);
        self.mover = self.mover.other();
        self.pass_if_stuck();
        flips
    }

    fn pass_if_stuck(&mut self) {
        if self.passes < 2 && !self.board.can_move() {
            self.take_turn(Move::Pass);
        }
    }

    /// Checks that the mover may place a disc on `hex`.
    pub(super) fn check(&self, hex: Hex) -> Result<(), MoveError> {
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
        let rule = match self.board.is_movers(hex) {
            Some(_) => "that cell is taken",
            None if !self.board.allows(hex) => "it flips nothing: a move must bracket a run of enemy discs",
            None => return Ok(()),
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
        check_radius(radius)?;
        let mut game = Reversi::of(radius, board_of(radius, first_discs), Seat::One, BySeat::default());
        let mut rng = seed.derive("opening").rng();
        for _ in 0..opening {
            let Some(&hex) = rng.pick(&game.board.moves()) else { break };
            game.take_turn(Move::Place(hex));
        }
        Ok(game)
    }

    fn status(&self) -> Status {
        if self.passes < 2 {
            return Status::turn_of(self.mover);
        }
        let stuck = !self.board.can_move() && !self.board.can_other_move();
        let reason = if stuck { "neither player can move" } else { "both players passed" }.to_owned();
        Status::Over(Outcome::of_two(self.scores().leader(), self.scores(), reason))
    }

    fn scores(&self) -> BySeat<u32> {
        let counts = self.board.counts();
        BySeat::from_fn(|seat| counts[usize::from(seat != self.mover)])
    }

    fn parse(&self, reply: &str) -> Result<Move, MoveError> {
        Move::parse(reply)
    }

    fn play(&mut self, chosen: Move) -> Result<String, MoveError> {
        if let Move::Place(hex) = chosen {
            self.check(hex)?;
        }
        self.latest = Some((self.mover, chosen));
        let flips = self.take_turn(chosen);
        Ok(if chosen == Move::Pass { "passed".to_owned() } else { format!("flips {flips}") })
    }

    fn legal_moves(&self, _mover: Seat) -> Vec<String> {
        self.board.moves().into_iter().map(|hex| Move::Place(hex).into()).collect()
    }

    fn view(&self, seat: Seat) -> View {
        let radius = self.radius;
        let board = self.board.rows([SYMBOLS[self.mover], SYMBOLS[self.mover.other()], EMPTY]);
        let [you, opponent] = self.last.seen_from(seat);
        let to_move = (self.passes < 2).then_some(self.mover);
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
        let legal = if to_move.is_some() { self.board.moves() } else { Vec::new() };
        let mut highlights: Vec<_> =
            legal.iter().map(|hex| (hex.spot(self.radius), Highlight::Legal)).collect();
        let mut cells = Vec::new();
        if let Move::Place(hex) = chosen {
            highlights.push((hex.spot(self.radius), Highlight::Last));
            cells.extend(self.board.turned().iter().map(|hex| (hex.spot(self.radius), disc(seat))));
        }
        Some(Patch { cells, highlights, caption: caption(self.latest, to_move), ..Patch::default() })
    }

    fn canvas(&self, _seat: Seat) -> Option<Canvas> {
        let side = 2 * self.radius as usize + 1;
        Some(Canvas { board: 0, rows: side, columns: side, notation: CellNotation::Cube })
    }
}

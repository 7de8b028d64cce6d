//! A game of Filler: dealing, placing and retiring.

use std::sync::Arc;

use super::board::Misfit;
use super::dealer::Dealer;
use super::settings::{self, Options};
use super::{Board, Dialect, Map, Piece, Point, Settings, View, deal_42, scene};
use crate::drawing::{Canvas, CellNotation};
use crate::scene::Scene;
use crate::text::joined;
use crate::{
    BySeat, Conventions, Draw, FaultKind, Framing, Game, Info, MoveError, Outcome, Patch, Penalty, Seat,
    Seed, Setup, Status,
};

#[derive(Clone)]
pub struct Filler {
    /// Player 1's view, which also serves as the position. Filler hides nothing except the pieces to come.
    pub(super) state: View,
    /// The source of pieces. This is `None` if the game is read from another referee's output, which gives the pieces.
    pub(super) dealer: Option<Dealer>,
    solo: bool,
    pub(super) scores: BySeat<u32>,
    /// Whether each seat stopped on a move that was illegal only because it crossed the edge of the board.
    pub(super) stopped_over_edge: BySeat<bool>,
    /// How each seat failed, if it was stopped by a crash, a timeout or a limit rather than by its own reply.
    failures: BySeat<Option<&'static str>>,
}

impl Filler {
    /// Creates a game that follows one run by another referee. The caller supplies each piece with [`Self::set_piece`].
    pub fn observed(settings: Settings) -> Filler {
        let Settings { dialect, solo, patches, map } = settings;
        let board = Board::new(&map, dialect);
        let cells = BySeat::from_fn(|seat| board.count(dialect.symbol(seat)));
        let scores = if dialect == Dialect::ZeroOne { cells } else { BySeat::default() };
        Filler {
            state: View::first(dialect, patches, board, solo),
            dealer: None,
            solo,
            scores,
            stopped_over_edge: BySeat::default(),
            failures: BySeat::default(),
        }
    }

    pub fn set_piece(&mut self, piece: Piece) {
        self.state.piece = Arc::new(piece);
    }

    /// Accepts a move that only 42's own referee allows. `map` is the board that this referee printed after the move.
    pub fn overrule(&mut self, map: &Map) {
        let Some(seat) = self.state.to_move else { return };
        let mut board = Board::new(map, self.state.dialect);
        for (row, cells) in (0..).zip(map.rows()) {
            for (column, _) in cells.match_indices(char::from(self.state.dialect.fresh_symbol(seat))) {
                board.set(Point { row, column: column as i64 }, self.state.dialect.symbol(seat));
            }
        }
        self.state.board = Arc::new(board);
        self.scores[seat] += 1;
        self.pass_turn(seat);
    }

    fn pass_turn(&mut self, seat: Seat) {
        let state = &mut self.state;
        state.to_move = [seat.other(), seat].into_iter().find(|&next| !state.retired[next]);
        if !(state.patches.same_pieces && seat == Seat::One && state.to_move == Some(Seat::Two)) {
            self.deal();
        }
    }

    fn deal(&mut self) {
        let Some(piece) = self.dealer.as_mut().and_then(Dealer::next) else { return };
        self.state.piece = match self.state.patches.trim_pieces {
            true => Arc::new(piece.trimmed(self.state.dialect.solid_symbol())),
            false => piece,
        };
    }

    pub(super) fn check(&self, seat: Seat, solid: &[Point], at: Point) -> Result<(), MoveError> {
        let View { board, dialect, patches, .. } = &self.state;
        let cell = |cell| dialect.describe(cell);
        let rule = match board.check(solid, at, dialect.symbol(seat)) {
            _ if patches.no_negative && at.row.min(at.column) < 0 => {
                "negative coordinates are not allowed".to_owned()
            }
            Ok(()) => return Ok(()),
            Err(Misfit::OffBoard(at)) => format!("the piece leaves the board at {}", cell(at)),
            Err(Misfit::Blocked(at)) if board.get(at) == Some(dialect.symbol(seat.other())) => {
                format!("the piece covers the opponent's cell at {}", cell(at))
            }
            Err(Misfit::Blocked(at)) => format!("the piece covers a wall at {}", cell(at)),
            Err(Misfit::NoOverlap) => {
                format!(
                    "at {} the piece covers none of the player's own cells, and must cover exactly one",
                    cell(at)
                )
            }
            Err(Misfit::SecondOverlap(first, second)) => format!(
                "the piece covers more than one of the player's own cells ({} and {}), and must cover exactly one",
                cell(first),
                cell(second)
            ),
        };
        Err(MoveError::illegal_at(rule, solid.iter().map(|&offset| scene::spot(at + offset))))
    }

    pub(super) fn is_stuck(&self, seat: Seat) -> bool {
        self.view(seat).placements().next().is_none()
    }
}

impl Game for Filler {
    type Options = Options;
    type Settings = Settings;
    /// Where the piece's top left corner goes.
    type Move = Point;
    type View = View;

    fn info() -> Info {
        Info {
            wire: None,
            name: "filler".to_owned(),
            about: "Place pieces to take the board, by 42's rules or 01-edu's".to_owned(),
            how_to_play: include_str!("how_to_play.txt").to_owned(),
            verbs: &[],
            has_secrets: false,
            give_up: Some("0 0"),
            maps: Info::maps_of(settings::MAPS),
            seats: vec![2, 1],
            options: settings::options(),
        }
    }

    fn seats_asked_for(options: &Options) -> Option<usize> {
        options.solo.then_some(1)
    }

    fn configure(options: Options, setup: &mut Setup) -> Result<Settings, String> {
        settings::configure(options, setup)
    }

    fn new(settings: Settings, seed: Seed) -> Result<Filler, String> {
        let (rows, columns) = settings.map.size();
        if settings.dialect == Dialect::FortyTwo && !deal_42::Dealer::can_deal(rows, columns) {
            return Err(format!(
                "a {rows}x{columns} map is too small to deal a piece; it needs 4 rows or 4 columns"
            ));
        }
        let dealer = Some(Dealer::new(settings.dialect, seed, rows, columns));
        let mut game = Filler { dealer, ..Filler::observed(settings) };
        game.deal();
        Ok(game)
    }

    fn status(&self) -> Status {
        if let Some(seat) = self.state.to_move {
            return Status::turn_of(seat);
        }
        let failures =
            Seat::BOTH.into_iter().filter_map(|seat| Some(format!("player {seat} {}", self.failures[seat]?)));
        let ending = match joined(failures, ", ") {
            failures if !failures.is_empty() => failures,
            _ if self.solo => "it has stopped placing pieces".to_owned(),
            _ => "both players have stopped".to_owned(),
        };
        if self.solo {
            return Status::Over(Outcome::solo(self.scores[Seat::One].into(), ending));
        }
        let winner = self.scores.leader();
        let decider = match (winner, self.state.dialect) {
            (None, _) => ", with equal scores",
            (_, Dialect::FortyTwo) => ", and more pieces wins",
            (_, Dialect::ZeroOne) => ", and more cells wins",
        };
        Status::Over(Outcome::of_two(winner, self.scores, ending + decider))
    }

    fn scores(&self) -> BySeat<u32> {
        self.scores
    }

    fn parse(&self, reply: &str) -> Result<Point, MoveError> {
        self.state.dialect.parse(reply)
    }

    fn play(&mut self, at: Point) -> Result<String, MoveError> {
        let seat = self.state.to_move.ok_or_else(|| MoveError::illegal("the game is over"))?;
        self.check(seat, self.state.piece.solid(), at)?;
        let View { board, fresh, piece, dialect, .. } = &mut self.state;
        let (board, cells) = (Arc::make_mut(board), Arc::make_mut(&mut fresh[seat]));
        cells.clear();
        cells.extend(piece.solid().iter().map(|&offset| at + offset));
        cells.iter().for_each(|&cell| board.set(cell, dialect.symbol(seat)));
        self.scores[seat] += if *dialect == Dialect::ZeroOne { cells.len() as u32 - 1 } else { 1 };
        self.state.last_move = Some((seat, at));
        self.pass_turn(seat);
        Ok("placed".to_owned())
    }

    fn view(&self, seat: Seat) -> View {
        View { seat, score: self.scores.seen_from(seat), ..self.state.clone() }
    }
}

impl Conventions for Filler {
    fn seats(&self) -> usize {
        if self.solo { 1 } else { 2 }
    }

    fn framing(&self) -> Framing {
        match self.state.dialect {
            Dialect::FortyTwo => Framing::Lines,
            Dialect::ZeroOne => Framing::OneWrite,
        }
    }

    fn penalize(&mut self, kind: FaultKind, reply: Option<&str>, died_of_signal: bool) -> Penalty {
        let Some(seat) = self.state.to_move else { return Penalty::Forfeit };
        if self.state.dialect == Dialect::ZeroOne {
            if kind != FaultKind::Illegal {
                return Penalty::Forfeit;
            }
            self.state.fresh[seat] = Arc::default();
        }
        let by_choice = !died_of_signal && !matches!(kind, FaultKind::Timeout | FaultKind::Limit);
        let penalty = if by_choice && self.is_stuck(seat) { Penalty::Excused } else { Penalty::Retire };
        if let (Dialect::FortyTwo, Some(Ok(at))) = (self.state.dialect, reply.map(|reply| self.parse(reply)))
        {
            let (board, mut on_board) = (&self.state.board, self.state.piece.solid().to_vec());
            let whole = on_board.len();
            on_board.retain(|&cell| board.get(at + cell).is_some());
            self.stopped_over_edge[seat] =
                on_board.len() < whole && board.check(&on_board, at, Dialect::FortyTwo.symbol(seat)).is_ok();
        }
        self.failures[seat] = match (penalty, kind) {
            (Penalty::Retire, FaultKind::Crash) => Some("crashed"),
            (Penalty::Retire, FaultKind::Timeout) => Some("ran out of time"),
            (Penalty::Retire, FaultKind::Limit) => Some("broke a limit"),
            _ => None,
        };
        self.state.retired[seat] = true;
        self.pass_turn(seat);
        penalty
    }
}

impl Draw for Filler {
    fn patch(&self, _viewer: Option<Seat>, before: &Scene) -> Option<Patch> {
        super::scene::patch(&self.state, before)
    }

    fn canvas(&self, _seat: Seat) -> Option<Canvas> {
        let notation = match self.state.dialect {
            super::Dialect::FortyTwo => CellNotation::RowColumn { origin: 0 },
            super::Dialect::ZeroOne => CellNotation::ColumnRow,
        };
        Some(Canvas { board: 0, rows: self.state.board.rows, columns: self.state.board.columns, notation })
    }
}

//! A game of Filler: dealing, placing and retiring.

use std::sync::Arc;

use super::board::Misfit;
use super::dialect::is_two_numbers;
use super::settings::{self, Options};
use super::{Board, Dialect, Map, Piece, Point, Settings, View, deal_01edu, deal_42, scene};
use crate::games::{
    BySeat, FaultKind, Framing, Game, Illegal, Info, Lapse, Malformed, Outcome, Penalty, Seat, Seed, Setup,
    Status,
};

#[derive(Clone)]
pub(super) enum Dealer {
    FortyTwo(deal_42::Dealer),
    ZeroOne(deal_01edu::Dealer),
    /// The game is being read from another referee's output, which gives the pieces.
    Outside,
}

#[derive(Clone)]
pub struct Filler {
    /// Player 1's view. Nothing is hidden but the pieces to come, so it is all the state there is.
    state: View,
    pub(super) dealer: Dealer,
    solo: bool,
    scores: BySeat<u32>,
    /// The seat stopped on a move whose only flaw was to cross the edge.
    stopped_over_edge: BySeat<bool>,
}

impl Filler {
    /// A game that another referee ran. Each piece comes from [`Self::hand`].
    pub fn observed(settings: Settings) -> Filler {
        let Settings { dialect, solo, patches, map } = settings;
        let board = Board::new(&map, dialect);
        let cells = BySeat::from_fn(|seat| board.count(dialect.symbol(seat)));
        let scores = if dialect == Dialect::ZeroOne { cells } else { BySeat::default() };
        Filler {
            state: View::first(dialect, patches, board, solo),
            dealer: Dealer::Outside,
            solo,
            scores,
            stopped_over_edge: BySeat::default(),
        }
    }

    pub fn hand(&mut self, piece: Piece) {
        self.state.piece = Arc::new(piece);
    }

    /// Accepts a move that only 42's own referee allows, given the board that it printed.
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
        let (rows, columns) = (self.state.board.rows, self.state.board.columns);
        let piece = match &mut self.dealer {
            Dealer::FortyTwo(dealer) => dealer.deal(rows, columns),
            Dealer::ZeroOne(dealer) => dealer.deal(rows, columns),
            Dealer::Outside => return,
        };
        let trim = self.state.patches.trim_pieces;
        self.hand(if trim { piece.trimmed(self.state.dialect.solid_symbol()) } else { piece });
    }

    fn check(&self, seat: Seat, solid: &[Point], at: Point) -> Result<(), Illegal> {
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
        Err(Illegal::new(rule).at(solid.iter().map(|&offset| scene::spot(at + offset))))
    }

    fn fits_only_by_overhang(&self, seat: Seat) -> bool {
        !self.is_stuck(seat) && self.view(seat).placements().all(|at| at.row.min(at.column) < 0)
    }

    fn is_stuck(&self, seat: Seat) -> bool {
        self.view(seat).placements().next().is_none()
    }
}

impl Game for Filler {
    const INFO: &'static Info = &Info {
        name: "filler",
        about: "Place pieces to take the board, by 42's rules or 01-edu's",
        how_to_play: include_str!("how_to_play.txt"),
        verbs: &[],
        has_secrets: false,
        maps: &[
            ("map00", "the schools' small map (the default)"),
            ("map01", "the schools' middle map"),
            ("map02", "the schools' large map, 100x99"),
            ("duel", "16x24, symmetric"),
            ("meadow", "40x60, symmetric"),
            ("pillars", "25x41, symmetric, with walls"),
            ("rooms", "31x45, symmetric, four rooms with doors"),
        ],
        boards: &["--map=map00", "--map=map02"],
    };

    type Options = Options;
    type Settings = Settings;
    /// Where the piece's top left corner goes.
    type Move = Point;
    type View = View;

    fn configure(options: Options, setup: &mut Setup) -> Result<Settings, String> {
        settings::configure(options, setup)
    }

    fn new(settings: Settings, seed: Seed) -> Result<Filler, String> {
        let (rows, columns) = settings.map.size();
        let dealer = match settings.dialect {
            Dialect::FortyTwo if !deal_42::Dealer::can_deal(rows, columns) => {
                return Err(format!(
                    "a {rows}x{columns} map is too small to deal a piece; it needs 4 rows or 4 columns"
                ));
            }
            Dialect::FortyTwo => Dealer::FortyTwo(deal_42::Dealer::new(seed)),
            Dialect::ZeroOne => Dealer::ZeroOne(deal_01edu::Dealer::new(seed)),
        };
        let mut game = Filler { dealer, ..Filler::observed(settings) };
        game.deal();
        Ok(game)
    }

    fn status(&self) -> Status {
        if let Some(seat) = self.state.to_move {
            return Status::ToMove(seat);
        }
        let winner = self.scores.leader().filter(|_| !self.solo);
        let reason = match (winner, self.state.dialect) {
            _ if self.solo => "it has stopped placing pieces",
            (None, _) => "both players have stopped, with equal scores",
            (_, Dialect::FortyTwo) => "both players have stopped, and more pieces wins",
            (_, Dialect::ZeroOne) => "both players have stopped, and more cells wins",
        };
        Status::Over(Outcome { winner, scores: self.scores, reason: reason.to_owned() })
    }

    fn scores(&self) -> BySeat<u32> {
        self.scores
    }

    fn parse(&self, reply: &str) -> Result<Point, Malformed> {
        self.state.dialect.parse(reply)
    }

    fn play(&mut self, at: Point) -> Result<String, Illegal> {
        let seat = self.state.to_move.ok_or_else(|| Illegal::new("the game is over"))?;
        let mut cells = self.state.piece.solid();
        self.check(seat, &cells, at)?;
        let (board, dialect) = (Arc::make_mut(&mut self.state.board), self.state.dialect);
        for cell in &mut cells {
            *cell = *cell + at;
            board.set(*cell, dialect.symbol(seat));
        }
        self.scores[seat] += if dialect == Dialect::ZeroOne { cells.len() as u32 - 1 } else { 1 };
        self.state.fresh[seat] = Arc::new(cells);
        self.state.last_move = Some((seat, at));
        self.pass_turn(seat);
        Ok("placed".to_owned())
    }

    fn view(&self, seat: Seat) -> View {
        View { seat, score: self.scores.seen_from(seat), ..self.state.clone() }
    }

    fn is_seated(&self, seat: Seat) -> bool {
        seat == Seat::One || !self.solo
    }

    fn framing(&self) -> Framing {
        match self.state.dialect {
            Dialect::FortyTwo => Framing::Lines,
            Dialect::ZeroOne => Framing::OneWrite,
        }
    }

    fn drop_out(&mut self, lapse: Lapse) -> Penalty {
        let Some(seat) = self.state.to_move else { return Penalty::Forfeit };
        if self.state.dialect == Dialect::ZeroOne {
            if lapse.kind != FaultKind::Illegal {
                return Penalty::Forfeit;
            }
            self.state.fresh[seat] = Arc::default();
        }
        let by_choice = !lapse.by_signal && !matches!(lapse.kind, FaultKind::Timeout | FaultKind::Limit);
        let penalty = if by_choice && self.is_stuck(seat) { Penalty::Excused } else { Penalty::Retire };
        if let (Dialect::FortyTwo, Some(Ok(at))) =
            (self.state.dialect, lapse.reply.map(|reply| self.parse(reply)))
        {
            let (board, mut on_board) = (&self.state.board, self.state.piece.solid());
            let whole = on_board.len();
            on_board.retain(|&cell| board.get(at + cell).is_some());
            self.stopped_over_edge[seat] =
                on_board.len() < whole && board.check(&on_board, at, Dialect::FortyTwo.symbol(seat)).is_ok();
        }
        self.state.retired[seat] = true;
        self.pass_turn(seat);
        penalty
    }

    fn remark(&self, seat: Seat) -> Option<String> {
        let remark = "its last reply put a solid cell off the board. That is illegal here, but 42's own referee may wrap the piece around or abort the game; give up with `0 0` instead";
        self.stopped_over_edge[seat].then(|| remark.to_owned())
    }

    fn caution(&self, reply: &str, _chosen: &Point) -> Option<String> {
        // 42's referee reads any word as 0.
        (!is_two_numbers(reply)).then(|| self.state.dialect.complaint(reply))
    }

    fn diagnose(&self, reply: Option<&str>) -> Option<String> {
        let (seat, dialect) = (self.state.to_move?, self.state.dialect);
        let solid = self.state.piece.solid();
        let at = reply.map(|reply| dialect.parse(reply).ok());
        let legal = |seat, change: fn(Point) -> Point| {
            at.flatten().is_some_and(|at| self.check(seat, &solid, change(at)).is_ok())
        };
        let gave_up = at == Some(Some(Point { row: 0, column: 0 }));
        let first_move = self.state.fresh[seat].is_empty();
        let other = dialect.other().name();
        let own_path =
            "Take the seat from the p1 or p2 in the greeting, and not by looking for a name in its path.";
        let hint = if legal(seat, |at| Point { row: at.column, column: at.row }) {
            format!(
                "With row and column swapped it would be legal. The {} dialect wants {}; was it written for the other (`referee play filler --dialect {other}`)?",
                dialect.name(),
                dialect.reply_order()
            )
        } else if first_move && legal(seat.other(), |at| at) {
            format!("It would be legal for the other seat, so the player has mistaken its own. {own_path}")
        } else if gave_up && self.fits_only_by_overhang(seat) {
            "The piece fits only with its empty cells over the top or left edge. Try coordinates below 0 too."
                .to_owned()
        } else if !gave_up && legal(seat, |at| at - Point { row: 1, column: 1 }) {
            "One up and one to the left it would be legal. Rows and columns count from 0 here.".to_owned()
        } else if first_move && at != Some(None) {
            format!(
                "Two mistakes often lose the first move. It may be written for the other dialect: try `referee play filler --dialect {other}`. Or it may mistake its seat. {own_path}"
            )
        } else if dialect == Dialect::ZeroOne && at.flatten().is_none() && self.is_stuck(seat) {
            "It had no legal move. In the 01edu dialect, give up by answering `0 0`: anything else loses."
                .to_owned()
        } else {
            return None;
        };
        Some(hint)
    }
}

//! The Filler position that a view shows, with new pieces to come.

use super::{Filler, Map, Settings, View};
use crate::text::require;
use crate::{BySeat, Game, Guess, Seed};

impl Guess for Filler {
    fn guess(view: View, settings: Settings, seed: Seed) -> Result<Filler, String> {
        let View { seat, dialect, score, board, piece, fresh, retired, patches, .. } = view;
        let solo = settings.solo && retired.0[1];
        seat.check_among(if solo { 1 } else { 2 })?;
        require(!piece.solid().is_empty(), "`piece` has no solid cell")?;
        let cells = board.rows * board.columns;
        require(score.iter().all(|&score| score as usize <= cells), "`score` is more than the board holds")?;
        let is_on_board =
            fresh.0.iter().flat_map(|cells| cells.iter()).all(|&cell| board.get(cell).is_some());
        require(is_on_board, "`last` has a cell that is off the board")?;

        let rows = (0..board.rows).map(|row| String::from_utf8_lossy(board.row(row)).into_owned());
        let map = Map::try_from(rows.collect::<Vec<_>>()).map_err(|error| error.to_string())?;
        let mut game = Filler::new(Settings { dialect, solo, patches, map }, seed)?;
        let last_mover = if retired[seat.other()] { seat } else { seat.other() };
        game.scores = BySeat::from_fn(|each| score[usize::from(each != seat)]);
        game.state = View {
            piece,
            last_move: fresh[last_mover].first().map(|&cell| (last_mover, cell)),
            to_move: [seat, seat.other()].into_iter().find(|&each| !retired[each]),
            fresh,
            retired,
            ..game.state
        };
        Ok(game)
    }
}

//! The library, used as its documentation shows.

use gridref::battleship::{Attack, Direction, GameBoard, PlacementError, Position, Ship};
use gridref::{Outcome, Seat, verify_log};

#[test]
fn a_log_is_judged_again() {
    let log = std::fs::File::open(crate::support::project("tests/fixtures/v1/battleship.jsonl")).unwrap();
    let Outcome { winner, scores, reason, .. } = verify_log(log).unwrap();
    assert_eq!(winner, Some(Seat::One));
    assert!(scores[Seat::One] >= scores[Seat::One.other()] && !reason.is_empty());
    assert!(verify_log(std::io::empty()).unwrap_err().to_string().contains("empty"));
}

#[test]
fn a_battleship_board_takes_ships_and_attacks() {
    let ship = Ship::new(Position::new(1, 1), Direction::Right, 2);
    assert_eq!(ship.cells().max(), Some(Position { row: 1, column: 2 }));

    let mut board = GameBoard::new(2, 3);
    assert_eq!((board.add_ship(ship), board.max_row(), board.max_column()), (Ok(()), 2, 3));
    assert_eq!(board.add_ship(ship), Err(PlacementError::Overlap(ship.start)));
    assert_eq!(board.add_ship(Ship { size: 0, ..ship }), Err(PlacementError::Empty));
    assert_eq!(board.add_ship(Ship { size: 4, ..ship }), Err(PlacementError::OffBoard(Position::new(1, 4))));
    assert_eq!(board.attack_pos(ship.start), Attack::Hit);
    assert_eq!((board.num_successful_attacks(), board.all_sunk()), (1, false));
    assert_eq!(ship.start.to_string(), "(1,1)");
}

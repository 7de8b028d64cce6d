use super::{Attack, Battleship, Direction, GameBoard, PlacementError, Position, Ship};
use crate::properties::{check_properties, play, start};
use crate::{BySeat, Game, Outcome, Rng, Seat, Status};

/// Moves each enemy ship that has not been hit to anywhere else that has not been fired at.
fn disguise(game: &mut Battleship, viewer: Seat, rng: &mut Rng) {
    let old = game.boards[viewer.other()].clone();
    let cells: Vec<Position> = old.positions().collect();
    let is_unhit = |ship: &Ship| !ship.cells().any(|cell| old.attacked().contains(&cell));
    for _ in 0..20 {
        let mut board = GameBoard::new(old.max_row(), old.max_column());
        let fits = old.ships().iter().all(|ship| {
            let elsewhere = Ship::new(*rng.pick(&cells).unwrap(), Direction::ALL[rng.below(4)], ship.size);
            board.add_ship(if is_unhit(ship) && is_unhit(&elsewhere) { elsewhere } else { *ship }).is_ok()
        });
        if fits {
            for &cell in old.attacked() {
                board.attack_pos(cell);
            }
            return game.boards[viewer.other()] = board;
        }
    }
}

#[test]
fn has_the_shared_properties() {
    check_properties("--size=6x8 --fleet=4,3,2", disguise);
    check_properties("--size=5x6 --rules=course --shots=12", disguise);
}

#[test]
fn a_refused_ship_changes_nothing_and_ships_may_touch() {
    let mut board = GameBoard::new(4, 5);
    let ship = |row, column, direction, size| Ship::new(Position::new(row, column), direction, size);
    board.add_ship(ship(2, 4, Direction::Left, 3)).unwrap();
    let before = board.clone();
    assert_eq!(
        board.add_ship(ship(4, 3, Direction::Up, 3)),
        Err(PlacementError::Overlap(Position::new(2, 3)))
    );
    assert_eq!(
        board.add_ship(ship(3, 1, Direction::Down, 3)),
        Err(PlacementError::OffBoard(Position::new(5, 1)))
    );
    assert_eq!(board.add_ship(ship(1, 1, Direction::Up, 0)), Err(PlacementError::Empty));
    assert!(board.add_ship(ship(i64::MAX, 1, Direction::Down, u32::MAX)).is_err());
    assert_eq!(board, before);
    assert_eq!(board.add_ship(ship(3, 2, Direction::Right, 3)), Ok(()));
}

#[test]
fn a_repeat_gets_the_same_answer_on_a_board_of_any_size() {
    let (mut board, corner) = (GameBoard::new(u32::MAX, u32::MAX), Position::new(u32::MAX.into(), 1));
    board.add_ship(Ship::new(corner, Direction::Up, 2)).unwrap();
    assert_eq!([board.attack_pos(corner), board.attack_pos(corner)], [Attack::Hit; 2]);
    assert_eq!((board.num_successful_attacks(), board.all_sunk()), (1, false));
}

/// Plays `shots` in a game where both sides have one ship of size 2 at the top left. Returns the game and the results
/// of the shots.
fn duel(options: &str, shots: &[&str]) -> (Battleship, Vec<String>) {
    let mut game = start::<Battleship>(&format!("--size=3x3 --fleet=Sloop:2 {options}"), 1);
    let results =
        ["1 1 right"; 2].iter().chain(shots).map(|reply| play(&mut game, reply).unwrap()).skip(2).collect();
    (game, results)
}

fn result(game: &Battleship) -> Option<(Option<Seat>, BySeat<u32>)> {
    let Status::Over(Outcome { winner, .. }) = game.status() else { return None };
    Some((winner, game.scores()))
}

#[test]
fn classic_names_a_sunk_ship_and_ends_at_once() {
    let (mut game, results) = duel("", &["1 1", "3 3", "1 1", "(1,1)"]);
    assert_eq!(results, ["hit", "miss", "hit", "hit"]);
    assert!(play(&mut game, "0 1").unwrap_err().contains("off the board"));
    assert!(play(&mut game, "1 2 last").is_err(), "only a files player may end the game");
    assert_eq!(play(&mut game, "1 2").unwrap(), "sunk Sloop");
    assert_eq!(result(&game), Some((Some(Seat::One), BySeat([2, 1]))));
}

#[test]
fn equal_hits_draw_under_classic_and_go_to_player_1_under_course() {
    assert_eq!(result(&duel("--shots=1", &["1 1"]).0), None);
    assert_eq!(result(&duel("--shots=1", &["1 1", "1 2"]).0), Some((None, BySeat([1, 1]))));
    assert_eq!(
        result(&duel("--shots=1 --rules=course", &["1 1", "1 2"]).0),
        Some((Some(Seat::One), BySeat([1, 1])))
    );
}

#[test]
fn course_drops_a_bounded_number_of_shots_off_the_board() {
    let (mut game, results) = duel("--rules=course", &["9 9"; 100]);
    assert_eq!((&*results[99], game.status()), ("off", Status::turn_of(Seat::One)));
    assert!(play(&mut game, "9 9").is_err());
}

#[test]
fn random_placement_finds_room_for_a_fleet_that_fills_the_board() {
    let mut game = start::<Battleship>("--size=4x5 --fleet=5,4,3,3,3,2", 1);
    play(&mut game, "2 1 right").unwrap();
    play(&mut game, "random").unwrap();
    assert_eq!(game.view(Seat::One).own, ["#####"; 4]);
}

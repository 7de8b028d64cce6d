use super::{Dialect, Filler, Map, MapError, Piece, Point};
use crate::properties::{check_properties, play, start};
use crate::{Coach, Game, Mistake, Seat, View};

fn prompt(game: &Filler, seat: Seat) -> String {
    let mut bytes = Vec::new();
    game.view(seat).write_prompt(&mut bytes);
    String::from_utf8(bytes).unwrap()
}

fn play_any(game: &mut Filler, seat: Seat) {
    play(game, &game.view(seat).any_legal_move().unwrap()).unwrap();
}

#[test]
fn has_the_shared_properties() {
    for options in ["", "--dialect=01edu", "--solo --no-negative --trim-pieces"] {
        check_properties(options, |game: &mut Filler, _, rng| {
            game.dealer = start::<Filler>("", rng.next_u64()).dealer
        });
    }
}

#[test]
fn the_list_of_placements_misses_none() {
    for options in ["", "--dialect=01edu"] {
        let mut game = start::<Filler>(options, 3);
        for seat in Seat::BOTH.into_iter().cycle().take(40) {
            let everywhere = (-20..20).flat_map(|row| (-20..20).map(move |column| Point { row, column }));
            let legal: Vec<Point> = everywhere.filter(|&at| game.clone().play(at).is_ok()).collect();
            let mut listed: Vec<Point> = game.view(seat).placements().collect();
            listed.sort();
            assert_eq!(listed, legal);
            game.play(legal[legal.len() / 2]).unwrap();
        }
    }
}

#[test]
fn each_dialect_reads_replies_as_its_original_does() {
    let read = |dialect: Dialect, reply| dialect.parse(reply).ok().map(<[i64; 2]>::from);
    assert_eq!(read(Dialect::FortyTwo, "  +8.9 \t0x\r"), Some([8, 0]));
    assert_eq!(read(Dialect::FortyTwo, "1_0 -2abc"), Some([10, -2]));
    assert_eq!(read(Dialect::FortyTwo, "1 2 3"), None);
    assert_eq!(read(Dialect::ZeroOne, "7 -2"), Some([-2, 7]));
    assert_eq!(read(Dialect::ZeroOne, "7 2\n\n"), Some([0, 7]));
    assert!(read(Dialect::ZeroOne, "99999999999999999999 0").is_some());
    for loose in ["7 2\r", "+7 2", "7  2", " 7 2", "7 2 ", "7 2 1"] {
        assert_eq!(read(Dialect::ZeroOne, loose), None, "{loose:?}");
    }
}

#[test]
fn the_schools_four_patches_apply() {
    let mut game = start::<Filler>("--same-pieces --show-last-move --trim-pieces", 42);
    assert_eq!(Vec::from(Piece::clone(&game.view(Seat::One).piece)), ["**"], "untrimmed, it is .**");
    for _ in 0..5 {
        let piece = game.view(Seat::One).piece;
        play_any(&mut game, Seat::One);
        assert_eq!(game.view(Seat::Two).piece, piece);
        assert!(prompt(&game, Seat::Two).contains('o') && !prompt(&game, Seat::Two).contains('x'));
        play_any(&mut game, Seat::Two);
    }
    for (options, is_legal) in [("", true), ("--no-negative", false)] {
        let mut game = start::<Filler>(options, 1);
        game.set_piece(Piece::from(vec![".....**".to_owned()]));
        assert_eq!(play(&mut game, "8 -3").is_ok(), is_legal);
    }
}

#[test]
fn giving_up_with_only_an_overhang_left_is_told_so() {
    let mut game = start::<Filler>("", 1);
    play_any(&mut game, Seat::One);
    play_any(&mut game, Seat::Two);
    game.set_piece(Piece::from(vec![format!("{}**", ".".repeat(15))]));
    let Some(Mistake::GaveUpEarly { advice }) = game.diagnose("0 0") else { panic!("it gave up") };
    assert!(advice.unwrap().contains("below 0"));
    game.set_piece(Piece::from(vec!["**".to_owned()]));
    assert_eq!(game.diagnose("0 0"), Some(Mistake::GaveUpEarly { advice: None }));
}

#[test]
fn a_ragged_map_names_the_odd_line() {
    assert_eq!(Map::parse("\nO..\n....\n...X\n"), Err(MapError::Ragged { line: 2, found: 3, expected: 4 }));
}

use super::Reversi;
use super::bitboard::{Bits, Discs, Large, Medium, Small};
use crate::properties::{check_properties, play, start};
use crate::{Game, Seat, Status};

#[test]
fn has_the_shared_properties() {
    check_properties::<Reversi>("--size=3", |_, _, _| {});
}

/// Counts the sequences of exactly `depth` moves. A forced pass counts as a move.
fn perft<B: Bits>(discs: &Discs<B>, depth: usize) -> u64 {
    match discs.moves() {
        _ if depth == 0 => 1,
        moves if moves != B::NONE => moves.indices().map(|bit| perft(&discs.after(bit), depth - 1)).sum(),
        _ if discs.passed().moves() != B::NONE => perft(&discs.passed(), depth - 1),
        _ => 0,
    }
}

#[test]
fn move_counts_are_the_known_ones_at_every_width() {
    let known = [
        (2, [6, 18, 30, 42, 48, 48, 12, 0]),
        (3, [6, 24, 72, 234, 738, 2514, 8394, 30462]),
        (4, [6, 24, 72, 234, 780, 2844, 11124, 45840]),
        (5, [6, 24, 72, 234, 780, 2874, 11400, 48498]),
    ];
    for (radius, counts) in known {
        assert_eq!(std::array::from_fn(|depth| perft(&Discs::<Small>::start(radius), depth + 1)), counts);
        assert_eq!(perft(&Discs::<Medium>::start(radius), 6), counts[5]);
        assert_eq!(perft(&Discs::<Large>::start(radius), 4), counts[3]);
    }
}

#[test]
fn the_longest_run_on_the_largest_board_flips() {
    let discs = Discs::<Large>::new(50, |q, r| (r == 0 && q < 50).then_some(q == -50));
    assert_eq!(
        (discs.moves().count(), discs.flips(discs.moves().indices().next().unwrap()).count()),
        (1, 99)
    );
}

#[test]
fn an_illegal_move_says_why_and_a_legal_one_flips() {
    let mut game = start::<Reversi>("--size=2 --opening=0", 1);
    for (reply, why) in
        [("1 -1 0", "taken"), ("3 0 -3", "off the board"), ("1 1 1", "must be 0"), ("0 0 0", "flips nothing")]
    {
        assert!(play(&mut game, reply).unwrap_err().contains(why), "{reply}");
    }
    play(&mut game, "1 -2 1").unwrap();
    assert_eq!(game.view(Seat::Two).board, ["  _ O _", " _ O O _", "_ O _ X _", " _ X O _", "  _ _ _"]);
}

#[test]
fn only_two_passes_in_a_row_end_the_game() {
    let mut game = start::<Reversi>("--opening=0", 1);
    for reply in ["pass", "1 -2 1", "PASS"] {
        play(&mut game, reply).unwrap();
    }
    assert_eq!(game.status(), Status::turn_of(Seat::Two));
    play(&mut game, "pass").unwrap();
    assert!(matches!(game.status(), Status::Over(outcome) if outcome.winner == Some(Seat::Two)));
}

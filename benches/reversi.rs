//! The speed of Reversi's move generator at radius 5, over the positions of whole games.

use std::hint::black_box;
use std::time::Instant;

use gridref_rules::reversi::bitboard::{Bits, Discs, Small};

fn main() {
    let mut positions = Vec::new();
    for game in 0..200 {
        let mut discs = Discs::<Small>::start(5);
        while discs.moves() != 0 {
            positions.push(discs);
            let choice = (game + positions.len() * 7919) % discs.moves().count() as usize;
            discs = discs.after(discs.moves().indices().nth(choice).unwrap());
        }
    }
    let rate = |work: &dyn Fn(&Discs<Small>) -> u32| {
        let began = Instant::now();
        let done: u32 = (0..200).flat_map(|_| &positions).map(|discs| work(black_box(discs))).sum();
        f64::from(done) / began.elapsed().as_secs_f64() / 1e6
    };
    println!(
        "{:.1} million positions a second: listing the moves",
        rate(&|discs| u32::from(discs.moves() != 0))
    );
    let play_all = |discs: &Discs<Small>| {
        discs.moves().indices().map(|bit| u32::from(black_box(discs.after(bit).moves()) != Small::MAX)).sum()
    };
    println!("{:.1} million positions a second: playing a move, then listing the replies", rate(&play_all));
}

//! The boards that the network is trained on.

use crate::games::filler::{Board, Dialect, Map};
use crate::games::{Rng, Seat};

/// The built-in maps to train on, each with its percentage of the games. The maps that are played most have the largest
/// shares. The remaining games use random maps.
const BUILT_IN: [(&str, Dialect, usize); 7] = [
    ("duel", Dialect::FortyTwo, 72),
    ("map01", Dialect::FortyTwo, 15),
    ("map00", Dialect::FortyTwo, 2),
    ("map00", Dialect::ZeroOne, 2),
    ("map01", Dialect::ZeroOne, 1),
    ("pillars", Dialect::FortyTwo, 1),
    ("rooms", Dialect::FortyTwo, 1),
];

pub fn pick(rng: &mut Rng) -> (Board, Dialect) {
    let mut shares =
        BUILT_IN.iter().flat_map(|(name, dialect, share)| std::iter::repeat_n((name, *dialect), *share));
    let (text, dialect) = match shares.nth(rng.below(100)) {
        Some((name, dialect)) => (Map::built_in(name, dialect).expect("it is built in"), dialect),
        None => (random_map(rng), if rng.below(3) == 0 { Dialect::ZeroOne } else { Dialect::FortyTwo }),
    };
    let map = Map::parse(&text).expect("it is a rectangle").translated(dialect);
    (Board::new(&map, dialect), dialect)
}

fn random_map(rng: &mut Rng) -> String {
    let sides = crate::bots::filler::network::SIDES;
    let [rows, columns] = [(); 2].map(|()| sides.start() + rng.below(sides.clone().count()));
    let mut lines = vec![vec!['.'; columns]; rows];
    let walls = if rng.below(3) == 0 { rng.below(rows * columns / 20) } else { 0 };
    let starts = Seat::BOTH.map(|seat| char::from(Dialect::FortyTwo.symbol(seat)));
    for cell in std::iter::repeat_n('#', walls).chain(starts) {
        lines[rng.below(rows)][rng.below(columns)] = cell;
    }
    lines.join(&'\n').into_iter().collect()
}

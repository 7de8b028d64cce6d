//! The mean number of shots that each Battleship player needs for a uniformly placed classic fleet.
//!
//! `cargo bench --bench shots -- [PLAYER...]`

mod support;

use support::{REFEREE, output};

const FLEETS: u32 = 2000;
/// It leaves its fleet to the referee and fires at one cell, so it never ends the game.
const TARGET: &str = "sh -c \"echo random; yes 1 1 | head -n 100; cat > /dev/null\"";

fn main() {
    let named: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let usual = ["builtin:random", "builtin:hunter", "builtin:champion"].map(str::to_owned);
    for player in if named.is_empty() { &usual[..] } else { &named[..] } {
        let shots = |seed| {
            let log =
                output(&format!("{REFEREE} play battleship --p1 '{player}' --p2 '{TARGET}' --seed {seed}"));
            assert!(log.contains("all of player 2's ships are sunk"), "{log}");
            log.lines().filter(|line| line.contains(r#""move","seat":1"#) && !line.contains("placed")).count()
                as f64
        };
        let counts: Vec<f64> = (1..=FLEETS).map(shots).collect();
        let mean = counts.iter().sum::<f64>() / f64::from(FLEETS);
        let spread =
            counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>().sqrt() / f64::from(FLEETS);
        println!("{player}: {mean:.1} ± {:.1} shots", 1.96 * spread);
    }
}

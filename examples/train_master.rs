//! Trains the network of Filler's `builtin:master`. docs/players.md says how to run it.

use std::path::PathBuf;

use clap::Parser;
use clap::builder::RangedU64ValueParser;

/// Trains the network of Filler's master by self-play
#[derive(Parser)]
struct Options {
    /// The weights to improve. If there is no such file, it starts from random ones
    weights: PathBuf,
    /// How many games to play
    #[arg(long)]
    games: usize,
    /// How many placements the network chooses among
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    candidates: usize,
    /// How many turns ahead a lesson looks
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    turns: usize,
    /// The learning rate of the first game and of the last
    #[arg(long, num_args = 2, required = true)]
    rates: Vec<f32>,
    /// How many times each turn is learnt from, on average
    #[arg(long, default_value_t = 1.0)]
    reuse: f32,
    /// Decides the boards and the pieces
    #[arg(long)]
    seed: u64,
}

fn main() -> anyhow::Result<()> {
    let Options { weights, games, candidates, turns, rates, reuse, seed } = Options::parse();
    gridref::Training { weights, games, candidates, turns, rates: [rates[0], rates[1]], reuse, seed }.run()
}

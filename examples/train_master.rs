//! Trains the network of Filler's `builtin:master`. docs/players.md says how to run it.

use clap::Parser;

fn main() -> anyhow::Result<()> {
    gridref::Training::parse().run()
}

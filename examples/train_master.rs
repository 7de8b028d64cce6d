//! Trains the network of Filler's `builtin:master`. docs/players.md has the commands that made its weights.

use clap::Parser;

fn main() -> anyhow::Result<()> {
    gridref::Training::parse().run()
}

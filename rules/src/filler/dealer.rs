//! Where a game's pieces come from.

use std::sync::Arc;

use super::{Dialect, Piece, deal_01edu, deal_42};
use crate::Seed;

/// How many pieces are made in one batch. A single piece made between two turns costs far more, because the processor's
/// caches are then cold.
const RUN: usize = 32;

/// An endless supply of pieces for a board of one size.
#[derive(Clone)]
pub struct Dealer {
    generator: Generator,
    rows: usize,
    columns: usize,
    /// The current batch of pieces. Each batch overwrites the previous one, to avoid new allocations.
    run: [Arc<Piece>; RUN],
    dealt: usize,
}

#[derive(Clone)]
enum Generator {
    FortyTwo(deal_42::Dealer),
    ZeroOne(deal_01edu::Dealer),
}

impl Dealer {
    pub fn new(dialect: Dialect, seed: Seed, rows: usize, columns: usize) -> Dealer {
        let generator = match dialect {
            Dialect::FortyTwo => Generator::FortyTwo(deal_42::Dealer::new(seed)),
            Dialect::ZeroOne => Generator::ZeroOne(deal_01edu::Dealer::new(seed)),
        };
        Dealer { generator, rows, columns, run: Default::default(), dealt: RUN }
    }
}

impl Iterator for Dealer {
    type Item = Arc<Piece>;

    fn next(&mut self) -> Option<Arc<Piece>> {
        if self.dealt == RUN {
            for piece in self.run.iter_mut().map(Arc::make_mut) {
                match &mut self.generator {
                    Generator::FortyTwo(dealer) => dealer.deal(self.rows, self.columns, piece),
                    Generator::ZeroOne(dealer) => dealer.deal(self.rows, self.columns, piece),
                }
            }
            self.dealt = 0;
        }
        self.dealt += 1;
        Some(Arc::clone(&self.run[self.dealt - 1]))
    }
}

//! Where a game's pieces come from.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Dialect, Piece, deal_01edu, deal_42};
use crate::games::Seed;

/// Pieces are made in runs. One made between two turns finds the processor's caches cold, and costs far more.
const RUN: usize = 32;

/// An endless supply of pieces for a board of one size.
#[derive(Clone)]
pub struct Dealer {
    generator: Generator,
    rows: usize,
    columns: usize,
    ready: VecDeque<Arc<Piece>>,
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
        Dealer { generator, rows, columns, ready: VecDeque::new() }
    }
}

impl Iterator for Dealer {
    type Item = Arc<Piece>;

    fn next(&mut self) -> Option<Arc<Piece>> {
        if self.ready.is_empty() {
            self.ready.extend((0..RUN).map(|_| {
                Arc::new(match &mut self.generator {
                    Generator::FortyTwo(dealer) => dealer.deal(self.rows, self.columns),
                    Generator::ZeroOne(dealer) => dealer.deal(self.rows, self.columns),
                })
            }));
        }
        self.ready.pop_front()
    }
}

//! A board of any radius, held in the narrowest kind of bit set that fits it.

use super::Hex;
use super::bitboard::{Bits, Discs, Large, Medium, Small};

/// The discs as the player to move sees them.
pub trait Board: Send {
    /// Says whether a cell on the board holds the mover's disc. An empty cell gives `None`.
    fn is_movers(&self, hex: Hex) -> Option<bool>;

    /// Draws the board as the protocol does. `symbols` are those of the mover's discs, the other's, and an empty cell.
    fn rows(&self, symbols: [char; 3]) -> Vec<String>;

    /// The number of the mover's discs, and then of the other player's.
    fn counts(&self) -> [u32; 2];

    /// The cells where the mover may play, row by row.
    fn moves(&self) -> Vec<Hex>;

    fn allows(&self, hex: Hex) -> bool;

    fn can_move(&self) -> bool;

    fn can_other_move(&self) -> bool;

    /// Plays a legal move, after which the other player is the mover. Returns the number of discs that it flipped.
    fn place(&mut self, hex: Hex) -> u32;

    fn pass(&mut self);

    /// The discs that the latest call of [`Self::place`] placed or flipped.
    fn turned(&self) -> Vec<Hex>;

    fn boxed_clone(&self) -> Box<dyn Board>;
}

/// Builds a board. `is_movers` answers as [`Board::is_movers`] does, for a cell's q and r.
pub fn board_of(radius: i64, is_movers: impl Fn(i64, i64) -> Option<bool>) -> Box<dyn Board> {
    match radius as usize {
        ..=Small::MAX_RADIUS => BitBoard::<Small>::boxed(radius, is_movers),
        size if size <= Medium::MAX_RADIUS => BitBoard::<Medium>::boxed(radius, is_movers),
        _ => BitBoard::<Large>::boxed(radius, is_movers),
    }
}

impl Clone for Box<dyn Board> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

#[derive(Clone)]
struct BitBoard<B> {
    radius: i64,
    discs: Discs<B>,
    moves: B,
    turned: B,
}

impl<B: Bits + Send + 'static> BitBoard<B> {
    fn boxed(radius: i64, is_movers: impl Fn(i64, i64) -> Option<bool>) -> Box<dyn Board> {
        let discs = Discs::<B>::new(radius, is_movers);
        Box::new(BitBoard { radius, discs, moves: discs.moves(), turned: B::NONE })
    }

    fn hexes(&self, set: B) -> Vec<Hex> {
        set.indices().map(|bit| Hex::from_bit::<B>(self.radius, bit)).collect()
    }
}

impl<B: Bits + Send + 'static> Board for BitBoard<B> {
    fn is_movers(&self, hex: Hex) -> Option<bool> {
        let bit = hex.bit::<B>(self.radius);
        (!self.discs.empty.has(bit)).then(|| self.discs.own.has(bit))
    }

    fn rows(&self, symbols: [char; 3]) -> Vec<String> {
        let radius = self.radius;
        let draw = |r: i64| {
            let indent = r.unsigned_abs() as usize;
            let mut row = vec![b' '; 4 * radius as usize + 1 - indent];
            let first = Hex::new((-radius).max(-radius - r), r).bit::<B>(radius);
            for (bit, cell) in (first..).zip(row[indent..].iter_mut().step_by(2)) {
                // This has no branch, because the processor cannot predict what a cell holds.
                let kind =
                    usize::from(self.discs.other.has(bit)) + 2 * usize::from(self.discs.empty.has(bit));
                *cell = symbols[kind] as u8;
            }
            String::from_utf8(row).unwrap_or_default()
        };
        (-radius..=radius).map(draw).collect()
    }

    fn counts(&self) -> [u32; 2] {
        [self.discs.own.count(), self.discs.other.count()]
    }

    fn moves(&self) -> Vec<Hex> {
        self.hexes(self.moves)
    }

    fn allows(&self, hex: Hex) -> bool {
        self.moves.has(hex.bit::<B>(self.radius))
    }

    fn can_move(&self) -> bool {
        self.moves != B::NONE
    }

    fn can_other_move(&self) -> bool {
        self.discs.passed().moves() != B::NONE
    }

    fn place(&mut self, hex: Hex) -> u32 {
        let after = self.discs.after(hex.bit::<B>(self.radius));
        (self.turned, self.discs, self.moves) = (after.other ^ self.discs.own, after, after.moves());
        self.turned.count() - 1
    }

    fn pass(&mut self) {
        self.discs = self.discs.passed();
        self.moves = self.discs.moves();
    }

    fn turned(&self) -> Vec<Hex> {
        self.hexes(self.turned)
    }

    fn boxed_clone(&self) -> Box<dyn Board> {
        Box::new(self.clone())
    }
}

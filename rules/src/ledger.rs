//! What every game in progress keeps besides its position: turn numbers and the digest.

use super::Seat;

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

#[derive(Clone)]
pub struct Ledger {
    turns_taken: [u32; Seat::MOST],
    digest: u64,
}

impl Ledger {
    pub const NEW: Ledger = Ledger { turns_taken: [0; Seat::MOST], digest: FNV_OFFSET };

    pub fn turn(&self, seat: Seat) -> u32 {
        self.turns_taken[seat.index()] + 1
    }

    pub fn digest(&self) -> String {
        format!("{:016x}", self.digest)
    }

    pub fn add_move(&mut self, seat: Seat, reply: &str) {
        self.turns_taken[seat.index()] += 1;
        for byte in reply.bytes().chain([b'\n']) {
            self.digest = (self.digest ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        }
    }

    /// Counts a turn in which the seat made no move.
    pub fn add_lost_turn(&mut self, seat: Seat) {
        self.turns_taken[seat.index()] += 1;
    }
}

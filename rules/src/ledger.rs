//! What every game in progress keeps besides its position: turn numbers, forfeits and the digest.

use super::{BySeat, FaultKind, Outcome, Seat, Status};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

#[derive(Clone)]
pub struct Ledger {
    turns_taken: BySeat<u32>,
    /// The outcome after a forfeit, a resignation or an abandoned game. The game's own rules do not know about these.
    early_end: Option<Outcome>,
    digest: u64,
}

impl Ledger {
    pub const NEW: Ledger = Ledger { turns_taken: BySeat([0, 0]), early_end: None, digest: FNV_OFFSET };

    pub fn status(&self, by_the_rules: impl FnOnce() -> Status) -> Status {
        self.early_end.clone().map_or_else(by_the_rules, Status::Over)
    }

    pub fn turn(&self, seat: Seat) -> u32 {
        self.turns_taken[seat] + 1
    }

    pub fn digest(&self) -> String {
        format!("{:016x}", self.digest)
    }

    pub fn add_move(&mut self, seat: Seat, reply: &str) {
        self.turns_taken[seat] += 1;
        for byte in reply.bytes().chain([b'\n']) {
            self.digest = (self.digest ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        }
    }

    /// Counts a failed turn after which the game goes on.
    pub fn add_lost_turn(&mut self, seat: Seat) {
        self.turns_taken[seat] += 1;
    }

    pub fn forfeit(&mut self, seat: Seat, kind: FaultKind, winner: Option<Seat>, scores: BySeat<u32>) {
        let reason = format!("player {seat} forfeited on its turn {} ({kind})", self.turn(seat));
        self.end(seat, Outcome::new(winner, scores, reason));
    }

    pub fn resign(&mut self, seat: Seat, winner: Option<Seat>, scores: BySeat<u32>) {
        self.end(seat, Outcome::new(winner, scores, format!("player {seat} resigned")));
    }

    pub fn abandon(&mut self, seat: Seat, scores: BySeat<u32>) {
        let reason = format!("the recorded moves of player {seat} no longer fit this game");
        self.end(seat, Outcome { abandoned: true, ..Outcome::new(None, scores, reason) });
    }

    fn end(&mut self, seat: Seat, outcome: Outcome) {
        self.turns_taken[seat] += 1;
        self.early_end = Some(outcome);
    }
}

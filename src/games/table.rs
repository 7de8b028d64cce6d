//! A game in progress with its type erased, and what all games have in common:
//! turn numbers, forfeits and the digest of the replies.

use super::notation::quoted;
use super::scene::{Scene, Spot};
use super::{BySeat, FaultKind, Framing, Game, Info, Lapse, Outcome, Penalty, Seat, Status, View};

/// Why a reply was not played.
#[derive(Debug)]
pub struct Refusal {
    pub kind: FaultKind,
    pub message: String,
    pub spots: Vec<Spot>,
}

/// What an onlooker can ask of a position.
pub trait Showing {
    fn scores(&self) -> BySeat<u32>;

    /// The scene as one seat knows it, or with nothing hidden.
    fn scene(&self, viewer: Option<Seat>) -> Scene;

    /// See [`Game::report`].
    fn report(&self, _outcome: &Outcome) -> Option<String> {
        None
    }
}

/// The methods without a comment are those of [`Game`].
pub trait Table: Showing + Send {
    fn info(&self) -> &'static Info;
    fn status(&self) -> Status;
    fn is_seated(&self, seat: Seat) -> bool;
    fn framing(&self) -> Framing;
    fn view(&self, seat: Seat) -> Box<dyn View>;
    fn diagnose(&self, reply: Option<&str>) -> Option<String>;
    fn remark(&self, seat: Seat) -> Option<String>;
    fn drop_out(&mut self, seat: Seat, lapse: Lapse) -> Penalty;

    /// The number of the seat's next turn. Each seat counts its own, from 1.
    fn turn(&self, seat: Seat) -> u32;
    /// Parses and plays a reply of `seat`, which must be the one to move.
    fn play(&mut self, seat: Seat, reply: &str) -> Result<String, Refusal>;
    /// Checks a person's reply without playing it.
    fn vet(&self, reply: &str) -> Result<(), String>;
    fn resign(&mut self, seat: Seat);
    /// A checksum of the replies played, which tells two games apart.
    fn digest(&self) -> String;
}

pub struct Playing<G> {
    game: G,
    turns_taken: BySeat<u32>,
    cut_short: Option<Outcome>,
    digest: u64,
}

impl<G: Game> Playing<G> {
    pub fn new(game: G) -> Self {
        const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
        Playing { game, turns_taken: BySeat::default(), cut_short: None, digest: FNV_OFFSET }
    }

    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    fn parse(&self, reply: &str) -> Result<G::Move, Refusal> {
        self.game.parse(reply).map_err(|expected| Refusal {
            kind: FaultKind::Malformed,
            message: format!("{} is not a move: {}", quoted(reply), expected.0),
            spots: Vec::new(),
        })
    }

    fn lose(&mut self, seat: Seat, reason: String) {
        let winner = Some(seat.other()).filter(|&other| self.game.is_seated(other));
        self.cut_short = Some(Outcome { winner, scores: self.game.scores(), reason });
    }
}

impl<G: Game> Showing for Playing<G> {
    fn scores(&self) -> BySeat<u32> {
        self.game.scores()
    }

    fn scene(&self, viewer: Option<Seat>) -> Scene {
        viewer.map_or_else(|| self.game.overview(), |seat| self.game.view(seat).scene())
    }

    fn report(&self, outcome: &Outcome) -> Option<String> {
        self.game.report(outcome)
    }
}

impl<G: Game> Table for Playing<G> {
    fn info(&self) -> &'static Info {
        G::INFO
    }

    fn status(&self) -> Status {
        self.cut_short.clone().map_or_else(|| self.game.status(), Status::Over)
    }

    fn is_seated(&self, seat: Seat) -> bool {
        self.game.is_seated(seat)
    }

    fn framing(&self) -> Framing {
        self.game.framing()
    }

    fn view(&self, seat: Seat) -> Box<dyn View> {
        Box::new(self.game.view(seat))
    }

    fn diagnose(&self, reply: Option<&str>) -> Option<String> {
        self.game.diagnose(reply)
    }

    fn remark(&self, seat: Seat) -> Option<String> {
        self.game.remark(seat)
    }

    fn drop_out(&mut self, seat: Seat, lapse: Lapse) -> Penalty {
        self.turns_taken[seat] += 1;
        let penalty = self.game.drop_out(lapse);
        if penalty == Penalty::Forfeit {
            let turn = self.turns_taken[seat];
            self.lose(seat, format!("player {seat} forfeited on its turn {turn} ({})", lapse.kind));
        }
        penalty
    }

    fn turn(&self, seat: Seat) -> u32 {
        self.turns_taken[seat] + 1
    }

    fn play(&mut self, seat: Seat, reply: &str) -> Result<String, Refusal> {
        const FNV_PRIME: u64 = 0x100_0000_01b3;
        let result = self.game.play(self.parse(reply)?).map_err(|illegal| Refusal {
            kind: FaultKind::Illegal,
            message: format!("{} is illegal: {}", quoted(reply.trim()), illegal.rule),
            spots: illegal.spots,
        })?;
        self.turns_taken[seat] += 1;
        for byte in reply.bytes().chain([b'\n']) {
            self.digest = (self.digest ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        }
        Ok(result)
    }

    fn vet(&self, reply: &str) -> Result<(), String> {
        let chosen = self.parse(reply).map_err(|refusal| refusal.message)?;
        if let Some(caution) = self.game.caution(reply, &chosen) {
            return Err(caution);
        }
        self.game.clone().play(chosen).map(drop).map_err(|illegal| illegal.rule)
    }

    fn resign(&mut self, seat: Seat) {
        self.turns_taken[seat] += 1;
        self.lose(seat, format!("player {seat} resigned"));
    }

    fn digest(&self) -> String {
        format!("{:016x}", self.digest)
    }
}

//! A game of Reversi: moves, passes and seeded openings.

use serde::{Deserialize, Serialize};

use super::bitboard::{Bits, Discs, Large};
use super::{Hex, Move, View};
use crate::games::{BySeat, Game, Illegal, Info, Malformed, Outcome, Seat, Seed, Setup, Status};

#[derive(clap::Args)]
pub struct Options {
    /// The board's radius
    #[arg(long, value_name = "RADIUS", default_value_t = 5, value_parser = parse_radius)]
    size: i64,
    /// Play this many random moves first [default: 0 in `play`, up to 6 in a series]
    #[arg(long, value_name = "N")]
    opening: Option<u32>,
}

fn parse_radius(text: &str) -> Result<i64, &'static str> {
    text.parse().map_err(|_| "the board is a hexagon, so give its radius, such as 5")
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    radius: i64,
    opening: u32,
}

#[derive(Clone)]
pub struct Reversi {
    pub(super) radius: i64,
    /// From the side of `mover`.
    pub(super) discs: Discs<Large>,
    pub(super) mover: Seat,
    pub(super) last: BySeat<Option<Move>>,
    /// The latest choice that a player made, which an automatic pass is not.
    pub(super) latest: Option<(Seat, Move)>,
    passes: u8,
}

impl Reversi {
    fn end_turn(&mut self, chosen: Move, discs: Discs<Large>) {
        self.passes = if chosen == Move::Pass { self.passes + 1 } else { 0 };
        self.last[self.mover] = Some(chosen);
        (self.discs, self.mover) = (discs, self.mover.other());
        if self.passes < 2 && self.discs.moves() == Large::NONE {
            self.end_turn(Move::Pass, self.discs.passed());
        }
    }

    /// The cell's bit, if a disc may go there.
    fn check(&self, hex: Hex) -> Result<usize, Illegal> {
        let (radius, sum) = (self.radius, hex.q + hex.r + hex.s);
        if sum != 0 {
            return Err(Illegal::new(format!("it is off the board: q + r + s must be 0, and is {sum}")));
        }
        if hex.distance(Hex::new(0, 0)) > radius {
            return Err(Illegal::new(format!(
                "it is off the board: q, r and s run from -{radius} to {radius}"
            )));
        }
        let bit = hex.bit::<Large>(radius);
        let rule = match self.discs.empty.has(bit) {
            false => "that cell is taken",
            true if self.discs.flips(bit) == Large::NONE => {
                "it flips nothing: a move must bracket a run of enemy discs"
            }
            true => return Ok(bit),
        };
        Err(Illegal::new(rule).at([hex.spot(radius)]))
    }
}

impl Game for Reversi {
    const INFO: &'static Info = &Info {
        name: "reversi",
        about: "Reversi on a hexagon: bracket discs to flip them",
        how_to_play: include_str!("how_to_play.txt"),
        verbs: &[],
        has_secrets: false,
        maps: &[],
        boards: &["--size=2", "--size=10"],
    };

    type Options = Options;
    type Settings = Settings;
    type Move = Move;
    type View = View;

    fn configure(Options { size, opening }: Options, setup: &mut Setup) -> Result<Settings, String> {
        let varied = if setup.series { 2 * (size.clamp(2, 4) as u32 - 1) } else { 0 };
        Ok(Settings { radius: size, opening: opening.unwrap_or(varied) })
    }

    fn new(Settings { radius, opening }: Settings, seed: Seed) -> Result<Reversi, String> {
        if !(2..=Large::MAX_RADIUS as i64).contains(&radius) {
            return Err(format!("the radius (--size) must be from 2 to {}, not {radius}", Large::MAX_RADIUS));
        }
        let (discs, last) = (Discs::start(radius), BySeat::default());
        let mut game = Reversi { radius, discs, mover: Seat::One, last, latest: None, passes: 0 };
        let mut rng = seed.derive("opening").rng();
        for _ in 0..opening {
            let moves: Vec<usize> = game.discs.moves().indices().collect();
            let Some(&bit) = rng.pick(&moves) else { break };
            game.end_turn(Move::Place(Hex::from_bit::<Large>(radius, bit)), game.discs.after(bit));
        }
        Ok(game)
    }

    fn status(&self) -> Status {
        if self.passes < 2 {
            return Status::ToMove(self.mover);
        }
        let stuck = self.discs.moves() | self.discs.passed().moves() == Large::NONE;
        let reason = if stuck { "neither player can move" } else { "both players passed" }.to_owned();
        Status::Over(Outcome { winner: self.scores().leader(), scores: self.scores(), reason })
    }

    fn scores(&self) -> BySeat<u32> {
        BySeat::from_fn(|seat| if seat == self.mover { self.discs.own } else { self.discs.other }.count())
    }

    fn parse(&self, reply: &str) -> Result<Move, Malformed> {
        Move::parse(reply)
    }

    fn play(&mut self, chosen: Move) -> Result<String, Illegal> {
        let (discs, result) = match chosen {
            Move::Pass => (self.discs.passed(), "passed".to_owned()),
            Move::Place(hex) => {
                let discs = self.discs.after(self.check(hex)?);
                (discs, format!("flips {}", self.discs.other.count() - discs.own.count()))
            }
        };
        self.latest = Some((self.mover, chosen));
        self.end_turn(chosen, discs);
        Ok(result)
    }

    fn view(&self, seat: Seat) -> View {
        View::new(self, seat)
    }

    /// The original's words: `human`, or `computer` followed by its strategies.
    fn players_from(words: &[String]) -> Result<Vec<String>, String> {
        let mut players: Vec<(&str, Vec<&str>)> = Vec::new();
        let is_kind = |word: &str| ["human", "computer"].iter().any(|kind| kind.eq_ignore_ascii_case(word));
        for word in words {
            let names_strategy =
                !is_kind(word) && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
            let mut computers = players.iter_mut().filter(|(kind, _)| kind.eq_ignore_ascii_case("computer"));
            // Strategies may follow both kinds, as in `computer human Strategy1`.
            let (first, second) = (computers.next(), computers.next());
            match first
                .into_iter()
                .chain(second)
                .reduce(|first, second| if first.1.is_empty() { first } else { second })
            {
                Some((_, strategies)) if names_strategy => strategies.push(word),
                _ => players.push((word, Vec::new())),
            }
        }
        let spec = |(kind, strategies): (&str, Vec<&str>)| match &*kind.to_lowercase() {
            "human" => "human".to_owned(),
            "computer" if strategies.is_empty() => "builtin:capture-most".to_owned(),
            "computer" => format!("builtin:{}", strategies.join(",")),
            _ => kind.to_owned(),
        };
        Ok(players.into_iter().map(spec).collect())
    }

    fn diagnose(&self, reply: Option<&str>) -> Option<String> {
        let Ok(Move::Place(Hex { q, r, s })) = Move::parse(reply?) else { return None };
        let radius = self.radius;
        let guesses = [
            (
                Hex { q: r, r: q, s },
                "With q and r swapped it would be legal. The order is q r s, and r is the row.",
            ),
            (
                Hex { q, r: s, s: r },
                "With r and s swapped it would be legal. The order is q r s, and r is the row.",
            ),
            (Hex::new(q - radius, r - radius), "It looks counted from 0 at the edge. The centre is 0 0 0."),
            (Hex::new(q, r), "With s = -q - r it would be legal."),
        ];
        guesses.into_iter().find(|(hex, _)| self.check(*hex).is_ok()).map(|(_, hint)| hint.to_owned())
    }

    fn report(&self, outcome: &Outcome) -> Option<String> {
        let BySeat([white, black]) = outcome.scores;
        Some(format!("O: {white}, X: {black}\n\n{}\n", self.view(Seat::One).board.join("\n")))
    }
}

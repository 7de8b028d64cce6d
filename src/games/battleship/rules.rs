//! A game of Battleship: placing the fleets, then firing in turn.

use super::notation::Move;
use super::settings::{self, COURSE_LIMIT, Options, RuleSet, Settings};
use super::view::{Shot, ShotResult, View};
use super::{Attack, GameBoard, Position, Ship, fleet, scene};
use crate::games::scene::Scene;
use crate::games::{BySeat, Game, Illegal, Info, Malformed, Outcome, Seat, Seed, Setup, Status};

/// Off-board shots in a row that the course rules drop, before one is illegal.
const MAX_DROPPED: u32 = 100;

#[derive(Clone)]
pub struct Battleship {
    pub(super) settings: Settings,
    seed: Seed,
    pub(super) boards: BySeat<GameBoard>,
    pub(super) shooter: Seat,
    pub(super) gunners: BySeat<Gunner>,
}

#[derive(Clone, Default)]
pub(super) struct Gunner {
    pub fired: u32,
    pub last: Option<Shot>,
    exhausted: bool,
    dropped: u32,
    repeats: u32,
    /// Repeats that would have been fresh shots with row and column swapped.
    repeats_fresh_if_swapped: u32,
}

impl Battleship {
    pub(super) fn placer(&self) -> Option<Seat> {
        let unfinished = |&seat: &Seat| self.boards[seat].ships().len() < self.settings.fleet.len();
        Seat::BOTH.into_iter().find(unfinished)
    }

    fn extent(&self) -> String {
        format!("rows run from 1 to {} and columns from 1 to {}", self.settings.rows, self.settings.columns)
    }

    fn place(&mut self, seat: Seat, ship: Ship) -> Result<String, Illegal> {
        let class = &self.settings.fleet[self.boards[seat].ships().len()];
        if self.settings.free_sizes && !(1..=COURSE_LIMIT).contains(&ship.size) {
            return Err(Illegal::new(format!("a ship's size is 1 to {COURSE_LIMIT}")));
        }
        if !self.settings.free_sizes && ship.size != class.size {
            return Err(Illegal::new(format!("the {} has size {}", class.name, class.size)));
        }
        self.boards[seat].add_ship(ship).map_err(|error| {
            Illegal::new(format!("{error} (its size is {}; {})", ship.size, self.extent()))
                .at(ship.cells().map(|cell| scene::spot(seat, cell)))
        })?;
        Ok("placed".to_owned())
    }

    fn place_at_random(&mut self, seat: Seat) -> Result<String, Illegal> {
        let mut rng = self.seed.derive(format_args!("fleet {seat}")).rng();
        let (board, sizes) = (&self.boards[seat], self.settings.sizes());
        let empty = GameBoard::new(self.settings.rows, self.settings.columns);
        // Ships already placed stay, unless they leave no room for the rest.
        let scattered = fleet::scatter(board, &sizes[board.ships().len()..], &mut rng)
            .or_else(|| fleet::scatter(&empty, &sizes, &mut rng));
        self.boards[seat] = scattered.map_or_else(|| self.settings.validate(), Ok).map_err(Illegal::new)?;
        Ok("placed".to_owned())
    }

    fn fire(&mut self, at: Position, last: bool) -> Result<String, Illegal> {
        let seat = self.shooter;
        let from_file = self.settings.from_files[seat];
        let drops = self.settings.rules == RuleSet::Course;
        let (target, gunner) = (&mut self.boards[seat.other()], &mut self.gunners[seat]);
        let repeat = target.attacked().contains(&at);
        let result = match target.attack_pos(at) {
            Attack::OffBoard if drops && (from_file || gunner.dropped < MAX_DROPPED) => ShotResult::Off,
            Attack::OffBoard => {
                let after =
                    if drops { format!(", as were the {MAX_DROPPED} shots before") } else { String::new() };
                return Err(Illegal::new(format!("{at} is off the board{after}: {}", self.extent())));
            }
            Attack::Miss => ShotResult::Miss,
            Attack::Hit => ShotResult::Hit,
        };
        let mut shot = Shot { row: at.row, column: at.column, result, ship: None };
        if let Some(index) = target.ship_at(at)
            && self.settings.rules == RuleSet::Classic
            && !repeat
            && target.is_sunk(target.ships()[index])
        {
            shot.result = ShotResult::Sunk;
            shot.ship = self.settings.fleet.get(index).cloned();
        }
        if repeat {
            let swapped = Position::new(at.column, at.row);
            gunner.repeats += 1;
            gunner.repeats_fresh_if_swapped +=
                u32::from(target.contains(swapped) && !target.attacked().contains(&swapped));
        }
        if result == ShotResult::Off {
            gunner.dropped += 1;
        } else {
            gunner.dropped = 0;
            gunner.fired += 1;
            gunner.exhausted = if from_file { last } else { gunner.fired >= self.settings.shots };
            self.shooter = seat.other();
        }
        Ok(gunner.last.insert(shot).verdict())
    }

    /// Whether a reply that is illegal as it stands becomes legal once its cell is changed.
    fn legal_with(&self, chosen: Move, change: impl Fn(Position) -> Position) -> bool {
        let changed = match chosen {
            Move::Place { start, direction, size } => Move::Place { start: change(start), direction, size },
            Move::Fire { at, .. } => return self.boards[Seat::One].contains(change(at)),
            Move::PlaceAtRandom => return false,
        };
        self.clone().play(changed).is_ok()
    }
}

impl Game for Battleship {
    const INFO: &'static Info = &Info {
        name: "battleship",
        about: "Hide a fleet, then sink the other one first",
        how_to_play: include_str!("how_to_play.txt"),
        verbs: &[],
        has_secrets: true,
        maps: &[
            ("classic", "10x10, five ships (the default)"),
            ("course", "10x10, any five ships, the course rules"),
            ("pond", "6x6, three ships"),
            ("strait", "7x16, five ships"),
            ("ocean", "20x20, ten ships"),
        ],
        boards: &["--size=5x9 --fleet=3,2", "--size=30x26"],
    };

    type Options = Options;
    type Settings = Settings;
    type Move = Move;
    type View = View;

    fn configure(options: Options, setup: &mut Setup) -> Result<Settings, String> {
        settings::configure(options, setup)
    }

    fn new(settings: Settings, seed: Seed) -> Result<Self, String> {
        settings.validate()?;
        let boards = BySeat::from_fn(|_| GameBoard::new(settings.rows, settings.columns));
        Ok(Battleship { settings, seed, boards, shooter: Seat::One, gunners: BySeat::default() })
    }

    fn status(&self) -> Status {
        if let Some(seat) = self.placer() {
            return Status::ToMove(seat);
        }
        let scores = self.scores();
        let over = |winner, reason: String| Status::Over(Outcome { winner, scores, reason });
        if let Some(loser) = Seat::BOTH.into_iter().find(|&seat| self.boards[seat].all_sunk()) {
            return over(Some(loser.other()), format!("all of player {loser}'s ships are sunk"));
        }
        if self.shooter == Seat::Two || !self.gunners.0.iter().any(|gunner| gunner.exhausted) {
            return Status::ToMove(self.shooter);
        }
        let (winner, why) = match (scores.leader(), self.settings.rules) {
            (Some(leader), _) => (Some(leader), "more hits wins"),
            (None, RuleSet::Course) => (Some(Seat::One), "a tie goes to player 1"),
            (None, RuleSet::Classic) => (None, "the hits are equal"),
        };
        over(winner, format!("the shots ran out, and {why}"))
    }

    fn scores(&self) -> BySeat<u32> {
        BySeat::from_fn(|seat| self.boards[seat.other()].num_successful_attacks() as u32)
    }

    fn parse(&self, reply: &str) -> Result<Move, Malformed> {
        match self.placer() {
            Some(_) => Move::parse_placement(reply),
            None => Move::parse_shot(reply, self.settings.from_files[self.shooter]),
        }
    }

    fn play(&mut self, chosen: Move) -> Result<String, Illegal> {
        match (chosen, self.placer()) {
            (Move::Place { start, direction, size }, Some(seat)) => {
                let usual = self.settings.fleet[self.boards[seat].ships().len()].size;
                self.place(seat, Ship::new(start, direction, size.unwrap_or(usual)))
            }
            (Move::PlaceAtRandom, Some(seat)) => self.place_at_random(seat),
            (Move::Fire { at, last }, None) => self.fire(at, last),
            _ => Err(Illegal::new("both fleets are placed before the first shot, and only then")),
        }
    }

    fn view(&self, seat: Seat) -> View {
        View::new(self, seat)
    }

    fn overview(&self) -> Scene {
        scene::overview(&BySeat::from_fn(|seat| self.view(seat)))
    }

    /// The course's order: `SHIPS1 SHIPS2 [ATTACKS1 [ATTACKS2]]`.
    fn players_from(words: &[String]) -> Result<Vec<String>, String> {
        if words.is_empty() || words.iter().any(|word| word == "human" || word.starts_with("builtin:")) {
            return Ok(words.to_vec());
        }
        if !(2..=4).contains(&words.len()) {
            return Err(
                "give the files as SHIPS1 SHIPS2 [ATTACKS1 [ATTACKS2]], or name programs with --p1 and --p2"
                    .into(),
            );
        }
        let player = |index: usize| match words.get(index + 2) {
            Some(attacks) => format!("files:{},{attacks}", words[index]),
            None => format!("files:{}", words[index]),
        };
        Ok(vec![player(0), player(1)])
    }

    fn caution(&self, _reply: &str, chosen: &Move) -> Option<String> {
        let Move::Fire { at, .. } = *chosen else { return None };
        let target = &self.boards[self.shooter.other()];
        if !target.contains(at) {
            return Some(format!("{at} is off the board: {}", self.extent()));
        }
        let wasted = self.settings.rules == RuleSet::Classic && target.attacked().contains(&at);
        wasted.then(|| format!("you have already fired at {at}"))
    }

    fn diagnose(&self, reply: Option<&str>) -> Option<String> {
        let chosen = self.parse(reply?).ok()?;
        let (Move::Place { start: at, .. } | Move::Fire { at, .. }) = chosen else { return None };
        if at.row == 0 || at.column == 0 {
            return Some("Rows and columns count from 1 here. Is the player counting from 0?".into());
        }
        self.legal_with(chosen, |at| Position::new(at.column, at.row))
            .then(|| "With row and column swapped it would be legal. The row comes first.".to_owned())
    }

    fn remark(&self, seat: Seat) -> Option<String> {
        let Gunner { repeats, repeats_fresh_if_swapped, fired, .. } = self.gunners[seat];
        if repeats < 3 || self.settings.from_files[seat] {
            return None;
        }
        let cause = match repeats_fresh_if_swapped == repeats {
            true => " Each would have been fresh with row and column swapped. The row comes first.",
            false => "",
        };
        Some(format!(
            "{repeats} of its {fired} shots were wasted on cells that it had already fired at.{cause}"
        ))
    }

    fn report(&self, outcome: &Outcome) -> Option<String> {
        if self.settings.rules != RuleSet::Course {
            return None;
        }
        let BySeat([one, two]) = outcome.scores;
        let mut text = format!("Game result:\nP1 success: {one}, P2 success: {two}\n");
        for seat in Seat::BOTH {
            if self.placer().is_none() && self.boards[seat].all_sunk() {
                text += &format!("All player {seat} ships sunk!\n");
            }
        }
        if let Some(winner) = outcome.winner {
            text += &format!("Player {winner} has won the game!\n");
        }
        for seat in Seat::BOTH {
            text += &format!("\nPlayer-{seat} GameBoard\n{}", self.boards[seat]);
        }
        Some(text)
    }
}

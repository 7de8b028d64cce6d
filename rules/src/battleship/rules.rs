//! A game of Battleship: placing the fleets, then firing in turn.

use super::notation::Move;
use super::options::{self, Options};
use super::settings::{COURSE_LIMIT, RuleSet, Settings};
use super::view::{Known, Placed, SHIP, Shot, ShotResult, View, WATER, chart};
use super::{Attack, GameBoard, Position, Ship, fleet, scene};
use crate::drawing::{Canvas, CellNotation};
use crate::scene::Scene;
use crate::{BySeat, Conventions, Draw, Game, Info, MoveError, Outcome, Patch, Seat, Seed, Setup, Status};

/// The course rules ignore this many off-board shots in a row. The next one is illegal.
const MAX_DROPPED: u32 = 100;

#[derive(Clone)]
pub struct Battleship {
    pub(super) settings: Settings,
    seed: Seed,
    pub(super) boards: BySeat<GameBoard>,
    pub(super) shooter: Seat,
    pub(super) gunners: BySeat<ShotRecord>,
}

#[derive(Clone, Default)]
pub(super) struct ShotRecord {
    pub fired: u32,
    pub last: Option<Shot>,
    pub exhausted: bool,
    pub dropped: u32,
    pub repeats: u32,
    /// Counts the repeated shots that would have gone to a new cell if the player had swapped its two numbers.
    /// A high count suggests that the player sends the column first.
    pub repeats_fresh_if_swapped: u32,
}

impl Battleship {
    pub(super) fn placer(&self) -> Option<Seat> {
        let unfinished = |&seat: &Seat| self.boards[seat].ships().len() < self.settings.fleet.len();
        Seat::BOTH.into_iter().find(unfinished)
    }

    pub(super) fn extent(&self) -> String {
        format!("rows run from 1 to {} and columns from 1 to {}", self.settings.rows, self.settings.columns)
    }

    fn place(&mut self, seat: Seat, ship: Ship) -> Result<String, MoveError> {
        let class = &self.settings.fleet[self.boards[seat].ships().len()];
        if self.settings.free_sizes && !(1..=COURSE_LIMIT).contains(&ship.size) {
            return Err(MoveError::illegal(format!("a ship's size is 1 to {COURSE_LIMIT}")));
        }
        if !self.settings.free_sizes && ship.size != class.size {
            return Err(MoveError::illegal(format!("the {} has size {}", class.name, class.size)));
        }
        self.boards[seat].add_ship(ship).map_err(|error| {
            MoveError::illegal_at(
                format!("{error} (its size is {}; {})", ship.size, self.extent()),
                ship.cells().map(|cell| scene::spot(seat, cell)),
            )
        })?;
        Ok("placed".to_owned())
    }

    fn place_at_random(&mut self, seat: Seat) -> Result<String, MoveError> {
        let mut rng = self.seed.derive(format_args!("fleet {seat}")).rng();
        let (board, sizes) = (&self.boards[seat], self.settings.sizes());
        let empty = GameBoard::new(self.settings.rows, self.settings.columns);
        // Ships already placed stay, unless they leave no room for the rest.
        let scattered = fleet::scatter(board, &sizes[board.ships().len()..], &mut rng)
            .or_else(|| fleet::scatter(&empty, &sizes, &mut rng));
        self.boards[seat] =
            scattered.map_or_else(|| self.settings.validate(), Ok).map_err(MoveError::illegal)?;
        Ok("placed".to_owned())
    }

    fn fire(&mut self, at: Position, last: bool) -> Result<String, MoveError> {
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
                return Err(MoveError::illegal(format!("{at} is off the board{after}: {}", self.extent())));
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
}

impl Game for Battleship {
    type Options = Options;
    type Settings = Settings;
    type Move = Move;
    type View = View;

    fn info() -> Info {
        Info {
            wire: None,
            name: "battleship".to_owned(),
            about: "Hide a fleet, then sink the other one first".to_owned(),
            how_to_play: include_str!("how_to_play.txt").to_owned(),
            verbs: &[],
            has_secrets: true,
            give_up: None,
            maps: Info::maps_of(options::MAPS),
            seats: vec![2],
            options: options::options(),
        }
    }

    fn configure(options: Options, setup: &mut Setup) -> Result<Settings, String> {
        options::configure(options, setup)
    }

    fn new(settings: Settings, seed: Seed) -> Result<Self, String> {
        settings.validate()?;
        let boards = BySeat::from_fn(|_| GameBoard::new(settings.rows, settings.columns));
        Ok(Battleship { settings, seed, boards, shooter: Seat::One, gunners: BySeat::default() })
    }

    fn status(&self) -> Status {
        if let Some(seat) = self.placer() {
            return Status::turn_of(seat);
        }
        let scores = self.scores();
        let over = |winner, reason: String| Status::Over(Outcome::of_two(winner, scores, reason));
        if let Some(loser) = Seat::BOTH.into_iter().find(|&seat| self.boards[seat].all_sunk()) {
            return over(Some(loser.other()), format!("all of player {loser}'s ships are sunk"));
        }
        if self.shooter == Seat::Two || !self.gunners.0.iter().any(|gunner| gunner.exhausted) {
            return Status::turn_of(self.shooter);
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

    fn parse(&self, reply: &str) -> Result<Move, MoveError> {
        match self.placer() {
            Some(_) => Move::parse_placement(reply),
            None => Move::parse_shot(reply, self.settings.from_files[self.shooter]),
        }
    }

    fn play(&mut self, chosen: Move) -> Result<String, MoveError> {
        match (chosen, self.placer()) {
            (Move::Place { start, direction, size }, Some(seat)) => {
                let usual = self.settings.fleet[self.boards[seat].ships().len()].size;
                self.place(seat, Ship::new(start, direction, size.unwrap_or(usual)))
            }
            (Move::PlaceAtRandom, Some(seat)) => self.place_at_random(seat),
            (Move::Fire { at, last }, None) => self.fire(at, last),
            _ => Err(MoveError::illegal("both fleets are placed before the first shot, and only then")),
        }
    }

    fn view(&self, seat: Seat) -> View {
        let settings = &self.settings;
        let (own, enemy) = (&self.boards[seat], &self.boards[seat.other()]);
        let placed = |board: &GameBoard| -> Vec<Placed> {
            settings.fleet.iter().zip(board.ships()).map(|(class, &ship)| Placed::new(class, ship)).collect()
        };
        let announces = settings.rules == RuleSet::Classic;
        let mut sunk = placed(enemy);
        sunk.retain(|placed| announces && enemy.is_sunk(placed.ship()));
        let fired_last = |&seat: &Seat| {
            let dropped = |shot: &Shot| shot.result == ShotResult::Off;
            self.gunners[seat].last.as_ref().is_some_and(|shot| seat != self.shooter || dropped(shot))
        };
        View {
            seat,
            rules: settings.rules,
            fleet: settings.fleet.clone(),
            place: settings.fleet.get(own.ships().len()).cloned(),
            you: self.gunners[seat].last.clone(),
            opponent: self.gunners[seat.other()].last.clone(),
            score: self.scores().seen_from(seat),
            shots_left: settings.shots.saturating_sub(self.gunners[seat].fired),
            own: chart(own, SHIP, announces),
            enemy: chart(enemy, WATER, announces),
            ships: placed(own),
            sunk,
            known: Known {
                shots: settings.shots,
                free_sizes: settings.free_sizes,
                last_shooter: [self.shooter, self.shooter.other()].into_iter().find(fired_last),
            },
        }
    }
}

impl Conventions for Battleship {
    fn report(&self, outcome: &Outcome) -> Option<String> {
        if self.settings.rules != RuleSet::Course {
            return None;
        }
        let BySeat([one, two]) = self.scores();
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

impl Draw for Battleship {
    fn overview(&self) -> Option<Scene> {
        Some(scene::overview(&BySeat::from_fn(|seat| self.view(seat))))
    }

    fn patch(&self, _viewer: Option<Seat>, before: &Scene) -> Option<Patch> {
        let shots = BySeat::from_fn(|seat| self.gunners[seat].last.as_ref());
        // After an off-board shot is dropped, the same seat shoots again.
        let was_dropped = shots[self.shooter].is_some_and(|shot| shot.result == ShotResult::Off);
        scene::patch(before, if was_dropped { self.shooter } else { self.shooter.other() }, shots)
    }

    fn canvas(&self, seat: Seat) -> Option<Canvas> {
        let (rows, columns) = (self.settings.rows as usize, self.settings.columns as usize);
        Some(Canvas {
            board: seat.other().index(),
            rows,
            columns,
            notation: CellNotation::RowColumn { origin: 1 },
        })
    }
}

//! One game's conversation with a rules program.

use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::outside::{Judge, Position, Replies, RulesError, Verdict};
use crate::games::scene::Spot;
use crate::games::terms::PlayerLimits;
use crate::games::{Info, MoveError, Seat, SeatList, SeatSet, Seed, ToJson};
use crate::process::{Launch, Service};
use crate::text::{counted, indented, last_lines, lock, printable, quoted};

const PROTOCOL: u32 = 1;
const CHARACTERS_QUOTED: usize = 600;
const STDERR_LINES: usize = 20;

pub struct RulesProgram {
    info: Arc<Info>,
    launch: Launch,
    timeout: Duration,
    max_moves: usize,
    /// Processes that are not in a game now. Each is stored with the thread that last used it, because it shares that
    /// thread's core.
    idle: Mutex<Vec<(ThreadId, Service)>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Request<'a> {
    Start {
        protocol: u32,
        seed: u64,
        #[serde(flatten)]
        terms: &'a GameTerms,
    },
    Reply {
        seat: Seat,
        reply: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        bank_ms: &'a Option<SeatList<u64>>,
    },
    Replies(&'a Replies),
}

/// What the rules are told of a game at its start, besides its seed.
#[derive(Clone, Serialize)]
pub struct GameTerms {
    pub seats: usize,
    pub options: Value,
    /// The text of the map, if one was chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Value>,
    /// What the players may use. Only rules with a wire are told, so that they can tell the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<PlayerLimits>,
}

/// Any answer that is not a position.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Refusal {
    Malformed {
        malformed: String,
        seat: Option<Seat>,
    },
    Illegal {
        illegal: String,
        seat: Option<Seat>,
        #[serde(default)]
        cells: Vec<[i64; 2]>,
    },
    Options {
        error: String,
    },
}

pub struct Session {
    program: Arc<RulesProgram>,
    /// The running program. After a failure this holds the error, which every later request returns.
    service: Result<Service, RulesError>,
    terms: GameTerms,
    seed: Seed,
    /// The positions of the game so far, from the first one. `steps` holds what came between them.
    positions: Vec<Arc<Position>>,
    steps: Vec<Replies>,
    /// The seats that have failed or resigned in those steps.
    out: SeatSet,
    request: Vec<u8>,
}

impl RulesProgram {
    pub fn new(info: Arc<Info>, launch: Launch, timeout: Duration, max_moves: usize) -> RulesProgram {
        RulesProgram { info, launch, timeout, max_moves, idle: Mutex::default() }
    }

    fn take_service(&self) -> Result<Service, RulesError> {
        let mut idle = lock(&self.idle);
        if !idle.is_empty() {
            let own = idle.iter().position(|(thread, _)| *thread == thread::current().id());
            return Ok(idle.swap_remove(own.unwrap_or(0)).1);
        }
        Service::start(&self.launch)
            .map_err(|error| RulesError(format!("cannot start the rules of {}: {error}", self.info.name)))
    }
}

impl Session {
    pub fn begin(
        program: Arc<RulesProgram>,
        terms: GameTerms,
        seed: Seed,
    ) -> Result<(Session, Arc<Position>), RulesError> {
        let mut session = Session {
            service: program.take_service(),
            program,
            terms,
            seed,
            positions: Vec::new(),
            steps: Vec::new(),
            out: SeatSet::default(),
            request: Vec::new(),
        };
        let first = session.start()?;
        Ok((session, first))
    }

    fn start(&mut self) -> Result<Arc<Position>, RulesError> {
        self.steps.clear();
        self.out = SeatSet::default();
        // The seed has 53 bits, so that the JSON parser of every language reads it exactly.
        let seed = self.seed.derive("rules").bits();
        match self.ask(&Request::Start { protocol: PROTOCOL, seed, terms: &self.terms.clone() })? {
            Ok(first) => {
                self.positions = vec![Arc::clone(&first)];
                Ok(first)
            }
            Err(Refusal::Options { error }) => {
                Err(RulesError(format!("{}: {}", self.program.info.name, printable(&error))))
            }
            Err(_) => Err(self.fail("answered `start` as if it were a move")),
        }
    }

    fn play(&mut self, step: Replies) -> Result<Verdict, RulesError> {
        let before = Arc::clone(&self.positions[self.steps.len()]);
        let request = match step.given().next() {
            Some((seat, reply)) if !before.hears_of_faults() => {
                Request::Reply { seat, reply, bank_ms: &step.bank_ms }
            }
            _ => Request::Replies(&step),
        };
        let (seat, error) = match self.ask(&request)? {
            Ok(position) => return self.go_on_to(position, step),
            Err(Refusal::Options { .. }) => return Err(self.fail("answered a move with `error`")),
            Err(Refusal::Malformed { malformed, seat }) => (seat, MoveError::malformed(malformed)),
            Err(Refusal::Illegal { illegal, seat, cells }) => {
                let spots = cells.into_iter().map(|[row, column]| Spot { board: 0, row, column });
                (seat, MoveError::illegal_at(illegal, spots))
            }
        };
        let mut refused = step.given().filter(|(mover, _)| seat.is_none_or(|seat| seat == *mover));
        match (refused.next(), refused.next()) {
            (Some((seat, reply)), None) if !before.lists(seat, reply) => Ok(Verdict::Refused(seat, error)),
            (Some((seat, reply)), None) => Err(self.fail(format!(
                "refused {} from seat {seat}, a move that it had listed as legal. Seats are counted from 1",
                quoted(reply)
            ))),
            (Some(_), Some(_)) => {
                Err(self.fail("refused a reply, and did not say whose; add `seat` to the refusal"))
            }
            (None, _) => {
                Err(self.fail("refused the reply of a `seat` that gave none; its item of `replies` is null"))
            }
        }
    }

    fn go_on_to(&mut self, position: Arc<Position>, step: Replies) -> Result<Verdict, RulesError> {
        if position.end.is_none() && self.positions.len() >= self.program.max_moves {
            return Err(self.fail("has not ended the game within the `max_moves` of game.toml"));
        }
        self.out =
            self.out.iter().chain(step.faults.seats().filter(|&seat| step.faults[seat].is_some())).collect();
        if let Some(seat) = position.movers().iter().find(|&seat| self.out.contains(seat)) {
            return Err(self.fail(format!(
                "has seat {seat} in `to_move`, although that seat is out. A seat that appears in `faults` never moves again"
            )));
        }
        self.steps.push(step);
        self.positions.push(Arc::clone(&position));
        Ok(Verdict::Played(position))
    }

    /// Returns to the position after `count` steps. The protocol has no undo, so the game is restarted and replayed.
    fn go_back_to(&mut self, count: usize) -> Result<(), RulesError> {
        let (steps, positions) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.positions));
        self.start()?;
        for step in steps.into_iter().take(count) {
            self.play(step)?;
        }
        if self.positions != positions[..=count] {
            return Err(self.fail("gave other positions for the same seed and moves"));
        }
        Ok(())
    }

    fn ask(&mut self, request: &Request) -> Result<Result<Arc<Position>, Refusal>, RulesError> {
        self.request.clear();
        request.write_json(&mut self.request);
        self.request.push(b'\n');
        let service = self.service.as_mut().map_err(|error| error.clone())?;
        let answer = service.ask(&self.request, self.program.timeout).and_then(|line| {
            match serde_json::from_slice::<Position>(line) {
                Ok(mut position) => {
                    position.fill_in_scores(self.terms.seats);
                    match position.check(self.terms.seats, &self.program.info) {
                        Ok(()) => Ok(Ok(Arc::new(position))),
                        Err(problem) => Err(format!("stated an unsound position: {problem}")),
                    }
                }
                Err(error) if error.is_data() => {
                    serde_json::from_slice(line).map(Err).map_err(|_| why_unreadable(line))
                }
                Err(error) => {
                    Err(format!("wrote a line that is not JSON ({error}); debugging output goes to stderr"))
                }
            }
        });
        answer.map_err(|problem| self.fail(problem))
    }

    /// Stops the program, and builds an error with everything that its author needs to see.
    fn fail(&mut self, problem: impl Display) -> RulesError {
        let stopped = Err(RulesError(String::new()));
        let (answer, stderr) =
            std::mem::replace(&mut self.service, stopped).map(Service::stop).unwrap_or_default();
        let mut text = format!(
            "the rules of {} failed, and no player is to blame: after {} with --seed {}, the program {problem}\n",
            self.program.info.name,
            counted(self.steps.len(), "move"),
            self.seed
        );
        for (label, said) in
            [("  asked:    ", String::from_utf8_lossy(&self.request)), ("  answered: ", answer.into())]
        {
            text += &indented(&said.chars().take(CHARACTERS_QUOTED).collect::<String>(), label);
        }
        text += &indented(&last_lines(&stderr, STDERR_LINES), "  stderr:   ");
        let error = RulesError(text.trim_end().to_owned());
        self.service = Err(error.clone());
        error
    }
}

impl Judge for Session {
    fn judge(
        &mut self,
        steps: usize,
        _position: &Arc<Position>,
        mut replies: Replies,
    ) -> Result<Verdict, RulesError> {
        // With no clock running, as when a log is judged again, every bank is full.
        let full_banks = self.terms.limits.map(|limits| SeatList::filled(self.terms.seats, limits.bank_ms));
        replies.bank_ms = replies.bank_ms.or(full_banks);
        if let Err(error) = &self.service {
            return Err(error.clone());
        }
        match self.steps.get(steps) {
            // This step has been played already, on a copy of the game.
            Some(played) if *played == replies => {
                return Ok(Verdict::Played(Arc::clone(&self.positions[steps + 1])));
            }
            Some(_) => self.go_back_to(steps)?,
            None => {}
        }
        self.play(replies)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Ok(service) = std::mem::replace(&mut self.service, Err(RulesError(String::new()))) {
            lock(&self.program.idle).push((thread::current().id(), service));
        }
    }
}

/// Parses a bad answer again with a slower parser, so that the message can name the wrong field.
fn why_unreadable(line: &[u8]) -> String {
    let answer: Value = serde_json::from_slice(line).unwrap_or_default();
    if answer.get("malformed").or(answer.get("illegal")).is_some() {
        return "gave a refusal that cannot be read: it has `malformed` or `illegal` as text, and may have `seat`, from 1 to 8. Only `illegal` may have `cells`".to_owned();
    }
    let error = serde_path_to_error::deserialize::<_, Position>(answer).err();
    let problem = error.map(|error| error.to_string()).unwrap_or_default();
    let problem =
        problem.replace("expected u8", "expected a small whole number").replace("a sequence", "a list");
    format!("gave an answer that cannot be read: {problem}")
}

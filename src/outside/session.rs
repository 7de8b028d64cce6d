//! One game's conversation with a rules program.

use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::outside::{Judge, Position, RulesError, Verdict};
use crate::games::scene::Spot;
use crate::games::{Info, MoveError, Seat, Seed, ToJson};
use crate::process::{Launch, Service};
use crate::text::{counted, indented, last_lines, lock, printable};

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
    Start { protocol: u32, seats: u32, seed: u64, options: &'a Value },
    Reply { seat: Option<Seat>, reply: &'a str },
}

/// Any answer that is not a position.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Refusal {
    Malformed {
        malformed: String,
    },
    Illegal {
        illegal: String,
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
    options: Value,
    seed: Seed,
    /// The positions of the game so far, from the first one. `replies` holds the moves between them.
    positions: Vec<Arc<Position>>,
    replies: Vec<String>,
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
        options: &Value,
        seed: Seed,
    ) -> Result<(Session, Arc<Position>), RulesError> {
        let mut session = Session {
            service: program.take_service(),
            program,
            options: options.clone(),
            seed,
            positions: Vec::new(),
            replies: Vec::new(),
            request: Vec::new(),
        };
        let first = session.start()?;
        Ok((session, first))
    }

    fn start(&mut self) -> Result<Arc<Position>, RulesError> {
        self.replies.clear();
        // The seed has 53 bits, so that the JSON parser of every language reads it exactly.
        let seed = self.seed.derive("rules").bits();
        match self.ask(&Request::Start {
            protocol: PROTOCOL,
            seats: 2,
            seed,
            options: &self.options.clone(),
        })? {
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

    fn play(&mut self, reply: &str) -> Result<Verdict, RulesError> {
        let before = Arc::clone(&self.positions[self.replies.len()]);
        let refused = match self.ask(&Request::Reply { seat: before.to_move, reply })? {
            Ok(position) if position.end.is_none() && self.positions.len() >= self.program.max_moves => {
                return Err(self.fail("has not ended the game within the `max_moves` of game.toml"));
            }
            Ok(position) => {
                self.replies.push(reply.to_owned());
                self.positions.push(Arc::clone(&position));
                return Ok(Verdict::Played(position));
            }
            Err(Refusal::Options { .. }) => return Err(self.fail("answered a move with `error`")),
            Err(_) if before.replies().any(|legal| legal == reply) => {
                return Err(self.fail("refused a move that it had listed as legal"));
            }
            Err(Refusal::Malformed { malformed }) => MoveError::malformed(malformed),
            Err(Refusal::Illegal { illegal, cells }) => MoveError::illegal_at(
                illegal,
                cells.into_iter().map(|[row, column]| Spot { board: 0, row, column }),
            ),
        };
        Ok(Verdict::Refused(refused))
    }

    /// Returns to the position after `moves` moves. The protocol has no undo, so the game is restarted and replayed.
    fn go_back_to(&mut self, moves: usize) -> Result<(), RulesError> {
        let (replies, positions) = (std::mem::take(&mut self.replies), std::mem::take(&mut self.positions));
        self.start()?;
        for reply in &replies[..moves] {
            self.play(reply)?;
        }
        if self.positions != positions[..=moves] {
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
                Ok(position) => match position.check(self.program.info.has_secrets) {
                    Ok(()) => Ok(Ok(Arc::new(position))),
                    Err(problem) => Err(format!("stated an unsound position: {problem}")),
                },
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
            counted(self.replies.len(), "move"),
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
    fn judge(&mut self, moves: usize, _position: &Arc<Position>, reply: &str) -> Result<Verdict, RulesError> {
        if let Err(error) = &self.service {
            return Err(error.clone());
        }
        match self.replies.get(moves) {
            // This move has been played already, because a person's move is first tried on a copy of the game.
            Some(played) if played == reply => {
                return Ok(Verdict::Played(Arc::clone(&self.positions[moves + 1])));
            }
            Some(_) => self.go_back_to(moves)?,
            None => {}
        }
        self.play(reply)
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
    let error = serde_path_to_error::deserialize::<_, Position>(answer).err();
    format!(
        "gave an answer that cannot be read: {}",
        error.map(|error| error.to_string()).unwrap_or_default()
    )
}

//! Plays many games at once, each on a thread and a core of its own.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{Resource, getrlimit};
use serde::Deserialize;
use tokio::sync::watch;

use super::journal::{Conduct, Record};
use crate::games::{BySeat, Seat, Seed, Showing};
use crate::log::{Event, JsonLines, Sink};
use crate::player::os::CoreClaim;
use crate::player::{Entrant, Kind, runtime};
use crate::referee::{Arena, Conditions, People};
use crate::{lock, warn_once};

/// Shorter than in a single game, since it is paid on every one by a player that never exits.
const GRACE: Duration = Duration::from_millis(100);
/// Pipes, watches and the runtime, with room for those held briefly while a player starts.
const DESCRIPTORS_PER_GAME: u64 = 28;
const DESCRIPTORS_SPARE: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum KeepLogs {
    All,
    /// Only of games in which a player was at fault
    Faults,
    None,
}

/// How the machine is used, which changes no result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    pub jobs: Option<NonZero<usize>>,
    pub no_pin: bool,
    pub quiet: bool,
}

/// One game of a schedule.
#[derive(Clone, Copy, Debug)]
pub struct Booking {
    pub stage: u32,
    /// From 1 within its stage.
    pub game: u64,
    /// Places in the list of entrants.
    pub seats: BySeat<usize>,
    /// Which pair of the two players this is. It picks the map.
    pub round: u64,
    pub seed: Seed,
}

pub struct Series {
    pub arena: Arena,
    pub conditions: Conditions,
    /// Each with a name of its own.
    pub entrants: Vec<Entrant>,
    pub maps: Vec<String>,
    /// The folder that has a `logs` folder in it, and which logs go there.
    pub logs: Option<(PathBuf, KeepLogs)>,
}

impl Pace {
    /// The jobs asked for, or as many as there are descriptors for.
    fn workers(self) -> usize {
        let wanted = self.jobs.map_or(cores(), NonZero::get);
        let open = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
        let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        let possible =
            (limit.saturating_sub(open + DESCRIPTORS_SPARE) / DESCRIPTORS_PER_GAME).clamp(1, 4096) as usize;
        if wanted > possible {
            warn_once(format!(
                "running {possible} jobs, not {wanted}: the limit of {limit} open files (ulimit -n) allows no more"
            ));
        }
        if wanted.min(possible) > cores() {
            warn_once(format!(
                "there are more jobs than the {} cores, so players may lose on time through no fault of theirs",
                cores()
            ));
        }
        wanted.min(possible)
    }
}

impl Booking {
    pub fn map<'a>(&self, maps: &'a [String]) -> Option<&'a str> {
        maps.get(self.round as usize % maps.len().max(1)).map(String::as_str)
    }
}

impl Series {
    /// Sets up a game on every map and with every entrant, so that a mistake is found before play.
    pub fn new(
        arena: Arena,
        mut conditions: Conditions,
        entrants: Vec<Entrant>,
        maps: Vec<String>,
    ) -> Result<Series> {
        if let Some(entrant) =
            entrants.iter().find(|entrant| matches!(entrant.kind, Kind::Person | Kind::Replay(_)))
        {
            bail!("`{}` can only take a seat in `referee play`", entrant.spec);
        }
        let from_files = entrants.iter().filter(|entrant| matches!(entrant.kind, Kind::Files(_)));
        for entrant in entrants.iter().take(1).chain(from_files) {
            for map in maps.iter().map(|map| Some(map.as_str())).chain(maps.is_empty().then_some(None)) {
                if !arena.fixture(Seed::from(0_u64), map, BySeat([entrant; 2]))?.table.is_seated(Seat::Two) {
                    bail!("a solo game has no winner, so it can only be played with `referee play`");
                }
            }
        }
        conditions.clock.grace = GRACE;
        Ok(Series { arena, conditions, entrants, maps, logs: None })
    }

    /// Plays the bookings, and passes each result to `report` as it comes, until that says to stop.
    pub fn play(
        &self,
        bookings: impl Iterator<Item = Booking> + Send,
        pace: Pace,
        report: impl FnMut(Record) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let jobs = pace.workers();
        let (bookings, report) = (Mutex::new(bookings), Mutex::new(report));
        let stop = watch::Sender::new(false);
        let work = || -> Result<()> {
            let _core = (!pace.no_pin && jobs <= cores()).then(CoreClaim::take);
            let mut stopped = stop.subscribe();
            let games = async {
                while let Some(booking) = { lock(&bookings).next() } {
                    let record = self.play_one(booking).await?;
                    let mut report = lock(&report);
                    if *stop.borrow() || report(record)?.is_break() {
                        stop.send_replace(true);
                        break;
                    }
                }
                Ok(())
            };
            // Stopping drops a game in progress, which kills its players and scores nothing.
            runtime()?.block_on(async {
                tokio::select! {
                    done = games => done,
                    _ = stopped.wait_for(|&stopped| stopped) => Ok(()),
                }
            })
        };
        std::thread::scope(|scope| {
            let halt_on_error = || work().inspect_err(|_| stop.send_modify(|stopped| *stopped = true));
            let workers: Vec<_> = (0..jobs)
                .map_while(|_| std::thread::Builder::new().spawn_scoped(scope, halt_on_error).ok())
                .collect();
            anyhow::ensure!(!workers.is_empty(), "the system has no room for another thread");
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    async fn play_one(&self, booking: Booking) -> Result<Record> {
        let entrants = BySeat::from_fn(|seat| &self.entrants[booking.seats[seat]]);
        let map = booking.map(&self.maps);
        let keep = self.logs.as_ref().map_or(KeepLogs::None, |(_, keep)| *keep);
        let (mut conduct, mut events) = (BySeat::<Conduct>::default(), Vec::new());
        let mut log = JsonLines::new(&mut events);
        let mut sink = |event: &Event, position: &dyn Showing| {
            event.turn().inspect(|&(seat, _)| conduct[seat].note(event));
            if keep == KeepLogs::None { Ok(()) } else { log.record(event, position) }
        };
        let fixture = self.arena.fixture(booking.seed, map, entrants)?;
        let end = fixture.seat(&self.conditions, People::Absent)?.play(&mut sink).await?;
        let mut record = Record {
            stage: booking.stage,
            game: booking.game,
            players: BySeat::from_fn(|seat| entrants[seat].name.clone()),
            map: map.map(str::to_owned),
            seed: booking.seed,
            winner: end.outcome.winner,
            scores: end.outcome.scores,
            digest: end.digest,
            conduct,
            logged: false,
        };
        if let Some((folder, _)) = &self.logs
            && (keep == KeepLogs::All || keep == KeepLogs::Faults && record.has_fault())
        {
            let path = folder.join(record.log_path());
            std::fs::write(&path, events).with_context(|| format!("cannot write {}", path.display()))?;
            record.logged = true;
        }
        Ok(record)
    }
}

fn cores() -> usize {
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    // Asked once, before any thread is tied to a core and would see only that one.
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
}

/// Gives each player a name of its own: its short one, else what was typed, else that and a number.
pub fn distinct_names(players: &[(String, String)]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (short, typed) in players {
        let is_shared = players.iter().any(|(other, other_typed)| other == short && other_typed != typed);
        let base = if is_shared { crate::text::printable(typed).into_owned() } else { short.clone() };
        let numbered = (2..).map(|number| format!("{base} #{number}"));
        names.extend([base.clone()].into_iter().chain(numbered).find(|name| !names.contains(name)));
    }
    names
}

//! Prints the positions of games as JSON lines: one for each move, with only what its seat could know.

use std::io::{self, Write};

use anyhow::Result;

use crate::games::notation::words;
use crate::games::registry::Registry;
use crate::games::{GameInProgress, Outcome, Seat, Seed, Status, ToJson};
use crate::log::{self, Event, LogSource, Response, Sink, judge};

/// Prints the positions of a log. The log is read twice, because each line has the game's result.
pub fn print_log(log: &LogSource, games: &Registry, out: &mut dyn Write) -> Result<()> {
    let last = log::play_back(log.open(games)?, &mut |_: &Event, _: &GameInProgress| Ok(()))?;
    let mut printer = Printer::new(log.path.display().to_string(), &last, out);
    log::play_back(log.open(games)?, &mut printer).map(drop)
}

/// Plays random moves from `first` to the end of its game, and prints the positions. `name` is their `source`.
pub fn print_random_game(
    first: &GameInProgress,
    name: String,
    seed: Seed,
    out: &mut dyn Write,
) -> Result<()> {
    let (mut game, mut steps, mut rng) = (first.clone(), Vec::new(), seed.derive("random play").rng());
    let give_up = game.info().give_up.unwrap_or_default();
    while let Status::ToMove(movers) = game.status() {
        let mut choose = |seat| rng.pick(&game.legal_moves(seat)).map_or(give_up, |it| it).to_owned();
        let step: Vec<(Seat, String)> = movers.iter().map(|seat| (seat, choose(seat))).collect();
        play(&mut game, &step)?;
        steps.push(step);
    }
    let mut printer = Printer::new(name, &game, out);
    let mut game = first.clone();
    printer.begin_step(&game);
    for step in steps {
        for event in play(&mut game, &step)? {
            printer.record(&event, &game)?;
        }
    }
    Ok(())
}

fn play(game: &mut GameInProgress, step: &[(Seat, String)]) -> Result<Vec<Event>> {
    let turns = judge(game, step.iter().map(|(seat, reply)| (*seat, Response::from(reply.clone()))))?;
    Ok(turns.into_iter().map(|turn| turn.event).collect())
}

/// Writes the lines of one game.
struct Printer<'a> {
    out: &'a mut dyn Write,
    source: String,
    players: Vec<String>,
    /// `None` if the log stops before the game does.
    outcome: Option<Outcome>,
    moves_made: usize,
    /// The position in which the seats are now choosing, and the moves that they have made in it.
    before: Option<GameInProgress>,
    step: Vec<(usize, Seat, Option<String>)>,
    line: Vec<u8>,
}

impl<'a> Printer<'a> {
    fn new(source: String, last: &GameInProgress, out: &'a mut dyn Write) -> Printer<'a> {
        let outcome = if let Status::Over(outcome) = last.status() { Some(outcome) } else { None };
        let (players, step, line) = Default::default();
        Printer { out, source, players, outcome, moves_made: 0, before: None, step, line }
    }

    fn begin_step(&mut self, position: &GameInProgress) {
        self.before = Some(position.clone());
    }

    fn field(&mut self, name: &str, value: &(impl ToJson + ?Sized)) {
        self.line.push(if self.line.is_empty() { b'{' } else { b',' });
        name.write_json(&mut self.line);
        self.line.push(b':');
        value.write_json(&mut self.line);
    }

    fn print(
        &mut self,
        number: usize,
        seat: Seat,
        reply: &str,
        [before, after]: [&GameInProgress; 2],
    ) -> io::Result<()> {
        let (view, legal) = (before.view(seat), before.legal_moves(seat));
        let is_whole_list = before.stated_position().is_none_or(|stated| stated.lists_all_moves());
        let rank = self.outcome.as_ref().and_then(Outcome::ranks).map(|ranks| ranks[seat]);
        let score = self.outcome.as_ref().map(|outcome| outcome.scores[seat]);
        self.line.clear();
        self.field("game", &before.info().name);
        self.field("seat", &seat);
        self.field("view", &*view);
        self.field("legal", &is_whole_list.then_some(&legal));
        self.field("reply", &as_listed(before, reply, &legal));
        self.field("next_view", &*after.view(seat));
        self.field("ends_game", &after.status().first_mover().is_none());
        self.field("rank", &rank);
        self.field("final_score", &score);
        self.field("player", &self.players.get(seat.index()).cloned());
        self.field("source", &self.source.clone());
        self.field("move", &number);
        self.line.extend(b"}\n");
        self.out.write_all(&self.line)
    }
}

impl Sink for Printer<'_> {
    fn record(&mut self, event: &Event, after: &GameInProgress) -> io::Result<()> {
        if let Event::Start(start) = event {
            self.players = start.players.iter().map(|player| player.name.clone()).collect();
            self.begin_step(after);
        }
        let Some((seat, _)) = event.turn() else { return Ok(()) };
        let reply = if let Event::Move(played) = event { Some(played.reply.clone()) } else { None };
        self.step.push((self.moves_made, seat, reply));
        self.moves_made += 1;
        let Some(before) = self.before.take_if(|before| self.step.len() >= before.status().movers().count())
        else {
            return Ok(());
        };
        for (number, seat, reply) in std::mem::take(&mut self.step) {
            reply.map_or(Ok(()), |reply| self.print(number, seat, &reply, [&before, after]))?;
        }
        self.begin_step(after);
        Ok(())
    }
}

/// Returns a reply as `legal` spells it, if it is there. A player may have written `(3,4)` for `3 4`.
fn as_listed(position: &GameInProgress, reply: &str, legal: &[String]) -> String {
    if legal.iter().any(|listed| listed == reply) {
        return reply.to_owned();
    }
    let plain = position.coach().plain_reply(reply).unwrap_or_else(|| reply.trim().to_owned());
    let is_alike = |listed: &&String| words(&listed.to_lowercase()) == words(&plain.to_lowercase());
    let exact = legal.iter().find(|listed| words(listed) == words(&plain));
    exact.or_else(|| legal.iter().find(is_alike)).unwrap_or(&plain).clone()
}

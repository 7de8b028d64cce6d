//! Reads the stdout of either original referee as events, by playing its replies with gridref's own rules.

use anyhow::{Result, bail};
use serde_json::Value;

use super::game_copy::padding;
use crate::games::cause::Cause;
use crate::games::filler::{Dialect, Filler, MAX_SIDE, Map, Piece, RuleChanges, Settings};
use crate::games::{FaultKind, Game, GameInProgress, Seat, Seed, Status};
use crate::log::{End, Event, Move, PlayerInfo, Reader, Response, Sink, Start, VERSION, judge};

pub fn recognizes(first_line: &str) -> bool {
    ["# --", "launched ", "$$$ exec p", "Plateau ", "Anfield "]
        .iter()
        .any(|start| first_line.starts_with(start))
}

struct OriginalLog<'a> {
    reader: Reader,
    sink: &'a mut dyn Sink,
    paths: [Option<String>; 2],
    dialect: Dialect,
    game: Option<GameInProgress>,
    /// The latest event. It is held back until the next piece is known, because the scene after an event shows that
    /// piece.
    pending: Option<Event>,
    /// Whether the whole log has Windows line endings. If so, a carriage return is not a player's mistake.
    all_crlf: bool,
}

pub fn play_back(reader: Reader, sink: &mut dyn Sink) -> Result<GameInProgress> {
    let dialect = Dialect::FortyTwo;
    let mut log = OriginalLog {
        reader,
        sink,
        paths: [None, None],
        dialect,
        game: None,
        pending: None,
        all_crlf: false,
    };
    while let Some(line) = log.reader.next_line()?.filter(|line| line.complete) {
        if log.game.is_none() {
            log.all_crlf = line.carriage_return;
        }
        let carriage_return = if line.carriage_return && !log.all_crlf { "\r" } else { "" };
        if log.take_line(&line.text, carriage_return)?.is_break() {
            break;
        }
    }
    log.flush()?;
    match log.game {
        Some(game) => Ok(game),
        None => bail!("{} holds no board; a Filler referee prints none with -q", log.reader.name),
    }
}

/// Makes a failed response with no evidence, because the original referees print only that a turn failed.
fn failure(kind: FaultKind, message: &str) -> Response {
    Cause::Recorded { kind, message: message.to_owned(), hint: None, received: String::new(), signal: None }
        .into()
}

type Flow = std::ops::ControlFlow<()>;

impl OriginalLog<'_> {
    fn take_line(&mut self, text: &str, carriage_return: &str) -> Result<Flow> {
        let after = |prefix: &str, separator: &str| text.strip_prefix(prefix)?.split_once(separator);
        if let Some((seat, path)) = after("$$$ exec p", " : [") {
            self.paths[usize::from(seat == "2")] = Some(path.trim_end_matches(']').to_owned());
        } else if self.game.is_none() && text.starts_with(['P', 'A']) {
            return self.first_board(text);
        } else if let Some((rows, _)) = self.header(text, "Piece") {
            let Some(rows) = self.rows(rows)? else { return Ok(Flow::Break(())) };
            self.filler().into_iter().for_each(|filler| filler.set_piece(Piece::from(rows.clone())));
            self.flush()?;
        } else if let Some((symbol, tokens)) = after("<got (", "): [") {
            self.skip_to(symbol)?;
            self.got(tokens.strip_suffix(']').unwrap_or(tokens).replacen(", ", " ", 1))?;
        } else if let Some((_, reply)) = after("-> Answer (", "): ") {
            self.answer(format!("{reply}{carriage_return}"))?;
        } else if let Some((symbol, problem)) = after("Player with ", ": ") {
            self.skip_to(symbol)?;
            self.respond(match problem {
                "timedout" => failure(FaultKind::Timeout, "it did not reply in time"),
                _ => failure(FaultKind::Malformed, "it exited, or its reply was not two numbers"),
            })?;
        } else if text.starts_with("seed: ") || after("== ", " fin: ").is_some() {
            self.end()?;
        }
        Ok(Flow::Continue(()))
    }

    /// The rows and columns of a line such as `Piece 2 3:`.
    fn header(&self, text: &str, word: &str) -> Option<(usize, usize)> {
        let (first, second) = text.strip_prefix(word)?.strip_suffix(':')?.trim().split_once(' ')?;
        let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        Some(self.dialect.ordered(side(first)?, side(second)?))
    }

    /// Reads `count` rows. Returns `None` if the log ends before the last one is complete.
    fn rows(&mut self, count: usize) -> Result<Option<Vec<String>>> {
        let mut rows = Vec::new();
        while rows.len() < count {
            let Some(line) = self.reader.next_line()?.filter(|line| line.complete) else { return Ok(None) };
            if line.text.len() > MAX_SIDE + 8 {
                return Err(self.reader.error(format!("a row has at most {MAX_SIDE} cells")));
            }
            rows.push(line.text);
        }
        Ok(Some(rows))
    }

    fn board(&mut self, header: &str) -> Result<Option<Map>> {
        let Some((rows, columns)) = self.header(header, self.dialect.board_word()) else { return Ok(None) };
        let Some(lines) = self.rows(rows + 1)? else { return Ok(None) };
        let cells = |line: &String| {
            line.split_once(' ').map_or("", |(_, cells)| cells).chars().take(columns).collect()
        };
        let map = Map::try_from(lines[1..].iter().map(cells).collect::<Vec<String>>());
        map.map(Some).map_err(|_| self.reader.error("the board that ends here has rows of different lengths"))
    }

    fn first_board(&mut self, header: &str) -> Result<Flow> {
        self.dialect = if header.starts_with('A') { Dialect::ZeroOne } else { Dialect::FortyTwo };
        let Some(map) = self.board(header)? else { return Ok(Flow::Continue(())) };
        let solo = self.paths[1].is_none();
        let settings = Settings { dialect: self.dialect, solo, patches: RuleChanges::default(), map };
        self.game = Some(GameInProgress::new(Filler::info().into(), Filler::observed(settings)));
        let player = |path: &Option<String>| {
            let player = path.clone().unwrap_or_else(|| "a person".to_owned());
            PlayerInfo {
                name: player.rsplit(['/', ':']).next().unwrap_or_default().to_owned(),
                player,
                ..PlayerInfo::default()
            }
        };
        self.pending = Some(Event::Start(Box::new(Start {
            version: VERSION,
            game: Filler::info().name,
            seed: Seed::from(0_u64),
            players: self.paths[..if solo { 1 } else { 2 }].iter().map(player).collect(),
            time_ms: None,
            startup_ms: 0,
            bank_ms: 0,
            clock: Default::default(),
            sandbox: Vec::new(),
            sandbox_settings: None,
            from_move: None,
            settings: Value::Null,
            rules: None,
            position: None,
        })));
        Ok(Flow::Continue(()))
    }

    /// Plays the reply from a `<got` line of 42's referee.
    ///
    /// That referee lets a piece wrap around an edge, which gridref's rules refuse. If a board follows a refused reply,
    /// the original accepted the move, so the printed board replaces ours.
    fn got(&mut self, reply: String) -> Result<()> {
        let refused_by_us = self
            .game
            .as_ref()
            .is_some_and(|game| self.to_move().is_some_and(|seat| game.check_reply(seat, &reply).is_err()));
        let header = self
            .reader
            .peek()?
            .filter(|next| refused_by_us && next.starts_with("Plateau "))
            .map(str::to_owned);
        let Some(header) = header else { return self.respond(reply.into()) };
        self.reader.next_line()?;
        self.flush()?;
        if let (Some(map), Some(game)) = (self.board(&header)?, &mut self.game)
            && let Some(seat) = game.status().first_mover()
        {
            let (turn, result) = (game.turn(seat), "wrapped around".to_owned());
            self.filler().into_iter().for_each(|filler| filler.overrule(&map));
            self.pending = Some(Event::Move(Move::new(seat, turn, reply, result)));
        }
        Ok(())
    }

    /// Plays the reply from an `-> Answer` line of 01-edu's referee. If more lines than the usual padding follow, the
    /// player sent more than one line.
    fn answer(&mut self, mut reply: String) -> Result<()> {
        let view = self.filler().map(|filler| filler.view(Seat::One));
        let next_turn = self.reader.line_number() + view.as_ref().map_or(0, padding) + 2;
        let resumes =
            self.reader.peek()?.map(|next| next.starts_with("Anfield ") || next.starts_with("seed: "));
        if resumes.is_some_and(|resumes| !resumes || self.reader.line_number() > next_turn) {
            reply += "\n\n";
        }
        self.respond(reply.into())
    }

    fn filler(&mut self) -> Option<&mut Filler> {
        self.game.as_mut()?.state_mut()
    }

    fn to_move(&self) -> Option<Seat> {
        self.game.as_ref()?.status().first_mover()
    }

    /// Fails the turn of the seat to move if `symbol` belongs to the other seat. This is needed because 42's referee
    /// prints nothing for some exits.
    fn skip_to(&mut self, symbol: &str) -> Result<()> {
        match self.to_move() {
            Some(seat) if symbol.as_bytes() == [self.dialect.symbol(seat.other())] => self.fail_unseen(),
            _ => Ok(()),
        }
    }

    /// Records a failed turn that the original referee does not print.
    fn fail_unseen(&mut self) -> Result<()> {
        self.respond(match self.dialect {
            Dialect::FortyTwo => failure(FaultKind::Crash, "it had exited"),
            Dialect::ZeroOne => failure(FaultKind::Timeout, "it did not reply in time"),
        })
    }

    fn respond(&mut self, response: Response) -> Result<()> {
        self.flush()?;
        if let (Some(seat), Some(game)) = (self.to_move(), &mut self.game) {
            self.pending = judge(game, [(seat, response)])?.pop().map(|turn| turn.event);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        while self.to_move().is_some() {
            self.fail_unseen()?;
        }
        if let (Some(game), Some(_)) = (&self.game, &self.pending)
            && let Status::Over(outcome) = game.status()
        {
            let end = Event::End(End { outcome, digest: game.digest(), usage: Vec::new() });
            self.flush()?;
            self.pending = Some(end);
        }
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        if let (Some(event), Some(game)) = (self.pending.take(), &self.game) {
            self.sink.record(&event, game)?;
        }
        Ok(())
    }
}

//! The bytes that are sent to a seat. The referee and `referee extract` both use this module to produce them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{GameInProgress, Outcome, Ranking, Seat, Seed, ToJson};
use crate::outside::Position;
use crate::text::joined;
use crate::wire::{Exchange, Wire};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Text,
    Json,
}

/// Everything that is needed to write the messages for one seat.
#[derive(Clone, Debug)]
pub struct SeatProtocol {
    pub seat: Seat,
    pub protocol: Protocol,
    /// Whether each JSON turn lists the legal moves.
    pub legal_moves: bool,
    /// The player's command, exactly as typed.
    pub path: String,
    pub match_seed: Seed,
    pub time_ms: Option<u64>,
    /// The time left in the player's bank, if the game has banks.
    pub bank_ms: Option<u64>,
    pub wire: WireState,
}

/// How far a seat has got through the text that rules with a wire write for it.
#[derive(Clone, Debug, Default)]
pub struct WireState {
    /// The steps of the handshake that the seat has yet to go through.
    handshake: Vec<Exchange>,
    /// Text that expects no reply. It waits for the seat's next prompt, because a player may be paused until then.
    unsent: String,
    /// Whether the seat's program takes over after turns that it was not told of.
    has_missed_turns: bool,
    last_seen: Option<Arc<Position>>,
}

impl SeatProtocol {
    /// The game's wire, if it has one and this seat speaks it. A JSON player gets gridref's own messages in any game.
    pub fn wire_of<'a>(&self, game: &'a GameInProgress) -> Option<&'a Wire> {
        game.info().wire.as_ref().filter(|_| self.protocol == Protocol::Text)
    }

    /// Collects the text that a position has for this seat while it is not to move. Call this for every position, in
    /// order. A second call for the same position does nothing.
    pub fn observe(&mut self, game: &GameInProgress) {
        let Some(position) = self.wire_of(game).and_then(|_| game.stated_position()) else { return };
        match &self.wire.last_seen {
            Some(seen) if Arc::ptr_eq(seen, &position) => return,
            Some(_) => self.wire.last_seen = Some(Arc::clone(&position)),
            None => self.begin_at(&position),
        }
        let state = &mut self.wire;
        if !state.has_missed_turns && !position.movers().contains(self.seat) {
            state.unsent += position.text_for(self.seat, false);
        }
    }

    /// Takes the handshake from the game's `first` position.
    pub fn begin_at(&mut self, first: &Arc<Position>) {
        self.wire.handshake.clone_from(&first.handshake);
        self.wire.last_seen = Some(Arc::clone(first));
    }

    /// Notes that turns were played of which this seat is not told.
    pub fn miss_turns(&mut self) {
        self.wire.has_missed_turns = true;
        self.wire.unsent.clear();
    }

    /// Takes the handshake, which comes before the seat's first prompt. Later calls return nothing.
    pub fn take_handshake(&mut self) -> Vec<Exchange> {
        std::mem::take(&mut self.wire.handshake)
    }

    pub fn write_greeting(&self, game: &GameInProgress, out: &mut Vec<u8>) {
        if self.wire_of(game).is_some() {
            return;
        }
        let name = &*game.info().name;
        let seat = self.seat;
        let view = game.view(seat);
        let seed = self.match_seed.derive(format_args!("seat {seat}"));
        if self.protocol == Protocol::Json {
            let greeting = json!({
                "type": "start", "protocol": VERSION, "game": name, "seat": seat, "seed": seed,
                "time_ms": self.time_ms, "settings": view.settings(),
            });
            return write_line(out, &greeting.to_string());
        }
        if let Some(greeting) = view.native_greeting(&self.path) {
            return write_line(out, &greeting);
        }
        write_line(out, &format!("gridref {VERSION}\ngame {name}\nseat {seat}\nseed {seed}"));
        write_line(out, &format!("time {}", self.time_ms.unwrap_or(0)));
        for (keyword, value) in view.settings().as_object().into_iter().flatten() {
            write_line(out, &format!("{keyword} {}", as_words(value)));
        }
    }

    pub fn write_turn(&mut self, game: &GameInProgress, out: &mut Vec<u8>) {
        if let Some(position) = self.wire_of(game).and_then(|_| game.stated_position()) {
            out.extend(std::mem::take(&mut self.wire.unsent).bytes());
            return out.extend(
                position.text_for(self.seat, std::mem::take(&mut self.wire.has_missed_turns)).bytes(),
            );
        }
        let view = game.view(self.seat);
        if self.protocol == Protocol::Text {
            if let Some(bank_ms) = self.bank_ms.filter(|_| view.native_greeting(&self.path).is_none()) {
                write_line(out, &format!("bank {bank_ms}"));
            }
            return view.write_prompt(out);
        }
        out.extend(format!(r#"{{"type":"turn","turn":{},"view":"#, game.turn(self.seat)).bytes());
        view.write_json(out);
        if let Some(bank_ms) = self.bank_ms {
            out.extend(format!(r#","bank_ms":{bank_ms}"#).bytes());
        }
        if self.legal_moves {
            out.extend(br#","legal":"#);
            view.legal_moves().write_json(out);
        }
        out.extend(b"}\n");
    }

    pub fn write_farewell(&self, game: &GameInProgress, outcome: &Outcome, out: &mut Vec<u8>) {
        if let Some(wire) = self.wire_of(game) {
            return out.extend(self.wire.unsent.bytes().chain(wire.farewell.bytes()));
        }
        let ranks = outcome.ranks();
        let rank = ranks.as_ref().map(|ranks| ranks[self.seat]);
        let word = match (&outcome.ranking, rank) {
            (Ranking::Solo | Ranking::Abandoned, _) => "over",
            _ if outcome.winner == Some(self.seat) => "win",
            (_, Some(1)) => "draw",
            _ => "loss",
        };
        let score = outcome.scores.seen_from(self.seat);
        let reason = &outcome.reason;
        if self.protocol == Protocol::Json {
            let mut end = json!({"type": "end", "outcome": word, "score": score, "reason": reason});
            if game.seats() > 2 {
                end["rank"] = json!(rank);
            }
            write_line(out, &end.to_string());
        } else if game.view(self.seat).native_greeting(&self.path).is_none() {
            write_line(out, &format!("end {word} {} {}", joined(score, " "), reason.replace('\n', " ")));
        }
    }
}

pub fn write_line(out: &mut Vec<u8>, line: &str) {
    out.extend_from_slice(line.as_bytes());
    out.push(b'\n');
}

/// Writes a board in the text protocol: its name and size, then its rows.
pub fn write_board(out: &mut Vec<u8>, name: &str, rows: &[String]) {
    let columns = rows.first().map_or(0, |row| row.chars().count());
    write_line(out, &format!("{name} {} {columns}", rows.len()));
    rows.iter().for_each(|row| write_line(out, row));
}

pub fn as_words(value: &Value) -> String {
    match value {
        Value::String(word) => word.replace('\n', " "),
        Value::Array(values) => joined(values.iter().map(as_words), " "),
        other => other.to_string(),
    }
}

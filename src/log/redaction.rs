//! Prepares a log for other people to see. It can rename the players, and remove output that is meant only for a
//! player's author.

use super::{Event, FailedTurn, Move, PlayerInfo, Reader, Sink, play_back};
use crate::games::{FaultKind, GameInProgress, Ledger, Seat, SeatList, SeatSet};
use crate::text::without_our_paths;

#[derive(Clone, Debug, Default)]
pub struct Redaction {
    /// The name to show for each seat. If the list is empty, the names in the log are kept.
    pub names: SeatList<String>,
    /// The seats whose stderr, stray output and paths are left out.
    pub hides: SeatSet,
    /// Whether this machine's paths are taken out of the other seats' output too.
    pub shortens_paths: bool,
}

impl Redaction {
    /// Works like [`play_back`], but `sink` gets the redacted events. These still form a log that passes `verify`.
    pub fn play_back(&self, reader: Reader, sink: &mut dyn Sink) -> anyhow::Result<()> {
        let mut shown = Ledger::NEW;
        let mut redact = |event: &Event, game: &GameInProgress| {
            let Some(mut event) = self.apply(event, game) else { return Ok(()) };
            if self.shortens_paths {
                shorten_paths(&mut event);
            }
            match &mut event {
                Event::Move(played) => shown.add_move(played.seat, &played.reply),
                Event::End(end) => end.digest = shown.digest(),
                _ => {}
            }
            sink.record(&event, game)
        };
        play_back(reader, &mut redact).map(drop)
    }

    /// Returns the redacted event, or `None` if the whole event must be hidden.
    fn apply(&self, event: &Event, game: &GameInProgress) -> Option<Event> {
        Some(match event {
            Event::Start(start) => {
                let mut start = start.clone();
                for (seat, player) in Seat::ALL.into_iter().zip(&mut start.players) {
                    self.rename(seat, player);
                }
                let hides_folder = self.hides.count() > 0 && !start.is_of_shipped_game();
                if let Some(rules) = start.rules.as_mut().filter(|_| hides_folder) {
                    // The path of the game's folder would reveal details of the teacher's machine.
                    rules.folder = format!("./{}", start.game).into();
                }
                Event::Start(start)
            }
            Event::Move(played) if self.hides.contains(played.seat) => {
                // 42's referee accepts any words as a move, so even a legal reply can contain debugging output.
                let reply = game.coach().plain_reply(&played.reply).unwrap_or_else(|| played.reply.clone());
                Event::Move(Move { reply, stderr: String::new(), drawings: Vec::new(), ..played.clone() })
            }
            Event::Fault(failed) if self.hides.contains(failed.seat) => {
                Event::Fault(without_output(failed, game))
            }
            Event::Retire(failed) if self.hides.contains(failed.seat) => {
                Event::Retire(without_output(failed, game))
            }
            Event::Stderr { seat, .. } if self.hides.contains(*seat) => return None,
            Event::Note(note) if self.hides.contains(note.seat) => return None,
            event => event.clone(),
        })
    }

    fn rename(&self, seat: Seat, player: &mut PlayerInfo) {
        if let Some(name) = self.names.get(seat) {
            player.name.clone_from(name);
        }
        if self.hides.contains(seat) {
            player.player.clone_from(&player.name);
            player.command = None;
            player.folder = None;
        }
    }
}

fn shorten_paths(event: &mut Event) {
    let shorten = |text: &mut String| *text = without_our_paths(text);
    match event {
        Event::Start(start) => start.players.iter_mut().for_each(|player| player.folder = None),
        Event::Move(Move { stderr: text, .. }) | Event::Stderr { text, .. } => shorten(text),
        Event::Fault(failed) | Event::Retire(failed) => {
            [&mut failed.stderr, &mut failed.message].into_iter().chain(&mut failed.hint).for_each(shorten);
        }
        _ => {}
    }
}

/// Removes the player's own output from a failed turn.
///
/// The message may quote that output, so it is replaced with a general one. An illegal move is part of the game, so its
/// reply and message stay. But if that reply holds other text besides the move, only the move stays.
fn without_output(failed: &FailedTurn, game: &GameInProgress) -> FailedTurn {
    let mut failed = FailedTurn {
        hint: None,
        received: String::new(),
        stderr: String::new(),
        drawings: Vec::new(),
        ..failed.clone()
    };
    let illegal = failed.reply.take().filter(|_| failed.kind == FaultKind::Illegal);
    if let Some(reply) = illegal {
        failed.reply = game.coach().plain_reply(&reply);
        if failed.reply.is_none() {
            return FailedTurn { reply: Some(reply), ..failed };
        }
    }
    let message = match failed.kind {
        FaultKind::Illegal => "its reply was not a legal move",
        FaultKind::Timeout => "it did not reply in time",
        FaultKind::Crash => "it ended before replying",
        FaultKind::Malformed => "its reply was not a move",
        FaultKind::Limit => "it went over a limit",
    };
    failed.message = message.to_owned();
    failed
}

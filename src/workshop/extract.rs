//! Rebuilds from a log the exact bytes that a seat was sent.

use std::io::Write;

use anyhow::{Result, anyhow, bail, ensure};

use crate::games::Seat;
use crate::games::wire::cannot_resume;
use crate::log::{Event, Reader, Replay};
use crate::text::counted;

#[derive(Clone, Copy)]
pub enum Extent {
    WholeGame,
    UpToTurn(u32),
    /// The greeting and one turn.
    OnlyTurn(u32),
}

pub fn extract(reader: Reader, seat: Seat, extent: Extent, out: &mut dyn Write) -> Result<()> {
    let mut replay = Replay::new(reader)?;
    seat.check_among(replay.game.seats()).map_err(|problem| anyhow!("--seat: {problem}"))?;
    let mut protocol = replay.start.protocol(seat);
    let clock = replay.start.clock();
    let mut bytes = Vec::new();
    let mut dropped_out = false;
    let (first, last) = match extent {
        Extent::WholeGame => (1, None),
        Extent::UpToTurn(turn) => (1, Some(turn)),
        Extent::OnlyTurn(turn) => (turn, Some(turn)),
    };
    if let Some(wire) = protocol.wire_of(&replay.game) {
        ensure!(wire.resumes || first == 1, "{}", cannot_resume(&replay.game.info().name));
    }
    protocol.observe(&replay.game);
    protocol.write_greeting(&replay.game, &mut bytes);
    if replay.start.from_move.unwrap_or(0) as usize >= replay.game.status().movers().count() {
        protocol.miss_turns();
    }
    let mut copied_turns = 0;
    for _ in 0..replay.start.from_move.unwrap_or(0) {
        let Some(event) = replay.advance()? else { break };
        copied_turns += u32::from(event.turn().is_some_and(|(mover, _)| mover == seat));
    }
    ensure!(
        last.is_none_or(|last| last > copied_turns),
        "player {seat} took over at its turn {}",
        copied_turns + 1
    );
    while last.is_none_or(|last| replay.game.turn(seat) <= last) {
        let event = replay.advance_with(|event, game| {
            protocol.observe(game);
            match (event, event.turn()) {
                (Event::End(end), _) if !dropped_out => {
                    protocol.write_farewell(game, &end.outcome, &mut bytes)
                }
                (_, Some((mover, turn))) if mover == seat => {
                    dropped_out = matches!(event, Event::Fault(_) | Event::Retire(_));
                    if turn >= first {
                        bytes.extend(
                            protocol.take_handshake().iter().flat_map(|exchange| exchange.send.bytes()),
                        );
                        protocol.write_turn(game, &mut bytes);
                    } else {
                        protocol.miss_turns();
                    }
                    if let Event::Move(played) = event {
                        protocol.bank_ms = game.clock(clock).bank_after(
                            protocol.bank_ms,
                            turn - copied_turns,
                            played.time_ms,
                        );
                    }
                }
                _ => {}
            }
        })?;
        if let (None, Some(last)) = (&event, last) {
            bail!(
                "player {seat} had {}, so it has no turn {last}",
                counted(replay.game.turn(seat) - 1, "turn")
            );
        }
        out.write_all(&std::mem::take(&mut bytes))?;
        if event.is_none() {
            break;
        }
    }
    Ok(out.flush()?)
}

//! Why a game ended as it did, and how to make it happen again.

use std::fmt::Write;

use anyhow::{Context, Result};

use crate::games::notation::quoted;
use crate::games::scene::Scene;
use crate::games::{Seat, Showing};
use crate::log::{self, Event, Reader, Setback, Sink, Start};
use crate::text::{indented, printable, shell_command};
use crate::visualizer::{CUT_OFF, Timeline};

/// `log` is the log's name in the commands that are suggested.
pub fn explain(reader: Reader, log: &str, draw: fn(&Scene) -> String) -> Result<String> {
    let (mut timeline, mut faults) = (Timeline::default(), Vec::new());
    log::play_back(reader, &mut |event: &Event, position: &dyn Showing| {
        timeline.record(event, position)?;
        if let (Event::Fault(setback), Some((_, track))) = (event, timeline.tracks.first()) {
            faults.push((setback.clone(), draw(track.latest())));
        }
        Ok(())
    })?;
    let (start, (_, track)) =
        timeline.start.as_ref().zip(timeline.tracks.first()).context("the log holds no game")?;
    let mut text = format!("{}\n", timeline.ending.as_ref().map_or(CUT_OFF, |ending| &ending.headline));
    for (setback, board) in &faults {
        let title = format!(
            "The fault of {} on its turn {}: {}",
            start.title(setback.seat),
            setback.turn,
            setback.failure.kind
        );
        write!(text, "\n{title}\n\n{board}\n{}", facts(start, setback))?;
    }
    if faults.is_empty() {
        write!(text, "\n{}\nNeither player was at fault.\n", draw(track.latest()))?;
    }
    let alerts = timeline.frames.iter().filter(|frame| !frame.fault).map(|frame| &frame.alert);
    alerts
        .chain(timeline.ending.iter().flat_map(|ending| &ending.notes))
        .for_each(|line| text += &indented(line, ""));
    // An original referee's output does not say enough to run the game again.
    if start.has_seed() {
        let loser = timeline.ending.as_ref().and_then(|ending| ending.winner).map_or(Seat::One, Seat::other);
        let is_built_in =
            |seat| start.player(seat).is_some_and(|player| player.player.starts_with("builtin:"));
        let loser = if is_built_in(loser) && !is_built_in(loser.other()) { loser.other() } else { loser };
        let culprit = faults.iter().map(|(setback, _)| (setback.seat, Some(setback.turn)));
        for (seat, turn) in culprit.chain(faults.is_empty().then_some((loser, None))) {
            text += &reproduction(start, log, seat, turn);
        }
    }
    Ok(text)
}

fn facts(start: &Start, Setback { failure, reply, legal, time_ms, stderr, marks, .. }: &Setback) -> String {
    let sent = match (reply, &*failure.received) {
        (Some(reply), _) => quoted(reply),
        (None, "") => "nothing".to_owned(),
        (None, received) => format!("{} (not a whole line)", quoted(received)),
    };
    let limit =
        start.time_ms.map(|limit| format!(", with {limit} ms allowed for a move")).unwrap_or_default();
    let facts = [
        ("Cause", Some(failure.message.clone())),
        ("Likely fix", failure.hint.clone()),
        (
            "Marked",
            (!marks.is_empty())
                .then(|| "the move's cells on the board are in [brackets], or shown as !".to_owned()),
        ),
        ("It sent", Some(sent)),
        ("Legal was", Some(legal.clone().unwrap_or("nothing: it had no move".to_owned()))),
        ("It took", start.has_seed().then(|| format!("{time_ms:.1} ms{limit}"))),
        ("Its stderr", Some(if stderr.is_empty() { "nothing on this turn" } else { "" }.to_owned())),
    ];
    let line = |(label, fact): (&str, Option<String>)| {
        Some(format!("{label:<11} {}", printable(&fact?)).trim_end().to_owned() + "\n")
    };
    facts.into_iter().filter_map(line).collect::<String>() + &indented(stderr, "  | ")
}

fn reproduction(start: &Start, log: &str, seat: Seat, turn: Option<u32>) -> String {
    let Some(player) = start.player(seat) else { return String::new() };
    let mut text = String::new();
    if let Some(command) = player.command.as_ref().filter(|command| !command.starts_with("builtin:")) {
        let turn = turn.map(|turn| format!(" --turn {turn}")).unwrap_or_default();
        let extract = shell_command(["referee", "extract", log, "--seat", &seat.to_string()]);
        // A file's name is one word, spaces and all, and a shell needs the `./` that we do not.
        let command = match std::path::Path::new(player.folder.as_deref().unwrap_or("."))
            .join(command)
            .is_file()
        {
            true => {
                shell_command([if command.contains('/') { command.clone() } else { format!("./{command}") }])
            }
            false => command.clone(),
        };
        let run = player
            .folder
            .as_ref()
            .map_or(command.clone(), |folder| format!("(cd {} && {command})", shell_command([folder])));
        text += &format!("\nTo give player {seat} the same input, also under gdb or valgrind:\n");
        text += &indented(&format!("{extract}{turn} > input.txt\n{run} < input.txt"), "  ");
    }
    let mut again = ["referee", "play", &start.game].map(str::to_owned).to_vec();
    for (other, opponent) in Seat::BOTH.into_iter().zip(&start.players) {
        again.extend([
            format!("--p{other}"),
            if other == seat { opponent.player.clone() } else { format!("replay:{log}") },
        ]);
    }
    if start.players.len() < 2 {
        again.extend(["--p2".to_owned(), format!("replay:{log}")]);
    }
    again.extend(
        (player.legal_moves && !player.player.starts_with("builtin:")).then(|| "--legal-moves".to_owned()),
    );
    text + &format!(
        "\nTo have player {seat} meet the same game again:\n{}",
        indented(&shell_command(again), "  ")
    )
}

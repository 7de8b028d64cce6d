//! The protocol of one game, cut from `protocol.md`. That file is the only source of this text.

use maud::html;

use super::Frame;
use crate::games::outside::Description;
use crate::pages::markdown::markdown;

const PROTOCOL: &str = include_str!("../../../protocol.md");
const TRANSCRIPT: &str = "```transcript\n";

/// Draws the protocol's page. `own` describes the game's folder, if it has one.
pub fn protocol_page(frame: &Frame, own: Option<&Description>) -> String {
    let game = &frame.state.game;
    let content = html! { div.prose {
        h1 { "The protocol" }
        p { "Your bot is a program that reads from stdin and writes to stdout. The " strong { "referee" } " is the program that runs the games." }
        p {
            "A starter already follows all of this. The limits here are the usual ones, and "
            a href={ (frame.base) "/game#terms" } { "this ladder's own terms" } " come first."
        }
        @if let Some(own) = own { h2 { "This game" } @for paragraph in own.help.split("\n\n") { p.lines { (paragraph) } } }
        (markdown(&sections_for(game, own)))
    } };
    frame.page("The protocol", content)
}

/// Returns the sections that concern `game`, without the transcripts of other games.
fn sections_for(game: &str, own: Option<&Description>) -> String {
    let wanted: &[&str] = match own {
        None => &["Every game", game, "The JSON protocol", "bot.toml"],
        Some(own) if own.wire.is_none() => &["Every game", "Game folders", "The JSON protocol", "bot.toml"],
        Some(_) => &["Games with a protocol of their own", "bot.toml"],
    };
    let sections = PROTOCOL.split("\n## ").skip(1).filter(|section| {
        wanted.iter().any(|heading| heading.eq_ignore_ascii_case(section.lines().next().unwrap_or_default()))
    });
    let text: String = sections.flat_map(|section| ["\n## ", section]).collect();
    let mut parts = text.split(TRANSCRIPT);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.starts_with(&format!("$ referee play {game} ")) {
            true => kept.extend([TRANSCRIPT, part]),
            false => kept += part.split_once("```\n").map_or("", |(_, rest)| rest),
        }
    }
    kept
}

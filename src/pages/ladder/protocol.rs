//! The protocol of one game, cut from `protocol.md`. That file is the only source of this text.

use maud::html;

use super::Frame;
use crate::pages::markdown::markdown;

const PROTOCOL: &str = include_str!("../../../protocol.md");
const FOR_EVERY_GAME: [&str; 3] = ["Every game", "The JSON protocol", "bot.toml"];
const FOR_GAME_FOLDERS: &str = "Game folders";
const TRANSCRIPT: &str = "```transcript\n";

/// Draws the protocol's page. `own_help` is what the game's folder says of its rules and notation, if it has a folder.
pub fn protocol_page(frame: &Frame, own_help: Option<&str>) -> String {
    let game = &frame.state.game;
    let content = html! { div.prose {
        h1 { "The protocol" }
        p { "Your bot is a program that reads from stdin and writes to stdout. The " strong { "referee" } " is the program that runs the games." }
        p {
            "A starter already follows all of this. The limits here are the usual ones, and "
            a href={ (frame.base) "/game#terms" } { "this ladder's own terms" } " come first."
        }
        @if let Some(help) = own_help { h2 { "This game" } @for paragraph in help.split("\n\n") { p.lines { (paragraph) } } }
        (markdown(&sections_for(game, own_help.is_some())))
    } };
    frame.page("The protocol", content)
}

/// Returns the sections that concern `game`, without the transcripts of other games.
fn sections_for(game: &str, is_folder: bool) -> String {
    let own = if is_folder { FOR_GAME_FOLDERS } else { game };
    let sections = PROTOCOL.split("\n## ").skip(1).filter(|section| {
        let heading = section.lines().next().unwrap_or_default();
        FOR_EVERY_GAME.contains(&heading) || heading.eq_ignore_ascii_case(own)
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

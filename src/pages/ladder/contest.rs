//! The page that takes a student from knowing nothing to a first upload, and the teacher's own page.

use maud::{Markup, html};

use super::{Frame, PresentTerms};
use crate::games::Guide;
use crate::pages::markdown::markdown;
use crate::text::capitalized;

pub struct GameIntroduction<'a> {
    pub about: &'a str,
    pub guide: Guide,
    pub terms: PresentTerms,
    pub at_home: NeededAtHome,
}

/// What a student needs, besides gridref, to check a bot on the ladder's terms.
pub enum NeededAtHome {
    NoFiles,
    GameFiles,
    PrivateRules,
}

pub fn game_page(frame: &Frame, game: &GameIntroduction) -> String {
    let base = frame.base;
    let content = html! { div.prose {
        h1 { (capitalized(&frame.state.game)) }
        p { (capitalized(game.about.trim_end_matches('.'))) "." }
        p { "You write a " strong { "bot" } ": a program that plays this game. The ladder plays it again and again, and rates it." }
        h2 { "How to take part" }
        ol {
            li {
                @if game.terms.starters.is_empty() { "Write a program in any of the " a href="#terms" { "installed languages" } "." }
                @else {
                    "Download a " strong { "starter" } ", which is a simple bot that already works:"
                    span.pages { @for language in &game.terms.starters { a href={ (base) "/starters/" (language) ".zip" } { (language) } } }
                    "It unpacks to a folder called " code { "mybot" } ". Change the code in it to play better."
                }
            }
            li { "Read " a href={ (base) "/protocol" } { "the protocol" } ". It says what your bot reads from stdin, and what it must print." }
            li {
                "Pack your bot's folder as a .zip, and upload it on "
                @if frame.home.is_some() { a href={ (base) "/" } { "your page" } } @else { "the page that your personal link opens" }
                ". You can upload a starter as it is, to try this out."
            }
            li { "The ladder builds your bot and tests it. If it passes, it gets a rating. If not, your page says why." }
        }
        h2 { "The game" }
        @for paragraph in &game.guide.rules { p { (paragraph) } }
        @if game.guide.goal != game.about { p { (game.guide.goal) } }
        @if !game.guide.cards.is_empty() { ul { @for (name, effect) in &game.guide.cards { li { strong { (name) } ": " (effect) } } } }
        p { "To see a game, open an entry in " a href={ (base) "/standings" } { "the standings" } ", and watch one of its replays." }
        h2 #terms { "The terms of play" }
        dl.terms { (game.terms.items()) }
        h2 { "Check your bot at home" }
        (at_home(frame, game))
    } };
    frame.page("The game", content)
}

fn at_home(frame: &Frame, game: &GameIntroduction) -> Markup {
    let command = &game.terms.check_command;
    html! {
        p {
            code { "referee" } " is a command of gridref, the program that runs this ladder (version " (env!("CARGO_PKG_VERSION")) "). "
            "On your own computer, it plays and tests bots just as the ladder does. You can take part without it, but it is much quicker than an upload. "
            "It runs on Linux, on macOS, and in WSL on Windows. Your teacher can give you a copy."
        }
        @match game.at_home {
            NeededAtHome::NoFiles => {},
            NeededAtHome::GameFiles => p {
                "First download "
                @if frame.home.is_some() { a href={ (frame.base) "/game-files.zip" } { "game-files.zip" } } @else { "game-files.zip through your personal link" }
                ", and unpack it beside your bot's folder."
            },
            NeededAtHome::PrivateRules => p { "This command needs the game's rules in a folder " code { "game-files" } ". The site does not give them out, so ask your teacher." },
        }
        p { "Run this in the folder that holds " code { "mybot" } ". It tests your bot on the ladder's terms:" }
        pre #check { (command) }
        @if game.terms.terms.limits.is_some() {
            p { "The sandbox needs Linux. On macOS, leave out " code { "--sandbox" } " and any option that begins with " code { "--max" } "." }
        }
        p { "To watch a game, write " code { "play" } " in place of " code { "check" } ", and add " code { "--web --log game.jsonl" } "." }
    }
}

pub fn notes_page(frame: &Frame, text: &str) -> String {
    frame.page("From the teacher", html! { div.prose { (markdown(text)) } })
}

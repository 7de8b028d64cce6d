//! Lists of a tournament's games.

use maud::{Markup, PreEscaped, html};

use super::Entrant;
use crate::games::{BySeat, FaultKind, Seat};
use crate::visualizer::web::page::document;

#[derive(Clone)]
pub struct GameRow {
    pub id: String,
    pub players: BySeat<usize>,
    pub faults: BySeat<Option<FaultKind>>,
    pub scores: BySeat<u32>,
    pub winner: Option<Seat>,
    /// Whether the game earned neither player anything. That is so if its winner, or both players in a draw, never made
    /// a legal move.
    pub is_void: bool,
    pub map: Option<String>,
    pub can_be_watched: bool,
}

impl GameRow {
    pub(super) fn link(&self, root: &str) -> Markup {
        html! {
            @if self.can_be_watched { a href={ (root) "replay.html?game=" (self.id) } { (self.id) } }
            @else { span.quiet { (self.id) } }
        }
    }

    pub(super) fn fault(&self, seat: Seat) -> Markup {
        html! { @if let Some(kind) = self.faults[seat] { " " em { (kind) } } }
    }
}

pub fn games_page(
    title: &str,
    entrants: &[Entrant],
    games: Vec<GameRow>,
    number: usize,
    count: usize,
) -> String {
    let body = html! { main.report {
        p { a href="index.html" { "Standings" } }
        h1 { "Games, page " (number) " of " (count) }
        (filter("Filter by player, map or fault"))
        (games_table(entrants, games))
        nav.pages {
            a href=(page_address(number - 1)) { "Previous" }
            @if number < count { a href=(page_address(number + 1)) { "Next" } }
        }
    } };
    document(title, body)
}

pub(super) fn page_address(number: usize) -> String {
    if number == 1 { "index.html#games".to_owned() } else { format!("games-{number}.html") }
}

/// Draws a search box. It hides the rows of the page's `filtered` tables that do not contain the typed text.
pub(super) fn filter(label: &str) -> Markup {
    html! {
        input #filter aria-label=(label) placeholder=(label) autocomplete="off";
        script type="module" { (PreEscaped(include_str!("filter.js"))) }
    }
}

pub(super) fn games_table(entrants: &[Entrant], mut games: Vec<GameRow>) -> Markup {
    games.sort_by(|one, other| one.id.cmp(&other.id));
    let has_maps = games.iter().any(|game| game.map.is_some());
    let player = |game: &GameRow, seat| {
        html! { td.text.won[game.winner == Some(seat)] { (entrants[game.players[seat]].link("")) (game.fault(seat)) } }
    };
    html! { div.scroll tabindex="0" { table.games.filtered {
        thead { tr { th.text { "Game" } th.text { "Player 1" } th { "Score" } th.text { "Player 2" } @if has_maps { th.text.wide { "Map" } } } }
        tbody { @for game in &games { tr {
            td.text.unbroken { (game.link("")) }
            (player(game, Seat::One))
            td { (game.scores[Seat::One]) "-" (game.scores[Seat::Two]) }
            (player(game, Seat::Two))
            @if has_maps { td.text.wide { (game.map.as_deref().unwrap_or_default()) } }
        } } }
    } } }
}

//! Lists of a tournament's games.

use maud::{Markup, PreEscaped, html};

use super::Entrant;
use crate::games::{FaultKind, Ranking, Score, Seat, SeatList};
use crate::text::ordinal;
use crate::visualizer::web::page::document;

#[derive(Clone)]
pub struct GameRow {
    pub id: String,
    pub players: SeatList<usize>,
    pub faults: SeatList<Option<FaultKind>>,
    pub scores: SeatList<Score>,
    pub ranks: SeatList<u8>,
    /// Whether the game earned nobody its first place. That is so if every player in that place never made a legal move.
    pub is_void: bool,
    pub map: Option<String>,
    pub can_be_watched: bool,
}

/// Describes how a game went for one seat, such as `win` or `2nd of 4`. A solo game has no such result.
pub(super) fn result_of(ranks: &SeatList<u8>, seat: Seat) -> String {
    let is_shared = ranks.iter().any(|(other, &rank)| other != seat && rank == ranks[seat]);
    match (ranks.count(), ranks[seat], is_shared) {
        (1, ..) => String::new(),
        (_, 1, false) => "win".to_owned(),
        (2, _, true) => "draw".to_owned(),
        (2, ..) => "loss".to_owned(),
        (seats, rank, true) => format!("joint {} of {seats}", ordinal(rank)),
        (seats, rank, false) => format!("{} of {seats}", ordinal(rank)),
    }
}

/// Shows a game's scores to the player in `seat`: both scores of a two-seat game, and otherwise only its own.
pub(super) fn score_of(scores: &SeatList<Score>, seat: Seat) -> String {
    if scores.count() == 2 {
        SeatList(scores.seen_from(seat)).in_words()
    } else {
        scores[seat].rounded().to_string()
    }
}

impl GameRow {
    pub(super) fn has_won(&self, seat: Seat) -> bool {
        !self.is_void && Ranking::by_places(&self.ranks).winner() == Some(seat)
    }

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
        (filters_one_page(count))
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

/// Says that the search box does not reach the games on the other pages.
pub(super) fn filters_one_page(pages: usize) -> Markup {
    html! { p.quiet { "The games are on " (pages) " pages, and the filter searches only this one. A player's own page lists that player's games." } }
}

pub(super) fn games_table(entrants: &[Entrant], mut games: Vec<GameRow>) -> Markup {
    games.sort_by(|one, other| one.id.cmp(&other.id));
    let has_maps = games.iter().any(|game| game.map.is_some());
    let seats = games.first().map_or(2, |game| game.players.count());
    let player = |game: &GameRow, seat| {
        html! { td.text.won[game.has_won(seat)] {
            (entrants[game.players[seat]].link("")) (game.fault(seat))
            @if seats > 2 { br; small.unbroken { (ordinal(game.ranks[seat])) ", score " (score_of(&game.scores, seat)) } }
        } }
    };
    html! { div.scroll tabindex="0" { table.games.filtered {
        thead { tr {
            th.text { "Game" }
            @for seat in Seat::first(seats) {
                th.text { "Player" @if seats > 1 { " " (seat) } }
                @if seat == Seat::One && seats <= 2 { th { "Score" } }
            }
            @if has_maps { th.text.wide { "Map" } }
        } }
        tbody { @for game in &games { tr {
            td.text.unbroken { (game.link("")) }
            @for seat in game.players.seats() {
                (player(game, seat))
                @if seat == Seat::One && seats <= 2 { td { (score_of(&game.scores, seat)) } }
            }
            @if has_maps { td.text.wide { (game.map.as_deref().unwrap_or_default()) } }
        } } }
    } } }
}

/// The headings of a table of one player's games. `first` heads the column of links.
pub(super) fn own_games_headings(first: &str, seats: usize, has_maps: bool) -> Markup {
    html! { thead { tr {
        th.text { (first) } th.text { @if seats > 1 { "Result" } @else { "Fault" } } th { "Score" }
        @if seats > 1 { th.text { "Opponent" @if seats > 2 { "s" } } th.wide { "Seat" } }
        @if has_maps { th.text.wide { "Map" } }
    } } }
}

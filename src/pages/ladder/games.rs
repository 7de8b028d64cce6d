//! Lists of one entry's games.

use maud::{Markup, html};

use super::chart::rating_chart;
use super::{Frame, GameFilter, GameLine, GamesReport, Name};
use crate::games::Seat;
use crate::pages::games::{own_games_headings, result_of, score_of};

const FILTERS: [(GameFilter, &str, &str); 4] = [
    (GameFilter::All, "all", "All"),
    (GameFilter::Replays, "replays", "With a replay"),
    (GameFilter::Losses, "losses", "Losses"),
    (GameFilter::Unrated, "unrated", "Unrated"),
];

/// Draws one page of an entry's games. It is not kept up to date, so that its rows stay where they are.
pub fn games_page(frame: &Frame, report: &GamesReport) -> String {
    let GamesReport { name, season, show, page, .. } = report;
    let address = |show: GameFilter, page: u32| {
        let word = FILTERS.iter().find(|filter| filter.0 == show).map_or("", |filter| filter.1);
        format!("{}/games?season={season}&show={word}&page={page}", name.address(frame.base))
    };
    let content = html! {
        h1 { @if frame.state.season > 1 { "Season " (season) ": games of " } @else { "Games of " } (name.link(frame.base)) }
        @if report.history.len() > 1 { (rating_chart(&report.history)) }
        nav.pages.filters aria-label="Which games" { @for (filter, _, label) in FILTERS {
            @if filter == *show { strong aria-current="page" { (label) } }
            @else if report.seats > 1 || filter == GameFilter::All || filter == GameFilter::Replays { a href=(address(filter, 1)) { (label) } }
        } }
        @if report.games.is_empty() { p { "There are no such games." } }
        (games_table(frame.base, name, &report.games))
        nav.pages aria-label="Pages" {
            @if *page > 1 { a href=(address(*show, page - 1)) { "Newer" } }
            span.quiet { "Page " (page) }
            @if report.has_more { a href=(address(*show, page + 1)) { "Older" } }
        }
        p.quiet { "Only some games keep a replay: a version's first games and first faults, unrated games, and a sample of the rest." }
    };
    frame.page(&format!("Games of {}", name.id), content)
}

pub fn games_table(base: &str, own: &Name, games: &[GameLine]) -> Markup {
    let has_maps = games.iter().any(|game| game.map.is_some());
    html! { @if let Some(first) = games.first() {
        div.scroll tabindex="0" { table.games {
            (own_games_headings("Game", first.players.count(), has_maps))
            tbody { @for game in games { (game_row(base, own, game)) } }
        } }
    } }
}

pub fn seat_of(own: &Name, game: &GameLine) -> Seat {
    game.players.seats().find(|&seat| game.players[seat].entry == own.entry).unwrap_or(Seat::One)
}

/// Draws a game's number, as a link if it has a replay.
pub fn game_link(base: &str, game: &GameLine) -> Markup {
    html! {
        @if game.has_replay { a href={ (base) "/games/" (game.game) } { "Game " (game.game) } }
        @else { span.quiet { "Game " (game.game) } }
    }
}

fn game_row(base: &str, name: &Name, game: &GameLine) -> Markup {
    let own = seat_of(name, game);
    let fault = |seat: Seat| html! { @if let Some(kind) = &game.faults[seat] { " " em { (kind) } } };
    html! { tr {
        td.text.unbroken { (game_link(base, game)) }
        td.text.won[game.winner == Some(own)] {
            (result_of(&game.ranks, own)) (fault(own)) @if !game.rated { " " small { "unrated" } }
        }
        td { (score_of(&game.scores, own)) }
        @if game.players.count() > 1 {
            td.text { @for (place, other) in game.players.seats().filter(|&seat| seat != own).enumerate() {
                @if place > 0 { ", " } (game.players[other].link_with_version(base, game.versions[other])) (fault(other))
            } }
            td.wide { (own) }
        }
        @if let Some(map) = &game.map { td.text.wide { (map) } }
    } }
}

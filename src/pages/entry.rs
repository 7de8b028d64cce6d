//! One entry's page: its results, and its games against each opponent.

use std::collections::HashMap;

use maud::{Markup, html};

use super::games::{filter, own_games_headings, result_of, score_of};
use super::{Entrant, GameRow, HeadToHeadCell, Ranked};
use crate::games::Seat;
use crate::text::counted;
use crate::visualizer::web::page::document;

const ROOT: &str = "../";

pub struct EntryPage<'a> {
    pub summary: String,
    pub entrants: &'a [Entrant],
    pub seats: usize,
    pub own: Ranked,
    /// The entry's results against each opponent, in the opponents' order of rank.
    pub meetings: Vec<HeadToHeadCell>,
    pub games: Vec<GameRow>,
    pub unlisted_games: u64,
}

pub fn entry_page(mut page: EntryPage) -> String {
    let (own, entrant) = (&page.own, &page.entrants[page.own.player]);
    page.games.sort_by(|one, other| one.id.cmp(&other.id));
    page.games.dedup_by(|one, other| one.id == other.id);
    // Games of two seats are listed under their opponent, and other games in one list.
    let mut against: HashMap<Option<usize>, Vec<(&GameRow, Seat)>> = HashMap::new();
    for game in &page.games {
        let seat = game.players.seats().find(|&seat| game.players[seat] == own.player).unwrap_or(Seat::One);
        against.entry((page.seats == 2).then(|| game.players[seat.other()])).or_default().push((game, seat));
    }
    let rows = |opponent: Option<usize>| {
        html! { @for (game, seat) in against.get(&opponent).into_iter().flatten() { (game_row(game, *seat, page.entrants)) } }
    };
    let body = html! { main.report {
        p { a href={ (ROOT) "index.html" } { "Standings" } }
        h1 { (entrant.id) @if let Some(name) = &entrant.name { " " small { bdi { (name) } } } }
        p.quiet { (page.summary) }
        dl.figures {
            div { dt { "Rank" } dd { (own.rank) " of " (page.entrants.len()) } }
            @if let Some((points, results)) = own.points {
                div { dt { "Points" } dd { (points) @if own.points_for_byes > 0 { " " small { "(" (own.points_for_byes) " for a bye)" } } } }
                div { dt { "Wins-draws-losses" } dd { (results) } }
            } @else {
                div { dt { "Games" } dd { (own.games) } }
            }
            div { dt { (own.rating.measure.heading()) } dd { (own.rating.text()) " " small { (own.rating.interval_text()) } } }
            @if let Some(stages) = own.stages_won { div { dt { "Stages won" } dd { (stages) } } }
            div { dt { "Faults" } dd { (own.faults.as_deref().unwrap_or("none")) } }
            div { dt { "Time a move" } dd { (format!("{:.1} ms ", own.mean_ms)) small { (format!("max {:.0}", own.slowest_ms)) } } }
        }
        h2 { "Games" }
        (filter(if page.seats == 1 { "Filter: try crash or a map" } else { "Filter: try loss, crash or an opponent" }))
        div.scroll tabindex="0" { table.games.filtered {
            (own_games_headings("Game", page.seats, page.games.iter().any(|game| game.map.is_some())))
            @if page.seats != 2 { tbody { (rows(None)) } }
            @for meeting in &page.meetings {
                @let opponent = &page.entrants[meeting.opponent];
                tbody id={ "against-" (meeting.opponent) } {
                    tr.group { th.text colspan="6" { span class=(meeting.class()) { (meeting.results) } @if page.seats == 2 { " against " } @else { " ahead of, level with and behind " } (opponent.link(ROOT)) } }
                    (rows(Some(meeting.opponent)))
                }
            }
        } }
        @if page.unlisted_games > 0 {
            p.quiet { (counted(page.unlisted_games, "more game")) " with no replay can be found from the standings." }
        }
    } };
    document(&format!("{}: {}", entrant.id, page.summary), body)
}

fn game_row(game: &GameRow, seat: Seat, entrants: &[Entrant]) -> Markup {
    let result = if game.is_void { "no contest".to_owned() } else { result_of(&game.ranks, seat) };
    let others = game.players.seats().filter(|&other| other != seat);
    html! { tr {
        td.text.unbroken { (game.link(ROOT)) }
        td.text.outcome.won[game.has_won(seat)] { (result) (game.fault(seat)) }
        td { (score_of(&game.scores, seat)) }
        @if game.players.count() > 1 {
            td.text { @for (place, other) in others.enumerate() {
                @if place > 0 { ", " } span.who { (entrants[game.players[other]].id) } (game.fault(other))
            } }
            td.wide { (seat) }
        }
        @if let Some(map) = &game.map { td.text.wide { (map) } }
    } }
}

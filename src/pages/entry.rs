//! One entry's page: its results, and its games against each opponent.

use std::collections::HashMap;

use maud::{Markup, html};

use super::games::filter;
use super::{Entrant, GameRow, HeadToHeadCell, Ranked};
use crate::games::Seat;
use crate::text::counted;
use crate::visualizer::web::page::document;

const ROOT: &str = "../";

pub struct EntryPage<'a> {
    pub summary: String,
    pub entrants: &'a [Entrant],
    pub own: Ranked,
    /// The entry's results against each opponent, in the opponents' order of rank.
    pub meetings: Vec<HeadToHeadCell>,
    pub games: Vec<GameRow>,
    pub unlisted_games: u64,
}

pub fn entry_page(mut page: EntryPage) -> String {
    let (own, entrant) = (&page.own, &page.entrants[page.own.player]);
    page.games.sort_by(|one, other| one.id.cmp(&other.id));
    let mut against: HashMap<usize, Vec<(&GameRow, Seat)>> = HashMap::new();
    for game in &page.games {
        let seat = if game.players[Seat::One] == own.player { Seat::One } else { Seat::Two };
        against.entry(game.players[seat.other()]).or_default().push((game, seat));
    }
    let body = html! { main.report {
        p { a href={ (ROOT) "index.html" } { "Standings" } }
        h1 { (entrant.id) @if let Some(name) = &entrant.name { " " small { bdi { (name) } } } }
        p.quiet { (page.summary) }
        dl.figures {
            div { dt { "Rank" } dd { (own.rank) " of " (page.entrants.len()) } }
            div { dt { "Points" } dd { (own.points) } }
            div { dt { "Wins-draws-losses" } dd { (own.results) } }
            div { dt { "Elo" } dd { (own.rating.elo_text()) " " small { (own.rating.interval_text()) } } }
            div { dt { "Faults" } dd { (own.faults.as_deref().unwrap_or("none")) } }
            div { dt { "Time a move" } dd { (format!("{:.1} ms ", own.mean_ms)) small { (format!("max {:.0}", own.slowest_ms)) } } }
        }
        h2 { "Games" }
        (filter("Filter: try loss, crash or an opponent"))
        div.scroll tabindex="0" { table.games.filtered {
            thead { tr { th.text { "Game" } th.text { "Result" } th { "Score" } th.text { "Opponent" } th.wide { "Seat" } th.text.wide { "Map" } } }
            @for meeting in &page.meetings {
                @let opponent = &page.entrants[meeting.opponent];
                tbody id={ "against-" (meeting.opponent) } {
                    tr.group { th.text colspan="6" { span class=(meeting.class()) { (meeting.results) } " against " (opponent.link(ROOT)) } }
                    @for (game, seat) in against.get(&meeting.opponent).into_iter().flatten() { (game_row(game, *seat, opponent)) }
                }
            }
        } }
        @if page.unlisted_games > 0 {
            p.quiet { (counted(page.unlisted_games, "more game")) " with no replay can be found from the standings." }
        }
    } };
    document(&format!("{}: {}", entrant.id, page.summary), body)
}

fn game_row(game: &GameRow, seat: Seat, opponent: &Entrant) -> Markup {
    let result = match game.winner {
        _ if game.is_void => "no contest",
        Some(winner) if winner == seat => "win",
        Some(_) => "loss",
        None => "draw",
    };
    html! { tr {
        td.text.unbroken { (game.link(ROOT)) }
        td.text.won[game.winner == Some(seat)] { (result) (game.fault(seat)) }
        td { (game.scores[seat]) "-" (game.scores[seat.other()]) }
        td.text { span.who { (opponent.id) } (game.fault(seat.other())) }
        td.wide { (seat) }
        td.text.wide { (game.map.as_deref().unwrap_or_default()) }
    } }
}

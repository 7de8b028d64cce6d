//! The standings: of the present season, of a past one, and for a projector.

use maud::{Markup, html};

use super::frame::time;
use super::{Frame, PastSeason, SeasonReport, Standing};
use crate::pages::games::filter;
use crate::pages::standings_table::{self, OwnCells, StandingsRow};
use crate::text::{capitalized, counted};

/// A projector shows this many rows in a column before it adds another column, up to `MOST_COLUMNS`.
const ROWS_PER_COLUMN: usize = 14;
const MOST_COLUMNS: usize = 4;
const MOST_PROJECTED: usize = 120;

pub fn standings_page(frame: &Frame, table: &Markup, past: &[PastSeason]) -> String {
    let content = html! {
        h1 { "Standings" }
        div.controls { (filter("Find an entry")) a href={ (frame.base) "/projector" } { "View for a projector" } }
        div.scroll #standings data-live tabindex="0" { (table) }
        p.quiet { "A rating with a ? is still being measured." span.wide { " Where two intervals overlap widely, the order is not yet known." } }
        div #seasons data-live { @if !past.is_empty() {
            h2 { "Past seasons" }
            ul { @for it in past { li {
                a href={ (frame.base) "/seasons/" (it.season) } { "Season " (it.season) }
                ": " (counted(it.games, "game")) ", until " (time(it.ended_at))
            } } }
        } }
    };
    frame.page("Standings", content)
}

pub fn season_page(frame: &Frame, report: &SeasonReport) -> String {
    let content = html! {
        h1 { "Season " (report.season) }
        @if report.is_over { p { "This season is over. Its games were played on other terms, so they do not count for later ratings." } }
        div.scroll tabindex="0" { (standings_table(&report.standings, frame.base, Some(report.season))) }
        h2 { "Its terms" }
        dl.terms { (report.terms.items()) }
    };
    frame.page(&format!("Season {}", report.season), content)
}

/// Draws the standings so that all of them fit on one screen, in letters as large as that allows.
pub fn projector_page(frame: &Frame, standings: &[Standing]) -> String {
    let shown = &standings[..standings.len().min(MOST_PROJECTED)];
    let columns = shown.len().div_ceil(ROWS_PER_COLUMN).clamp(1, MOST_COLUMNS);
    let rows = shown.len().div_ceil(columns).max(1);
    let content = html! {
        header { h1 { a href={ (frame.base) "/standings" } { (capitalized(&frame.state.game)) " ladder" } } (frame.state_line()) }
        div #standings data-live {
            ol style={ "--columns:" (columns) ";--rows:" (rows) } { @for standing in shown { li {
                span.quiet { (standing.rank) }
                bdi { (standing.name.id) }
                strong { (standing.rating_text()) span.unsettled { @if standing.rating().is_some() && !standing.is_firm() { "?" } } }
            } } }
            p.quiet {
                (Standing::measure_of(standings).heading()) ". A ? means that it is still being measured."
                @if shown.len() < standings.len() { " These are the first " (shown.len()) " of " (standings.len()) "." }
            }
        }
    };
    frame.bare_page("Standings", "projector", content)
}

/// Draws the table of standings. With a `season`, each name leads to that entry's games in that season.
pub fn standings_table(standings: &[Standing], base: &str, season: Option<u32>) -> Markup {
    let headings = html! { th.middling { "Version" } th { "Games" } th.middling { "Faults" } };
    let row = |standing: &Standing| StandingsRow {
        rank: standing.rank as usize,
        player: match season {
            Some(season) => {
                standing.name.link_to(&format!("{}/games?season={season}", standing.name.address(base)))
            }
            None => standing.name.link(base),
        },
        rating: standing.rating(),
        is_provisional: !standing.is_firm(),
        cells: OwnCells {
            before_rating: html! {},
            after_rating: html! {
                td.middling { (standing.version) }
                td { (standing.games) }
                td.middling { @if standing.faults > 0 { em { (standing.faults) } } @else { "0" } }
            },
        },
    };
    let rows: Vec<StandingsRow> = standings.iter().map(row).collect();
    standings_table::standings_table(
        "Entry",
        Standing::measure_of(standings),
        OwnCells { before_rating: html! {}, after_rating: headings },
        &rows,
    )
}

//! The standings, made to be read from the back of a room.

use maud::{Markup, html};

use super::frame::entry_path;
use super::{Frame, Standing};
use crate::pages::games::filter;
use crate::pages::standings_table::{self, OwnCells, StandingsRow};

pub fn standings_page(frame: &Frame, table: &Markup) -> String {
    let content = html! {
        h1 { "Standings" }
        (filter("Find an entry"))
        div.scroll #standings data-live tabindex="0" { (table) }
        p.quiet { "A rating with a ? is still being measured." span.wide { " Where two intervals overlap widely, the order is not yet known." } }
    };
    frame.page("Standings", content)
}

/// Draws the table of standings. Its links are relative to the site's root, so one table suits every viewer.
pub fn standings_table(standings: &[Standing]) -> Markup {
    let headings = html! { th.middling { "Version" } th { "Games" } th.middling { "Faults" } };
    let row = |standing: &Standing| StandingsRow {
        rank: standing.rank as usize,
        player: html! { a.who href=(entry_path(&standing.id)) { bdi { (standing.id) } } },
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

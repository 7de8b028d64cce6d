//! The table of standings that a tournament and a ladder share. Each adds columns of its own around the rating.

use maud::{Markup, html};

use super::interval::IntervalScale;
use super::rating::{Measure, ShownRating};

/// The cells of one row, or the headings, that only one kind of standings has.
pub struct OwnCells {
    pub before_rating: Markup,
    pub after_rating: Markup,
}

pub struct StandingsRow {
    pub rank: usize,
    /// A link to the player's page.
    pub player: Markup,
    /// The rating, or `None` before the player's first game.
    pub rating: Option<ShownRating>,
    /// Whether the rating is still being measured.
    pub is_provisional: bool,
    pub cells: OwnCells,
}

/// Draws the table. `player_heading` heads the column of players, and `headings` head the rows' own cells.
pub fn standings_table(
    player_heading: &str,
    measure: Measure,
    headings: OwnCells,
    rows: &[StandingsRow],
) -> Markup {
    let scale = IntervalScale::spanning(
        rows.iter().filter_map(|row| row.rating).map(|rating| (rating.low, rating.high)),
    );
    html! { table.standings.filtered {
        thead { tr {
            th { "#" } th.text { (player_heading) }
            (headings.before_rating) th { (measure.heading()) } th.text.wide { "95% interval" } (headings.after_rating)
        } }
        tbody { @for row in rows { tr {
            td { (row.rank) }
            td.text.won { (row.player) }
            (row.cells.before_rating)
            @if let Some(rating) = row.rating {
                td.elo { (rating.text()) span.unsettled { @if row.is_provisional { "?" } } }
                td.text.wide.unbroken { (scale.bar(rating.low, rating.value, rating.high)) (rating.interval_text()) }
            } @else {
                td.elo { "new" span.unsettled {} }
                td.wide {}
            }
            (row.cells.after_rating)
        } } }
    } }
}

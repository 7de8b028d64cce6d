//! A tournament's front page.

use maud::{Markup, html};

use super::games::{filter, filters_one_page, games_table, page_address};
use super::standings_table::{OwnCells, StandingsRow, standings_table};
use super::{Entrant, GameRow, HeadToHeadCell, Measure, Ranked};
use crate::text::counted;
use crate::visualizer::web::page::document;

pub struct Overview<'a> {
    pub summary: String,
    pub entrants: &'a [Entrant],
    pub seats: usize,
    pub champion: Option<usize>,
    pub ranking: Vec<Ranked>,
    pub notes: Vec<String>,
    pub stages: Vec<StageCard>,
    pub is_knockout: bool,
    /// The cross table, if one is shown. Rows and columns are in the order of the ranking.
    pub cross_table: Option<Vec<Vec<Option<HeadToHeadCell>>>>,
    /// The id of each entry that did not play, with the reason if that may be shown.
    pub absent: &'a [(String, Option<String>)],
    pub first_games: Vec<GameRow>,
    pub game_pages: usize,
    pub unkept_games: usize,
}

pub struct StageCard {
    pub title: String,
    pub pairings: Vec<PairingCard>,
}

pub struct PairingCard {
    /// The two sides of the pairing, or one side for a bye.
    pub sides: Vec<Side>,
    /// How the pairing was decided, if not by points.
    pub decided: String,
}

pub struct Side {
    pub player: usize,
    pub points: String,
    pub has_won: bool,
}

pub fn index_page(mut overview: Overview) -> String {
    let (entrants, first_games) = (overview.entrants, std::mem::take(&mut overview.first_games));
    let body = html! { main.report {
        h1 { "Standings" }
        p.quiet { (overview.summary) }
        @if let Some(champion) = overview.champion { p.champion { "Champion: " (entrants[champion].link("")) } }
        (filter("Filter by player, map or fault"))
        @if overview.game_pages > 1 { (filters_one_page(overview.game_pages)) }
        (ranking(entrants, Measure::of(overview.seats), &overview.ranking))
        @for note in &overview.notes { p.quiet { (note) } }
        @if !overview.stages.is_empty() {
            h2 { @if overview.is_knockout { "Bracket" } @else { "Stages" } }
            (stages(&overview))
        }
        @if let Some(rows) = &overview.cross_table {
            h2 { "Cross table" }
            p.quiet { (cross_table_title(overview.seats)) "." @if overview.seats == 2 { " Each leads to those games." } }
            (cross_table(entrants, &overview.ranking, rows))
        }
        @if !overview.absent.is_empty() { h2 { "Could not be built or started" } }
        @for (id, reason) in overview.absent {
            p.who { strong { (id) } " did not play" }
            @if let Some(reason) = reason { pre { (reason) } }
        }
        @if !first_games.is_empty() {
            h2 #games { "Games" }
            @if overview.unkept_games > 0 {
                p.quiet { "Games with a link can be watched. " (counted(overview.unkept_games, "game")) " have no replay; " code { "--logs all" } " adds those." }
            }
            (games_table(entrants, first_games))
            nav.pages { @for page in 2..=overview.game_pages { a href=(page_address(page)) { "page " (page) } } }
        }
    } };
    document(&overview.summary, body)
}

pub fn cross_table_title(seats: usize) -> &'static str {
    match seats {
        2 => "Wins-draws-losses of each row against each column",
        _ => "How often each row finished ahead of, level with and behind each column",
    }
}

fn ranking(entrants: &[Entrant], measure: Measure, ranking: &[Ranked]) -> Markup {
    let headings = OwnCells {
        before_rating: html! {
            @if ranking.iter().any(|ranked| ranked.stages_won.is_some()) { th { "Stages" br; "won" } }
            @if measure == Measure::Elo { th { "Points" } th.middling { "W-D-L" } } @else { th { "Games" } }
            th.text { "Faults" }
        },
        after_rating: html! { th.wide { "Mean ms" } th.wide { "Max ms" } },
    };
    let row = |ranked: &Ranked| StandingsRow {
        rank: ranked.rank,
        player: entrants[ranked.player].link(""),
        rating: Some(ranked.rating),
        is_provisional: false,
        cells: OwnCells {
            before_rating: html! {
                @if let Some(stages) = ranked.stages_won { td { (stages) } }
                @match ranked.points {
                    Some((points, results)) => { td { (points) } td.middling { (results) } }
                    None => td { (ranked.games) },
                }
                td.text { @if let Some(faults) = &ranked.faults { em { (faults) } } @else { span.quiet { "none" } } }
            },
            after_rating: html! {
                td.wide { (format!("{:.1}", ranked.mean_ms)) }
                td.wide { (format!("{:.1}", ranked.slowest_ms)) }
            },
        },
    };
    let rows: Vec<StandingsRow> = ranking.iter().map(row).collect();
    html! { div.scroll tabindex="0" { (standings_table("Player", measure, headings, &rows)) } }
}

fn stages(overview: &Overview) -> Markup {
    html! { div.scroll tabindex="0" { div.bracket.knockout[overview.is_knockout] { @for stage in &overview.stages { section {
        h3 { (stage.title) }
        div.stage { @for pairing in &stage.pairings { div.tie {
            @for side in &pairing.sides {
                p.won[side.has_won] { (overview.entrants[side.player].link("")) span { (side.points) } }
            }
            @if !pairing.decided.is_empty() { p.quiet { small { (pairing.decided) } } }
        } } }
    } } } } }
}

fn cross_table(entrants: &[Entrant], ranking: &[Ranked], rows: &[Vec<Option<HeadToHeadCell>>]) -> Markup {
    html! { div.scroll tabindex="0" { table.cross.filtered {
        thead { tr {
            th.text { "Player" }
            @for (place, row) in (1..).zip(ranking) {
                th { a href=(entrants[row.player].address()) title=(entrants[row.player].id) { (place) } }
            }
        } }
        tbody { @for ((place, row), meetings) in (1..).zip(ranking).zip(rows) { tr {
            @let entrant = &entrants[row.player];
            td.text.won { span.quiet { (place) } " " (entrant.link("")) }
            @for meeting in meetings { td { @match meeting {
                Some(meeting) => a class=(meeting.class()) href={ (entrant.address()) "#against-" (meeting.opponent) } { (meeting.results) },
                None => "·",
            } } }
        } } }
    } } }
}

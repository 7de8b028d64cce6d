//! One entry's page. Its owner also uploads there.

use bytesize::ByteSize;
use maud::{Markup, html};

use super::chart::rating_chart;
use super::frame::time;
use super::games::{game_link, games_table, seat_of};
use super::versions::{CardStyle, version_card};
use super::{ChallengeLine, EntryReport, Frame, GameLine, Name, PrivateReport, ShownStatus, Standing};
use crate::pages::games::{result_of, score_of};
use crate::text::counted;

const VERSIONS_SHOWN: usize = 3;

#[derive(Clone, Copy)]
pub struct UploadTerms {
    pub max_bytes: u64,
    pub per_hour: usize,
}

/// Draws one entry's page. `terms` is `Some` only for the entry's owner, who also gets the forms for uploads and
/// unrated games.
pub fn entry_page(
    frame: &Frame,
    report: &EntryReport,
    standings: &[Standing],
    terms: Option<UploadTerms>,
) -> String {
    let (base, name, private) = (frame.base, &report.name, report.private.as_ref());
    let may_upload = terms.is_some() && !report.retired && private.is_some_and(|private| !private.closed);
    let games = |title: &str, games: &[GameLine], show: &str, all: &str| {
        html! { @if !games.is_empty() {
            h2 { (title) }
            (games_table(base, name, games))
            p { a href={ (name.address(base)) "/games?show=" (show) } { (all) } }
        } }
    };
    let content = html! {
        div #heading data-live {
            h1 { bdi { (name.id) } @if report.retired { " " small { "retired" } } }
            @if let Some(alias) = &name.alias { p.quiet { "Everyone else sees this entry as " strong { (alias) } "." } }
            @if let Some(private) = private.filter(|it| it.members.iter().any(|member| *member != name.id)) {
                p.quiet { "Members: " bdi { (private.members.join(", ")) } }
            }
        }
        div #figures data-live { @if let Some(own) = &report.standing { dl.figures {
            div { dt { "Rank" } dd { (own.rank) " of " (standings.len()) } }
            div { dt { (own.rating.0.heading()) } dd { (own.rating_text()) " " @if own.rating().is_some() { small { "(" (own.interval_text()) ")" } } } }
            div { dt { "Games of version " (own.version) } dd { (own.games) @if !own.is_firm() { " " small { "still measuring" } } } }
            div { dt { "Faults" } dd { (own.faults) } }
        } } }
        @if let Some((terms, private)) = terms.zip(private) {
            div #upload data-live data-personal { (upload_box(base, report, private, terms)) }
            p #uploaded role="status" {}
        }
        @if let Some(private) = private { div #versions data-live { (versions(base, private, report.standing.as_ref(), may_upload)) } }
        div #rating data-live { @if report.history.len() > 1 { h2 { "Rating" } (rating_chart(&report.history)) } }
        @if let Some(private) = private.filter(|_| terms.is_some() && frame.state.seats > 1) {
            div #challenge data-live data-personal { @if report.standing.is_some() { (challenge_form(standings, name)) } }
            div #unrated data-live { @if !private.unrated.is_empty() {
                ul { @for line in &private.unrated { li { (challenge_line(base, name, line)) } } }
                p { a href={ (name.address(base)) "/games?show=unrated" } { "All unrated games" } }
            } }
        }
        div #games data-live {
            (games("Latest replays", &report.games, "all", "All games"))
            @if report.games.is_empty() && !report.history.is_empty() { p { a href={ (name.address(base)) "/games" } { "All games" } } }
            @if let Some(private) = private { (games("Losses to learn from", &private.losses, "losses", "All losses")) }
        }
        div #rivals data-live { @if !report.head_to_head.is_empty() {
            h2 { "Head to head, with those it has met most" }
            div.scroll tabindex="0" { table {
                @let results = if frame.state.seats == 2 { ["Won", "Drawn", "Lost"] } else { ["Ahead", "Level", "Behind"] };
                thead { tr { th.text { "Opponent" } @for result in results { th { (result) } } } }
                tbody { @for rival in &report.head_to_head { tr {
                    td.text { (rival.name.link_with_version(base, rival.version)) }
                    td.won[rival.wins > rival.losses] { (rival.wins) } td { (rival.draws) } td.won[rival.losses > rival.wins] { (rival.losses) }
                } } }
            } }
        } }
    };
    frame.page(&name.id, content)
}

/// Draws the box for uploads, or says why there is none.
fn upload_box(base: &str, report: &EntryReport, private: &PrivateReport, terms: UploadTerms) -> Markup {
    html! {
        @if report.retired { p.card { "Your entry has been retired, so it takes no uploads. Ask your teacher." } }
        @else if let Some(deadline) = private.deadline.filter(|_| private.closed) {
            p.card { "Uploads closed on " (time(deadline)) "." @if report.standing.is_some() { " Your last good version stays in the ladder." } }
        } @else {
            @if private.versions.is_empty() {
                p.card { strong { "New here? " a href={ (base) "/game" } { "Start with the game" } "." } " That page has the rules, and a working bot to download and improve." }
            }
            label #drop {
                strong { "Drop your bot here, or choose its file" }
                span.quiet { "A .zip, a .tar.gz or one source file, up to " (ByteSize(terms.max_bytes)) ". " (counted(terms.per_hour, "upload")) " an hour." }
                input #file type="file" data-most=(terms.max_bytes);
            }
            p.quiet #by-curl { "From a terminal: " code { "curl -F file=@mybot.zip YOUR_LINK/submit" } }
            p.quiet { "YOUR_LINK is the personal link that your teacher gave you. It is your password, so do not share it." }
        }
    }
}

fn versions(base: &str, private: &PrivateReport, standing: Option<&Standing>, may_go_back: bool) -> Markup {
    // An old failure is of little use, so it is folded away before any version that could play again.
    let (mut latest, mut earlier) = (Vec::new(), Vec::new());
    for version in &private.versions {
        let is_shown =
            latest.is_empty() || latest.len() < VERSIONS_SHOWN && version.status != ShownStatus::Failed;
        if is_shown { &mut latest } else { &mut earlier }.push(version);
    }
    let card =
        |version, is_open| version_card(base, version, CardStyle { is_named: false, is_open, may_go_back });
    html! {
        @if let Some(newest) = latest.first() {
            h2 { "Versions" }
            @if let (Some(standing), ShownStatus::Failed) = (standing, newest.status) { p { "The latest failed, so version " (standing.version) " plays on." } }
        }
        @for (place, version) in latest.into_iter().enumerate() { (card(version, place == 0)) }
        @if !earlier.is_empty() {
            details #earlier { summary { (counted(earlier.len(), "other version")) } @for version in earlier { (card(version, false)) } }
        }
    }
}

fn challenge_form(standings: &[Standing], own: &Name) -> Markup {
    // In order of name, so that the list does not change under the pointer as ratings move.
    let mut names: Vec<&str> =
        standings.iter().filter(|row| row.name.entry != own.entry).map(|row| row.name.public()).collect();
    names.sort_unstable();
    html! {
        h2 { "Play an unrated game" }
        form.controls data-post="challenge" {
            select name="opponent" aria-label="Opponent" { @for name in names { option value=(name) { (name) } } }
            button { "Play" }
            output {}
        }
    }
}

fn challenge_line(base: &str, own: &Name, line: &ChallengeLine) -> Markup {
    html! {
        "Against " (line.opponent.link(base)) ": "
        @match (&line.game, &line.problem) {
            (Some(game), _) => {
                @let seat = seat_of(own, game);
                (game_link(base, game)) ", " (result_of(&game.ranks, seat)) ", " (score_of(&game.scores, seat))
                @if !game.has_replay { ". Its replay is no longer kept." }
            }
            (None, Some(problem)) => { "not played. " (problem) }
            (None, None) => "waiting to be played…",
        }
    }
}

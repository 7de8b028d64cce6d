//! One entry's page. Its owner also uploads there.

use bytesize::ByteSize;
use maud::{Markup, html};

use super::chart::rating_chart;
use super::{EntryReport, Frame, GameLine, PrivateReport, ShownStatus, Standing};
use crate::games::Seat;
use crate::pages::games::{own_games_headings, result_of, score_of};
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
    let content = html! {
        h1 { bdi { (report.id) } @if report.retired { " " small { "retired" } } }
        div #figures data-live { @if let Some(own) = &report.standing { dl.figures {
            div { dt { "Rank" } dd { (own.rank) " of " (standings.len()) } }
            div { dt { (own.rating.0.heading()) } dd { (own.rating_text()) " " @if own.rating().is_some() { small { "(" (own.interval_text()) ")" } } } }
            div { dt { "Games of version " (own.version) } dd { (own.games) @if !own.is_firm() { " " small { "still measuring" } } } }
            div { dt { "Faults" } dd { (own.faults) } }
        } } }
        @if let Some(terms) = terms { (upload_form(frame, terms)) }
        @if let Some(private) = &report.private { div #versions data-live { (versions(frame, private, report.standing.as_ref())) } }
        div #rating data-live { @if report.history.len() > 1 { h2 { "Rating" } (rating_chart(&report.history)) } }
        @if terms.is_some() && frame.state.seats > 1 { div #challenge data-live { @if report.standing.is_some() { (challenge_form(standings, &report.id)) } } }
        div #games data-live {
            @if let Some(private) = &report.private {
                @if private.games_asked_for > 0 { p { (counted(private.games_asked_for, "unrated game")) " will be played in a moment." } }
            }
            (games(frame, "Latest replays", &report.id, &report.games))
            @if let Some(private) = &report.private { (games(frame, "Losses to learn from", &report.id, &private.losses)) }
        }
        div #rivals data-live { @if !report.head_to_head.is_empty() {
            h2 { "Head to head, with those it has met most" }
            div.scroll tabindex="0" { table {
                @let results = if frame.state.seats == 2 { ["Won", "Drawn", "Lost"] } else { ["Ahead", "Level", "Behind"] };
                thead { tr { th.text { "Opponent" } @for result in results { th { (result) } } } }
                tbody { @for rival in &report.head_to_head { tr {
                    td.text { (opponent(frame, &rival.id, rival.version)) }
                    td.won[rival.wins > rival.losses] { (rival.wins) } td { (rival.draws) } td.won[rival.losses > rival.wins] { (rival.losses) }
                } } }
            } }
        } }
    };
    frame.page(&report.id, content)
}

fn opponent(frame: &Frame, id: &str, version: u32) -> Markup {
    html! { (frame.entry_link(id)) @if !id.starts_with("builtin:") { " " small { "v" (version) } } }
}

fn upload_form(frame: &Frame, terms: UploadTerms) -> Markup {
    html! { @if !frame.state.closed {
        label #drop {
            strong { "Drop your bot here, or choose its file" }
            span.quiet { "A .zip, a .tar.gz or one source file, up to " (ByteSize(terms.max_bytes)) ". " (counted(terms.per_hour, "upload")) " an hour." }
            input #file type="file" data-most=(terms.max_bytes);
        }
        p #uploaded role="status" {}
        p.quiet { "From a terminal: " code { "curl -F file=@bot.zip YOUR_LINK/submit" } }
        p.quiet { "YOUR_LINK is the personal link that your teacher gave you. It is your password, so do not share it." }
    } }
}

fn versions(frame: &Frame, private: &PrivateReport, standing: Option<&Standing>) -> Markup {
    let (latest, earlier) = private.versions.split_at(private.versions.len().min(VERSIONS_SHOWN));
    html! {
        @if let Some(newest) = latest.first() {
            h2 { "Versions" }
            @if let (Some(standing), ShownStatus::Failed) = (standing, newest.status) { p { "The latest failed, so version " (standing.version) " plays on." } }
        }
        @for (place, version) in latest.iter().enumerate() { (frame.version_card(version, false, place == 0)) }
        @if !earlier.is_empty() {
            details { summary { (counted(earlier.len(), "earlier version")) } @for version in earlier { (frame.version_card(version, false, false)) } }
        }
    }
}

fn challenge_form(standings: &[Standing], own: &str) -> Markup {
    // In order of id, so that the list does not change under the pointer as ratings move.
    let mut ids: Vec<&str> = standings.iter().map(|row| &*row.id).filter(|id| *id != own).collect();
    ids.sort_unstable();
    html! {
        h2 { "Play an unrated game" }
        form.controls data-post="challenge" {
            select name="opponent" aria-label="Opponent" { @for id in ids { option value=(id) { (id) } } }
            button { "Play" }
            output {}
        }
    }
}

fn games(frame: &Frame, title: &str, id: &str, games: &[GameLine]) -> Markup {
    html! { @if !games.is_empty() {
        h2 { (title) }
        div.scroll tabindex="0" { table.games {
            (own_games_headings("Replay", frame.state.seats.into()))
            tbody { @for game in games { (game_row(frame, id, game)) } }
        } }
    } }
}

fn game_row(frame: &Frame, id: &str, game: &GameLine) -> Markup {
    let own = game.players.seats().find(|&seat| game.players[seat] == id).unwrap_or(Seat::One);
    let fault = |seat: Seat| html! { @if let Some(kind) = &game.faults[seat] { " " em { (kind) } } };
    html! { tr {
        td.text.unbroken { a href={ (frame.base) "/games/" (game.game) } { "Game " (game.game) } }
        td.text.won[game.winner == Some(own)] {
            (result_of(&game.ranks, own)) (fault(own)) @if !game.rated { " " small { "unrated" } }
        }
        td { (score_of(&game.scores, own)) }
        @if game.players.count() > 1 {
            td.text { @for (place, other) in game.players.seats().filter(|&seat| seat != own).enumerate() {
                @if place > 0 { ", " } (opponent(frame, &game.players[other], game.versions[other])) (fault(other))
            } }
            td.wide { (own) }
        }
        td.text.wide { (game.map.as_deref().unwrap_or_default()) }
    } }
}

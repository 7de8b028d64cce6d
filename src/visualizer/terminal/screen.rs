//! The layout of the screen: the boards on the left, the players on the right, and the messages (the story) below.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::playback::{KEYS, Playback};
use crate::games::Seat;
use crate::games::scene::{Board, Scene, Shape, Territory};
use crate::text::{ordinal, printable};
use crate::visualizer::Timeline;
use crate::visualizer::draw::{Lines, fit, glyphs_of, panel_lines, text_lines};
use crate::visualizer::theme::Theme;

const SIDEBAR: u16 = 27;
const MIN_STORY: u16 = 4;

pub fn draw(screen: &mut ratatui::Frame, timeline: &Timeline, playback: &mut Playback) {
    let (index, theme) = (playback.index, playback.theme);
    let (viewer, track) = &timeline.tracks[playback.track];
    let [top, body, bottom] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)])
            .areas(screen.area());
    screen.render_widget(title(timeline, playback, *viewer), top);
    screen.render_widget(Line::styled(KEYS, theme.faint()), bottom);

    let mut scene = track.seek(&mut playback.cursor, index).clone();
    let legend = playback.layers.apply(&mut scene, &timeline.frames[..=index], *viewer, theme);
    let scene = &scene;
    let (insets, main): (Vec<&Board>, Vec<&Board>) =
        scene.boards.iter().partition(|board| board.layout.shape == Shape::Inset);
    let room = (body.width - (SIDEBAR + 2).min(body.width / 2), body.height.saturating_sub(MIN_STORY));
    let mut boards = fit(&main, room.0.into(), room.1.into(), theme);
    boards.extend(text_lines(scene));
    let boards_width = boards.iter().map(Line::width).max().unwrap_or(0).min(room.0.into()) as u16;

    let mut side = players(timeline, index, scene, theme);
    side.extend(scene.territory.map(|territory| territory_bar(territory, theme)).into_iter().flatten());
    side.extend(legend);
    // An inset changes size every turn. Reserve a fixed height for it, so that the story does not move.
    let wanted = if insets.is_empty() { side.len() } else { side.len() + 8 };
    let upper_height = boards.len().max(wanted).min(room.1.into()) as u16;
    side.extend(fit(&insets, SIDEBAR.into(), usize::from(upper_height).saturating_sub(side.len()), theme));

    let [upper, lower] =
        Layout::vertical([Constraint::Length(upper_height), Constraint::Fill(1)]).areas(body);
    let [left, right] =
        Layout::horizontal([Constraint::Length(boards_width + 2), Constraint::Fill(1)]).areas(upper);
    screen.render_widget(Paragraph::new(boards), Rect { width: left.width.min(boards_width), ..left });
    screen.render_widget(Paragraph::new(side), right);

    let story = story(timeline, index, scene, *viewer, theme, lower);
    // A long story may cover the bottom of the board, because the reason why the game ended matters more.
    let needed: usize = story.iter().map(|line| rows_needed(line, lower.width)).sum();
    let height = (needed as u16).clamp(lower.height, lower.height.max(body.height / 2));
    let area = Rect { y: lower.bottom() - height, height, ..lower };
    screen.render_widget(ratatui::widgets::Clear, area);
    screen.render_widget(Paragraph::new(story).wrap(Wrap { trim: false }), area);
}

fn rows_needed(line: &Line, width: u16) -> usize {
    let options =
        textwrap::Options::new(width.max(1).into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&line.to_string(), options).len()
}

fn title(timeline: &Timeline, playback: &Playback, viewer: Option<Seat>) -> Line<'static> {
    let game = timeline.start.as_ref().map_or("", |start| &start.game);
    let more = if timeline.ending.is_none() { "+" } else { "" };
    let pace = if playback.paused { "paused".to_owned() } else { format!("{} moves/s", playback.speed) };
    let view = viewer.map(|seat| format!("  as player {seat} sees it")).unwrap_or_default();
    let place = format!("  move {}/{}{more}  {pace}{view}", playback.index, timeline.frames.len() - 1);
    Line::from(vec![game.to_owned().bold(), place.into()])
}

fn players(timeline: &Timeline, index: usize, scene: &Scene, theme: Theme) -> Lines {
    let mut lines = Vec::new();
    let played = &timeline.frames[..=index];
    let players = timeline.start.as_ref().map_or(&[][..], |start| &start.players);
    for (seat, player) in Seat::ALL.into_iter().zip(players) {
        let times = || played.iter().filter(|frame| frame.seat == Some(seat)).map(|frame| frame.time_ms);
        lines.push(Line::styled(format!("{seat} {}", printable(&player.name)), theme.seat(seat)));
        if players.len() > 2 {
            lines.push(summary_of(timeline, index, scene, seat).into());
            continue;
        }
        lines.push(format!("  score {}", played[index].scores[seat]).into());
        // Logs of the original Filler referees have no times.
        if timeline.start.as_ref().is_some_and(|start| start.has_seed()) {
            let (last, slowest) = (times().next_back().unwrap_or(0.0), times().fold(0.0, f64::max));
            lines.push(Line::styled(format!("  {last:.1} ms, max {slowest:.1}"), theme.faint()));
        }
        let panels = scene.panels.iter().filter(|panel| panel.seat == seat);
        lines.extend(panels.flat_map(panel_lines).map(|line| Line::from(format!("  {line}"))));
    }
    lines
}

/// Sums a seat up in one line, so that eight seats fit on a small screen: its characters, its score, and its place or
/// why it has stopped.
fn summary_of(timeline: &Timeline, index: usize, scene: &Scene, seat: Seat) -> String {
    let ending = timeline.ending.as_ref().filter(|_| index + 1 == timeline.frames.len());
    let place = ending.and_then(|ending| Some(ordinal(ending.ranks.as_ref()?[seat])));
    let latest = timeline.frames[..=index].iter().rfind(|frame| frame.seat == Some(seat));
    let parts = [
        Some(glyphs_of(scene, seat)),
        Some(format!("score {}", timeline.frames[index].scores[seat])),
        place,
        latest.map(|frame| frame.stopped.clone()),
    ];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).map(|part| format!("  {part}")).collect()
}

fn territory_bar(territory: Territory, theme: Theme) -> Lines {
    let width = u64::from(SIDEBAR) - 1;
    let share =
        |seat, whole: u64| u64::from(territory.held[seat]) * whole / u64::from(territory.total.max(1));
    let [one, two] = Seat::BOTH.map(|seat| share(seat, width) as usize);
    let bar = vec![
        Span::styled("█".repeat(one), theme.seat(Seat::One)),
        Span::styled("·".repeat((width as usize).saturating_sub(one + two)), theme.faint()),
        Span::styled((if theme.colour { "█" } else { "▒" }).repeat(two), theme.seat(Seat::Two)),
    ];
    vec![format!("Territory {}% : {}%", share(Seat::One, 100), share(Seat::Two, 100)).into(), bar.into()]
}

fn story(
    timeline: &Timeline,
    index: usize,
    scene: &Scene,
    viewer: Option<Seat>,
    theme: Theme,
    area: Rect,
) -> Lines {
    let frame = &timeline.frames[index];
    let line = |text: &str, style: Style| Line::styled(printable(text).into_owned(), style);
    let mut lines = Vec::new();
    let ending = timeline.ending.as_ref().filter(|_| index + 1 == timeline.frames.len());
    if let Some(ending) = ending {
        lines
            .push(line(&ending.headline, ending.winner.map_or(Style::new().bold(), |seat| theme.seat(seat))));
    }
    if frame.alert.is_empty() {
        lines.push(line(&scene.caption, Style::new()));
    } else {
        lines.push(line(&frame.alert, if frame.fault { theme.fault() } else { Style::new() }));
    }
    if let Some(ending) = ending {
        let earlier_faults = timeline.frames[..index].iter().filter(|frame| frame.fault);
        lines.extend(earlier_faults.map(|frame| line(&frame.alert, theme.fault())));
        lines.extend(ending.notes.iter().map(|note| line(note, Style::new())));
    }
    // Keep showing each seat's latest stderr while the other seat moves.
    let shown = Seat::ALL.into_iter().filter(|&seat| viewer.is_none_or(|viewer| viewer == seat));
    let latest =
        |seat| Some((seat, timeline.frames[..=index].iter().rfind(|frame| frame.seat == Some(seat))?));
    let talkers: Vec<_> = shown.filter_map(latest).filter(|(_, frame)| !frame.stderr.is_empty()).collect();
    let used: usize = lines.iter().map(|line| rows_needed(line, area.width)).sum();
    let each = (usize::from(area.height).saturating_sub(used) / talkers.len().max(1)).max(1);
    for (seat, frame) in talkers {
        let said: Vec<&str> = frame.stderr.lines().collect();
        for text in &said[said.len().saturating_sub(each)..] {
            let text: String =
                printable(text).chars().take(usize::from(area.width).saturating_sub(10)).collect();
            lines.push(Line::from(vec![
                Span::styled(format!("stderr {seat}| "), theme.seat(seat)),
                text.into(),
            ]));
        }
    }
    lines
}

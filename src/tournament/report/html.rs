//! A tournament as static pages: the standings, the games, and a replay of each game that was kept.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use super::Standings;
use super::text::Grid;
use crate::games::Seat;
use crate::log::Reader;
use crate::tournament::System;
use crate::tournament::folder::replace;
use crate::tournament::journal::{self, Record};
use crate::visualizer::Timeline;
use crate::visualizer::web::page::{self, escaped};

const GAMES_PER_PAGE: usize = 500;
/// Its size grows with the square of the players.
const MAX_CROSS_TABLE: usize = 250;

pub fn write_site(folder: &Path, standings: &Standings) -> Result<()> {
    let write = |name: &str, body: &str| {
        let html = page::document(&standings.summary(), &format!("<main class=\"report\">{body}</main>"), "");
        replace(&folder.join(name), |out| Ok(out.write_all(html.as_bytes())?))
    };
    // The first page of games is part of the index. Later ones are written as they fill.
    let (mut first, mut later, mut count) = (String::new(), String::new(), 0);
    let later_page = |number: usize, rows: &str| {
        write(
            &format!("games-{number}.html"),
            &format!("<p><a href=\"index.html\">Standings</a></p>{}", games_table(rows)),
        )
    };
    journal::read(folder, |record| {
        if record.logged && write_replay(folder, &record)? {
            *(if count < GAMES_PER_PAGE { &mut first } else { &mut later }) += &game_row(&record);
            count += 1;
            if count > GAMES_PER_PAGE && count % GAMES_PER_PAGE == 0 {
                later_page(count / GAMES_PER_PAGE, &std::mem::take(&mut later))?;
            }
        }
        Ok(())
    })?;
    let pages = count.div_ceil(GAMES_PER_PAGE);
    if !later.is_empty() {
        later_page(pages, &later)?;
    }
    let mut body = overview(standings)?;
    if count > 0 {
        replace(&folder.join("replay.html"), |out| Ok(out.write_all(page::shared_replay().as_bytes())?))?;
        let links: String =
            (2..=pages).map(|page| format!(" <a href=\"games-{page}.html\">page {page}</a>")).collect();
        write!(body, "<h2>Games</h2>{}<p>{links}</p>", games_table(&first))?;
    }
    if (count as u64) < standings.state.played() {
        body += "<p class=\"quiet\">Only games whose log was kept can be watched. <code>--logs all</code> keeps every one.</p>";
    }
    write("index.html", &body)
}

/// False if the game's log has gone or is damaged, which must not cost the standings their page.
fn write_replay(folder: &Path, record: &Record) -> Result<bool> {
    let path = folder.join(format!("replays/{}.js", record.id()));
    if path.exists() {
        return Ok(true);
    }
    let Ok((timeline, Ok(()))) = Reader::open(&folder.join(record.log_path())).and_then(Timeline::read)
    else {
        return Ok(false);
    };
    std::fs::create_dir_all(folder.join("replays"))?;
    replace(&path, |out| Ok(out.write_all(page::replay_script(&timeline).as_bytes())?)).map(|()| true)
}

fn overview(standings: &Standings) -> Result<String> {
    let (state, mut html) = (standings.state, String::new());
    write!(html, "<h1>Standings</h1><p class=\"quiet\">{}</p>", escaped(&standings.summary()))?;
    let reach = standings.rows.iter().map(|row| row.elo_high.max(-row.elo_low)).fold(1.0, f64::max);
    let percent = |elo: f64| 50.0 + 50.0 * elo / reach;
    html += &table("standings", &standings.table(), |row, column, text| {
        match (standings.rows.get(row), column) {
            (Some(row), 3) => format!(
                "<span class=\"interval\"><i style=\"left:{:.1}%;right:{:.1}%\"></i><b style=\"left:{:.1}%\"></b></span>{text}",
                percent(row.elo_low),
                100.0 - percent(row.elo_high),
                percent(row.elo)
            ),
            _ => text,
        }
    });
    html.extend(standings.byes().map(|byes| format!("<p class=\"quiet\">{}</p>", escaped(&byes))));
    if state.plan.system == System::Knockout {
        html += "<h2>Bracket</h2><div class=\"scroll\"><div class=\"bracket\">";
        for stage in &state.stages {
            let side = |(name, points, through): &(String, String, bool)| {
                format!(
                    "<p class=\"{}\"><span>{}</span><span>{points}</span></p>",
                    if *through { "through" } else { "out" },
                    escaped(name)
                )
            };
            let tie = |sides: &Vec<_>| {
                format!("<div class=\"tie\">{}</div>", sides.iter().map(side).collect::<String>())
            };
            write!(
                html,
                "<div class=\"stage\">{}</div>",
                standings.ties(stage).iter().map(tie).collect::<String>()
            )?;
        }
        html += "</div></div>";
    } else if standings.rows.len() <= MAX_CROSS_TABLE {
        html +=
            "<h2>Cross table</h2><p class=\"quiet\">Wins-draws-losses of each row against each column.</p>";
        html += &table("cross", &standings.cross_table(), |row, column, text| {
            let other = column.checked_sub(2).and_then(|column| standings.rows.get(column));
            match other.and_then(|other| state.results(standings.rows[row].index, other.index)) {
                Some(results) if results.wins > results.losses => {
                    format!("<span class=\"ahead\">{text}</span>")
                }
                Some(results) if results.wins < results.losses => {
                    format!("<span class=\"behind\">{text}</span>")
                }
                _ => text,
            }
        });
    }
    for entry in &state.plan.entries {
        if let Some(error) = &entry.error {
            write!(html, "<h2>{} did not play</h2><pre>{}</pre>", escaped(&entry.name), escaped(error))?;
        }
    }
    Ok(html)
}

/// `decorate` is given each body cell's row, column and escaped text.
fn table(class: &str, grid: &Grid, decorate: impl Fn(usize, usize, String) -> String) -> String {
    let header: String = grid[0].iter().map(|text| format!("<th>{}</th>", escaped(text))).collect();
    let row = |(row, cells): (usize, &Vec<String>)| {
        let cell =
            |(column, text): (usize, &String)| format!("<td>{}</td>", decorate(row, column, escaped(text)));
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let rows: String = grid[1..].iter().enumerate().map(row).collect();
    format!("<div class=\"scroll\"><table class=\"{class}\"><tr>{header}</tr>{rows}</table></div>")
}

fn games_table(rows: &str) -> String {
    let header = "<th>Replay</th><th>Player 1</th><th>Score</th><th>Player 2</th><th>Map</th>";
    format!("<div class=\"scroll\"><table class=\"games\"><tr>{header}</tr>{rows}</table></div>")
}

fn game_row(record: &Record) -> String {
    let [one, two] = Seat::BOTH.map(|seat| {
        let fault = record.conduct[seat].fault.map(|kind| format!(" <em>{kind}</em>")).unwrap_or_default();
        let class = if record.winner == Some(seat) { " class=\"through\"" } else { "" };
        format!("<td{class}>{}{fault}</td>", escaped(&record.players[seat]))
    });
    let (id, [left, right], map) =
        (record.id(), record.scores.0, escaped(record.map.as_deref().unwrap_or_default()));
    format!(
        "<tr><td><a href=\"replay.html?game={id}\">{id}</a></td>{one}<td>{left}-{right}</td>{two}<td>{map}</td></tr>\n"
    )
}

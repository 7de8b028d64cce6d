//! A tournament as static pages: the standings, a page for each entry, all the games, and their replays.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Standings;
use super::aliases::Aliases;
use super::replays::write_replay;
use super::stages::stages;
use super::standings::Row;
use crate::pages::{self, Entrant, EntryPage, GameRow, HeadToHeadCell, Overview, Ranked};
use crate::tally::describe_faults;
use crate::text::{self, joined};
use crate::tournament::TournamentFolder;
use crate::tournament::entry::Entry;
use crate::tournament::journal::{self, Record};
use crate::tournament::{System, distinct_names};
use crate::visualizer::web::page;

const GAMES_PER_PAGE: usize = 500;
/// The most players in a cross table. There is a limit because the table grows with the square of the players.
const MAX_CROSS_TABLE: usize = 250;
/// The most rows for games with no replay, over all the entries' pages. The pages are built in memory, so they need a
/// limit.
const MOST_UNKEPT_ROWS: usize = 200_000;

pub struct Site<'a> {
    standings: &'a Standings<'a>,
    /// The tournament's folder.
    source: &'a TournamentFolder,
    /// The folder for the pages, if they are public. Public pages show no errors, stderr or paths.
    public: Option<&'a Path>,
    /// The players, in the order in which the schedule numbers them.
    entrants: Vec<Entrant>,
    absent: Vec<(String, Option<String>)>,
    /// The name of the map that a game with no `--map` was played on, if that is known.
    default_map: Option<String>,
    written: HashSet<PathBuf>,
}

impl<'a> Site<'a> {
    pub fn new(
        standings: &'a Standings<'a>,
        source: &'a TournamentFolder,
        public: Option<&'a Path>,
        aliases: &Aliases,
    ) -> Site<'a> {
        let entries = &standings.state.plan.entries;
        let shown = |id: &str| match public {
            Some(_) => aliases.get(id).cloned().unwrap_or_else(|| without_paths(id, 2)),
            None => id.to_owned(),
        };
        // A name that a student chose may well be their own, so it is not shown beside an alias.
        let name = |entry: &Entry| match aliases.get(&entry.id) {
            Some(alias) => public.is_none().then(|| alias.clone()),
            None => entry.chosen_name().map(str::to_owned),
        };
        let ids: Vec<_> = entries.iter().map(|entry| (shown(&entry.id), shown(&entry.id))).collect();
        let (mut entrants, mut absent) = (Vec::new(), Vec::new());
        for (entry, id) in entries.iter().zip(distinct_names(&ids)) {
            match &entry.error {
                Some(error) => absent.push((id, Some(error.clone()).filter(|_| public.is_none()))),
                None => entrants.push(Entrant { id, name: name(entry) }),
            }
        }
        let plan = &standings.state.plan;
        // An option such as --size may replace the default map.
        let game = source.games.find(&plan.game).ok().filter(|_| plan.options.is_empty());
        let default_map = game.and_then(|game| game.info().default_map().map(str::to_owned));
        Site { standings, source, public, entrants, absent, default_map, written: HashSet::new() }
    }

    fn folder(&self) -> &'a Path {
        self.public.unwrap_or(&self.source.path)
    }

    fn summary(&self) -> String {
        self.standings.summary(self.public.is_some())
    }

    fn write_page(&mut self, name: &str, html: &str) -> Result<()> {
        let path = self.folder().join(name);
        text::write(&path, html)?;
        self.written.insert(path);
        Ok(())
    }

    pub fn write(mut self) -> Result<()> {
        let (state, summary) = (self.standings.state, self.summary());
        let game_pages = (state.played() as usize).div_ceil(GAMES_PER_PAGE);
        let mut games_of: Vec<Vec<GameRow>> = vec![Vec::new(); self.entrants.len()];
        let most_unkept = MOST_UNKEPT_ROWS / self.entrants.len();
        // The first page of games is part of the index. Later ones are written as they fill.
        let (mut first_games, mut games, mut count, mut watchable) = (Vec::new(), Vec::new(), 0, 0);
        journal::read(&self.source.path, |record| {
            let game = self.game_row(&record)?;
            for &player in &game.players.0 {
                if game.can_be_watched || games_of[player].len() < most_unkept {
                    games_of[player].push(game.clone());
                }
            }
            count += 1;
            watchable += usize::from(game.can_be_watched);
            if count <= GAMES_PER_PAGE { &mut first_games } else { &mut games }.push(game);
            if games.len() == GAMES_PER_PAGE || !games.is_empty() && count as u64 == state.played() {
                let number = count.div_ceil(GAMES_PER_PAGE);
                let html = pages::games_page(
                    &summary,
                    &self.entrants,
                    std::mem::take(&mut games),
                    number,
                    game_pages,
                );
                self.write_page(&format!("games-{number}.html"), &html)?;
            }
            Ok(())
        })?;
        for row in &self.standings.rows {
            let html = pages::entry_page(self.entry_page(row, std::mem::take(&mut games_of[row.index])));
            self.write_page(&self.entrants[row.index].file(), &html)?;
        }
        self.write_page("replay.html", &page::shared_replay())?;
        let index = pages::index_page(self.overview(first_games, game_pages, count - watchable));
        self.write_page("index.html", &index)?;
        self.remove_stale_pages();
        Ok(())
    }

    fn game_row(&mut self, record: &Record) -> Result<GameRow> {
        let players = self.standings.state.scheduled(record).seats;
        let never_moved = |seat| self.standings.state.never_moved(players[seat]);
        let is_void = players.seats().filter(|&seat| record.ranks[seat] == 1).all(never_moved);
        let mut can_be_watched = record.logged;
        if record.logged {
            let path = self.folder().join(format!("replays/{}.js", record.id()));
            let entrants = players.map(|&player| &self.entrants[player]);
            can_be_watched =
                write_replay(&path, self.source, record, &entrants, is_void, self.public.is_some())?;
            self.written.extend(can_be_watched.then_some(path));
        }
        Ok(GameRow {
            id: record.id(),
            players,
            faults: record.conduct.map(|conduct| conduct.fault),
            scores: record.scores.clone(),
            ranks: record.ranks.clone(),
            is_void,
            map: record
                .map
                .as_ref()
                .map(|map| if self.public.is_some() { without_paths(map, 1) } else { map.clone() })
                .or_else(|| self.default_map.clone()),
            can_be_watched,
        })
    }

    fn overview(&self, first_games: Vec<GameRow>, game_pages: usize, unkept_games: usize) -> Overview<'_> {
        let (standings, state) = (self.standings, self.standings.state);
        let has_cross_table = standings.has_cross_table(MAX_CROSS_TABLE);
        let cross_row =
            |row: &Row| standings.rows.iter().map(|other| self.meeting(row.index, other.index)).collect();
        let ids: Vec<String> = self.entrants.iter().map(|entrant| entrant.id.clone()).collect();
        Overview {
            summary: self.summary(),
            entrants: &self.entrants,
            seats: state.plan.seats,
            champion: standings.champion().map(|row| row.index),
            ranking: standings.rows.iter().map(ranked).collect(),
            notes: [vec![standings.ranking_rule().to_owned()], standings.notes(&ids)].concat(),
            stages: stages(state),
            is_knockout: state.plan.system == System::Knockout,
            cross_table: has_cross_table.then(|| standings.rows.iter().map(cross_row).collect()),
            absent: &self.absent,
            first_games,
            game_pages,
            unkept_games,
        }
    }

    fn meeting(&self, player: usize, opponent: usize) -> Option<HeadToHeadCell> {
        let results = self.standings.state.results(player, opponent)?;
        Some(HeadToHeadCell {
            opponent,
            results: results.to_string(),
            lead: results.wins.cmp(&results.losses),
        })
    }

    fn entry_page(&self, row: &Row, games: Vec<GameRow>) -> EntryPage<'_> {
        EntryPage {
            summary: self.summary(),
            entrants: &self.entrants,
            seats: self.standings.state.plan.seats,
            own: ranked(row),
            meetings: self
                .standings
                .rows
                .iter()
                .filter_map(|other| self.meeting(row.index, other.index))
                .collect(),
            unlisted_games: row.games.saturating_sub(games.len() as u64),
            games,
        }
    }

    /// Removes pages and replays that this run did not produce. An update can withdraw an entry or leave fewer games.
    fn remove_stale_pages(&self) {
        let names: HashSet<_> = self.written.iter().filter_map(|path| path.file_name()).collect();
        for pattern in ["entries/*.html", "replays/[0-9]*-[0-9]*.js", "games-[0-9]*.html"] {
            let pattern = format!("{}/{pattern}", glob::Pattern::escape(&self.folder().to_string_lossy()));
            for path in glob::glob(&pattern).into_iter().flatten().flatten() {
                if path.file_name().is_some_and(|name| !names.contains(name)) {
                    std::fs::remove_file(path).ok();
                }
            }
        }
    }
}

fn ranked(row: &Row) -> Ranked {
    Ranked {
        player: row.index,
        rank: row.rank,
        points: row.points.zip(row.results),
        points_for_byes: row.for_byes,
        stages_won: row.stages_won,
        faults: Some(describe_faults(row.faults)).filter(|_| !row.faults.is_empty()),
        rating: row.rating,
        games: row.games,
        mean_ms: row.mean_ms,
        slowest_ms: row.slowest_ms,
    }
}

/// Shortens each path in `text` to its last `parts` components.
fn without_paths(text: &str, parts: usize) -> String {
    let shorten = |word: &str| {
        let all: Vec<&str> = word.split('/').filter(|part| !["", ".", ".."].contains(part)).collect();
        all[all.len().saturating_sub(parts)..].join("/")
    };
    joined(text.split(' ').map(shorten), " ")
}

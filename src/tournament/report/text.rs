//! The standings as text for the terminal. The web page uses some of the same sentences.

use super::Standings;
use super::stages::stages;
use super::standings::Row;
use crate::pages::{Measure, ShownRating, cross_table_title};
use crate::tally::describe_faults;
use crate::text::{Table, aligned, counted, indented, joined, printable};
use crate::tournament::System;
use crate::tournament::schedule::game_count;

/// The most players in a cross table on the terminal. A larger table is shown only on the web page.
const MAX_CROSS_TABLE: usize = 12;
const WIDTH: usize = 100;

impl Standings<'_> {
    /// One line with the game, the system, the number of games and the seed. A public page leaves the seed out, because
    /// every game's secrets are derived from it.
    pub(super) fn summary(&self, is_public: bool) -> String {
        let (plan, played) = (&self.state.plan, self.state.played());
        let system = match plan.system {
            System::RoundRobin => "round robin",
            System::Gauntlet => "gauntlet",
            System::Swiss => "Swiss",
            System::Knockout => "knockout",
            System::Comparison => "comparison",
        };
        let games = match game_count(plan) {
            total if total == played || plan.system == System::Comparison => counted(played, "game"),
            total => format!("{played} of {total} games"),
        };
        let seed = if is_public { String::new() } else { format!(", seed {}", plan.seed) };
        match plan.seats {
            1 => format!("{}, solo, {games}{seed}", plan.game),
            2 => format!("{}, {system}, {games}{seed}", plan.game),
            seats => format!("{}, {seats} seats, {system}, {games}{seed}", plan.game),
        }
    }

    pub(super) fn ranking_rule(&self) -> &'static str {
        match self.state.plan.system {
            _ if self.state.plan.seats == 1 => "Ranked by mean score.",
            _ if self.state.plan.seats > 2 => {
                "Ranked by Elo, which comes from who finished ahead of whom. A game's points run from 0 for last place \
                 to 1 for first. A win is first place alone, and a draw is a shared first place."
            }
            System::RoundRobin => "Ranked by points (1 for a win, ½ for a draw), then by Elo.",
            System::Gauntlet | System::Comparison => "Ranked by Elo, since the players did not all meet.",
            System::Swiss => {
                "Each stage pairs players with like points. Ranked by points (1 for a win, ½ for a draw, and a whole \
                 pairing's for a bye), then by Elo, which weighs whom each player met."
            }
            System::Knockout => {
                "A pairing goes to the player with more points, then to the higher sum of scores, then by lot. \
                 Ranked by stages won, then by Elo."
            }
        }
    }

    /// The winner, once every game has been played, unless first place is shared.
    pub(super) fn champion(&self) -> Option<&Row<'_>> {
        let is_contest = !matches!(self.state.plan.system, System::Gauntlet | System::Comparison);
        let is_decided =
            self.state.open_stage().is_none() && self.rows.get(1).is_some_and(|second| second.rank > 1);
        self.rows
            .first()
            .filter(|first| is_contest && is_decided && !self.state.totals[first.index].never_moved())
    }

    /// Builds the table of standings. The first row is the header.
    fn table(&self) -> Table {
        let measure = Measure::of(self.state.plan.seats);
        let results: &[&str] = if measure == Measure::Elo { &["Points", "W-D-L"] } else { &["Games"] };
        let header =
            [&["#", "Name", measure.heading(), "95% interval"], results, &["Mean ms", "Max ms", "Faults"]];
        let cells = |row: &Row| {
            let ShownRating { value, low, high, .. } = row.rating;
            let [value, low, high] = [value, low, high].map(|figure| match measure {
                Measure::Elo => format!("{:+}", figure.round() as i64),
                Measure::MeanScore => measure.text(figure),
            });
            let mut cells = vec![row.rank.to_string(), row.entry.label(), value, format!("{low} to {high}")];
            match row.points.zip(row.results) {
                Some((points, results)) => cells.extend([points.to_string(), results.to_string()]),
                None => cells.push(row.games.to_string()),
            }
            cells.extend([row.mean_ms, row.slowest_ms].map(|time| format!("{time:.1}")));
            cells.push(describe_faults(row.faults));
            cells
        };
        let header = header.concat().into_iter().map(str::to_owned).collect();
        [header].into_iter().chain(self.rows.iter().map(cells)).collect()
    }

    /// Notes on what the table cannot show, such as points for byes, lenient builds and repeated games.
    pub(super) fn notes(&self, ids: &[String]) -> Vec<String> {
        let id_of = |row: &Row| &ids[row.index];
        let rested = self.rows.iter().filter(|row| row.for_byes > 0);
        let list = joined(rested.map(|row| format!("{} {}", id_of(row), row.for_byes)), ", ");
        let forgiven = joined(self.rows.iter().filter(|row| row.lenient_build).map(id_of), ", ");
        let still = self.rows.iter().filter(|row| self.state.totals[row.index].never_moved());
        let waiting =
            self.state.plan.players().zip(ids).filter(|(entry, _)| entry.pending.is_some()).map(|(_, id)| id);
        let repeats = Some(self.state.repeats()).filter(|&repeats| repeats > 0);
        let anchors = self.state.plan.anchored().unwrap_or_default();
        let anchors = anchors.iter().map(|&(player, elo)| format!("{} at {elo}", ids[player]));
        let notes = [
            ("Points for byes", list),
            ("Built only because of --lenient-build", forgiven),
            ("Games that only repeated another, and do not count for Elo", joined(repeats, "")),
            (
                "Never made a legal move, and so earned no points and ranks last",
                joined(still.map(id_of), ", "),
            ),
            ("Waiting for games that this machine could not play", joined(waiting, ", ")),
            ("Elo is anchored on", joined(anchors, ", ")),
        ];
        notes
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(label, list)| format!("{label}: {list}."))
            .collect()
    }

    /// Builds the cross table: the wins, draws and losses of each row's player against each column's player.
    fn cross_table(&self) -> Table {
        let header = [String::new(), String::new()]
            .into_iter()
            .chain((1..=self.rows.len()).map(|place| place.to_string()));
        let cells = |(place, row): (usize, &Row)| {
            let against = |other: &Row| {
                self.state.results(row.index, other.index).map_or("·".to_owned(), |it| it.to_string())
            };
            [place.to_string(), row.entry.label()].into_iter().chain(self.rows.iter().map(against)).collect()
        };
        [header.collect()].into_iter().chain((1..).zip(&self.rows).map(cells)).collect()
    }

    pub fn text(&self) -> String {
        let table = self.table();
        let mut text =
            format!("{}\n\n{}", printable(&self.summary(false)), aligned(&table, &[1, table[0].len() - 1]));
        let ids: Vec<String> = self.state.plan.players().map(|entry| entry.id.clone()).collect();
        text += &indented(&textwrap::fill(self.ranking_rule(), WIDTH), "");
        text.extend(self.notes(&ids).iter().map(|note| indented(note, "")));
        for stage in stages(self.state) {
            text += &format!("\n{}\n", stage.title);
            for mut pairing in stage.pairings {
                pairing.sides.sort_by_key(|side| !side.has_won);
                let verb = if pairing.sides[0].has_won { " beat " } else { " and " };
                let sides = joined(
                    pairing.sides.iter().map(|side| format!("{} ({})", ids[side.player], side.points)),
                    verb,
                );
                text += &indented(format!("{sides}  {}", pairing.decided).trim_end(), "  ");
            }
        }
        if self.has_cross_table(MAX_CROSS_TABLE) {
            text += &format!(
                "\n{}\n{}",
                cross_table_title(self.state.plan.seats),
                aligned(&self.cross_table(), &[1])
            );
        }
        if let Some(champion) = self.champion() {
            text += &indented(&format!("\nChampion: {}", champion.entry.label()), "");
        }
        for entry in &self.state.plan.entries {
            if let Some(error) = &entry.error {
                text += &indented(&format!("\n{} did not play: {error}", entry.id), "");
            }
            if let Some(problem) = &entry.pending {
                text += &indented(&format!("\n{} is pending: {problem}", entry.id), "");
            }
        }
        text
    }
}

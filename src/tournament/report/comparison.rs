//! The result of `referee compare`, in words and as JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::games::{FaultKind, Seat, SeatList};
use crate::stats::Estimate;
use crate::tally::{Results, Totals, describe_faults};
use crate::text::{Table, aligned, counted, indented, joined, rounded};
use crate::tournament::compare::spec_of;
use crate::tournament::{Comparison, Field, Verdict};

pub struct Report<'a> {
    pub comparison: &'a Comparison,
    pub field: &'a Field,
}

impl Report<'_> {
    fn verdict(&self) -> String {
        let [new, old] = [0, 1].map(|index| &self.field.players[index].0);
        let it = self.comparison;
        match (it.verdict(), it.test) {
            (Verdict::NoContest, _) => {
                let broken = &self.field.players[it.broken_opponent().unwrap_or(1)].0;
                format!("No contest: {broken} never made a legal move, so these games say nothing of {new}.")
            }
            (Verdict::Weaker, _) if it.never_moved(0) => {
                format!("{new} is weaker than {old}: it never made a legal move.")
            }
            (Verdict::Stronger, _) => format!("{new} is stronger than {old}."),
            (Verdict::Weaker, _) => format!("{new} is weaker than {old}."),
            (Verdict::NotStronger, Some(test)) if it.estimate().is_some_and(|found| found.elo > 0.0) => {
                format!("{new} is not stronger than {old} by as much as {} Elo.", test.elo1)
            }
            (Verdict::NotStronger, Some(test)) => {
                format!("{new} is not stronger than {old}: any gain is less than {} Elo.", test.elo1)
            }
            (Verdict::NotWeaker, Some(test)) => {
                format!("{new} is not weaker than {old} by as much as {} Elo.", -test.elo0)
            }
            _ if it.is_mixed() => format!(
                "Undecided: one of {new} and {old} does better on more seeds, and the other has the higher mean score."
            ),
            _ if it.is_always_the_same() => {
                format!("Undecided: {new} and {old} played the same games again and again.")
            }
            _ if it.is_always_level() => {
                format!("Undecided: {new} and {old} did equally well in every pair.")
            }
            (_, Some(test)) => format!(
                "Undecided: the test of {new} against {old} reached --max-games before it could choose between a gain of {} and of {} Elo.",
                test.elo0, test.elo1
            ),
            (_, None) => {
                let standing = match it.estimate().map(|found| found.elo) {
                    Some(elo) if elo > 0.0 => format!("{new} leads {old}"),
                    Some(elo) if elo < 0.0 => format!("{old} leads {new}"),
                    _ => format!("{new} and {old} are level"),
                };
                format!("Too few games to be sure. So far, {standing}.")
            }
        }
    }

    /// Warnings that help a reader to judge the result: repeated games, and maps on which the seat decides who wins.
    fn notes(&self) -> Vec<String> {
        let it = self.comparison;
        let mut notes = Vec::new();
        if it.repeats() > 0 {
            notes.push(format!(
                "{} only repeated an earlier pair, and do not count as evidence.",
                counted(it.repeats(), "game")
            ));
        }
        let fair_map = self.field.template.game.rules.checklist().fair_map;
        for (map, on_map) in &it.by_map {
            let Some(seat) = on_map.deciding_seat() else { continue };
            let results =
                if seat == Seat::One { on_map.first_seat() } else { on_map.first_seat().reversed() };
            let advice = match fair_map.filter(|&fair| map.as_deref() != Some(fair)) {
                Some(fair) => format!("--map {fair} is often fairer"),
                None => "another start may be fairer".to_owned(),
            };
            notes.push(format!(
                "On {}, the seat decides: player {seat} took {:.0}% of the points. That hides a difference between the players; {advice}.",
                map.as_deref().unwrap_or("this board"),
                100.0 * results.points() / results.games() as f64
            ));
        }
        notes
    }

    /// For each side (0 is NEW) and each kind of fault, the command that replays the first game with that fault.
    fn fault_commands(&self) -> impl Iterator<Item = (usize, FaultKind, String)> {
        let command = |game: u64| spec_of(self.field, game).command_line(Some("fault.jsonl"));
        self.comparison.first_faults.iter().map(move |(&(side, kind), &game)| (side, kind, command(game)))
    }

    fn by_named_map(&self) -> BTreeMap<&str, Results> {
        self.comparison
            .by_map
            .iter()
            .filter_map(|(map, on_map)| Some((map.as_deref()?, self.comparison.results_on(on_map))))
            .collect()
    }

    /// The command that plays one of NEW's losses again.
    fn replay_command(&self) -> Option<String> {
        Some(spec_of(self.field, self.comparison.loss?).command_line(Some("loss.jsonl")))
    }

    /// Says how NEW and OLD did on average, and against whom, if they did not meet each other.
    fn means(&self) -> String {
        let (it, players) = (self.comparison, &self.field.players);
        let of_each = |mean: fn(&Totals) -> f64| {
            let described =
                |(totals, (name, _)): (&Totals, &(String, _))| format!("{name} {}", rounded(mean(totals), 2));
            joined(it.totals[..2].iter().zip(players).map(described), ", ")
        };
        match it.matchup.seats {
            _ if it.matchup.is_head_to_head() => String::new(),
            1 => format!(
                "Both played the same seeds. Mean score: {}.",
                of_each(|totals| totals.scores.value())
            ),
            _ => format!(
                "Both played the same seeds and seats, against {}. --against chooses other opponents.\nMean rank: {}.",
                joined(players[2..].iter().map(|(_, player)| &player.typed), ", "),
                of_each(Totals::mean_rank)
            ),
        }
    }

    pub fn text(&self) -> String {
        let it = self.comparison;
        let line = |label: String, results: &Results| {
            let share = 100.0 * results.points() / results.games().max(1) as f64;
            let counts = [results.wins, results.draws, results.losses].map(|count| count.to_string());
            [label].into_iter().chain(counts).chain([format!("{share:.1}%")]).collect()
        };
        let (unit, [wins, draws, losses]) = match it.matchup.is_head_to_head() {
            true => ("game", ["Wins", "Draws", "Losses"]),
            false => ("pair", ["Better", "Same", "Worse"]),
        };
        let mut results: Table =
            vec![[&self.field.players[0].0, wins, draws, losses, "Score"].map(str::to_owned).into()];
        results.push(line(format!("in {}", counted(it.results().games(), unit)), &it.results()));
        let seats = Seat::first(it.matchup.seats).filter(|_| it.matchup.seats > 1);
        results.extend(seats.map(|seat| line(format!("as player {seat}"), &it.results_in_seat(seat))));
        results.extend(self.by_named_map().iter().map(|(map, results)| line(format!("on {map}"), results)));
        let mut conduct: Table = vec![["", "Mean ms", "Max ms", "Faults"].map(str::to_owned).into()];
        for ((name, _), totals) in self.field.players.iter().zip(&it.totals) {
            let (mean, slowest) = (format!("{:.1}", totals.mean_ms()), format!("{:.1}", totals.slowest_ms()));
            conduct.push(vec![name.clone(), mean, slowest, describe_faults(&totals.faults)]);
        }
        let mut headline = self.verdict();
        for ((name, _), totals) in self.field.players.iter().zip(&it.totals) {
            if let faults @ 1.. = totals.faults.values().sum::<u64>() {
                headline += &format!(
                    "\n{name} was at fault in {faults} of {}.",
                    counted(totals.scores.count, "game")
                );
            }
        }
        let mut text = format!("{headline}\n\n{}\n{}\n", aligned(&results, &[0]), aligned(&conduct, &[0, 3]));
        text += &indented(&self.means(), "");
        match it.estimate().filter(|_| it.has_enough_pairs() && it.verdict() != Verdict::NoContest) {
            Some(estimate) if it.matchup.is_head_to_head() => text += &describe_estimate(estimate),
            Some(estimate) => {
                text += "Counting only the pairs that differ, with the better result as a win:\n  ";
                text += &describe_estimate(estimate);
            }
            None if it.is_mixed() => {}
            None => text += "These games are too little evidence for a rating.\n",
        }
        text.extend(self.notes().iter().map(|note| indented(note, "")));
        text += &format!("Seed {}.\n", self.field.template.seed);
        text.extend(
            self.replay_command().map(|command| format!("\nTo replay a loss:\n{}", indented(&command, "  "))),
        );
        for (side, kind, command) in self.fault_commands() {
            text += &format!(
                "\nTo replay a fault of {} ({kind}):\n{}",
                self.field.players[side].0,
                indented(&command, "  ")
            );
        }
        text
    }

    pub fn json(&self) -> Value {
        let it = self.comparison;
        let player = |index: usize, totals: &Totals| {
            let (name, player) = &self.field.players[index];
            json!({
                "name": name, "player": player.typed.to_string(), "faults": totals.faults,
                "mean_ms": totals.mean_ms(), "slowest_ms": totals.slowest_ms(),
                "mean_score": rounded(totals.scores.value(), 4), "mean_rank": rounded(totals.mean_rank(), 4),
            })
        };
        let fault = |(side, kind, command): (usize, _, _)| json!({"player": (["new", "old", "other"][side.min(2)]), "kind": kind, "command": command});
        let faults: Vec<Value> = self.fault_commands().map(fault).collect();
        let Results { wins, draws, losses } = it.results();
        let mut report = json!({
            "verdict": it.verdict(), "wins": wins, "draws": draws, "losses": losses, "games": it.games,
            "pairs": it.pairs(), "by_seat": SeatList::from_fn(it.matchup.seats, |seat| it.results_in_seat(seat)), "by_map": self.by_named_map(),
            "new": player(0, &it.totals[0]), "old": player(1, &it.totals[1]),
            "test": it.test, "llr": it.test.map(|test| test.llr(&it.tested_pairs())),
            "same_game": it.is_always_the_same(), "repeats": it.repeats(), "notes": self.notes(), "replay_faults": faults, "seed": self.field.template.seed, "replay_loss": self.replay_command(),
        });
        if let (Some(report), Value::Object(estimate)) = (report.as_object_mut(), json!(it.estimate())) {
            report.extend(estimate);
            for figure in report.values_mut().filter(|value| value.is_f64()) {
                *figure = json!(figure.as_f64().map(|figure| rounded(figure, 4)));
            }
        }
        report
    }
}

fn describe_estimate(estimate: Estimate) -> String {
    let whole = |elo: f64| format!("{:+}", elo.round() as i64);
    let interval = match (estimate.elo_low.map(whole), estimate.elo_high.map(whole)) {
        (Some(low), Some(high)) => format!("95% interval {low} to {high}"),
        (Some(low), None) => format!("at least {low}, with 95% confidence"),
        (None, Some(high)) => format!("at most {high}, with 95% confidence"),
        (None, None) => "too few games for an interval".to_owned(),
    };
    format!(
        "Elo {} ({interval}). Likelihood of superiority {:.1}%.\n",
        whole(estimate.elo),
        100.0 * estimate.los
    )
}

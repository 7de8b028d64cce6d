//! What is handed back to each student, and the teacher's tables.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::autograder::{gradescope, junit};
use super::evidence::{Evidence, KeptGame, add_faults};
use super::folder::{GradesFolder, StoredMarks};
use super::rubric::{ItemKind, Rubric};
use super::sheet::{GradeRow, Sheet};
use crate::games::Seat;
use crate::games::registry::Registry;
use crate::log::{Reader, Redaction};
use crate::pages::{Feedback, ItemFeedback, Problem, Watchable, feedback_page};
use crate::process::os;
use crate::text::{capitalized, counted, file_stem, joined, last_lines, lock, write};
use crate::visualizer::Timeline;
use crate::visualizer::web::page;
use crate::workshop::check::Finding;

const STDERR_LINES: usize = 20;

impl Sheet<'_> {
    pub fn publish(&self, folder: &GradesFolder) -> Result<()> {
        write(&folder.path.join("grades.json"), &self.json()?)?;
        folder.write_table(&self.csv()?)?;
        let rows = Mutex::new(self.rows.iter());
        let hand_back_all = || {
            while let Some(row) = { lock(&rows).next() } {
                self.hand_back(row, folder)?;
            }
            Ok(())
        };
        // Use every core, because drawing the replays is most of the work and no games are running now.
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..os::cores()).map(|_| scope.spawn(hand_back_all)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn hand_back(&self, row: &GradeRow, folder: &GradesFolder) -> Result<()> {
        if row.submission.is_none() {
            return Ok(());
        }
        let stem = file_stem(row.id);
        let mut paths = vec![
            format!("feedback/{stem}.html"),
            format!("junit/{stem}.xml"),
            format!("gradescope/{stem}/results.json"),
        ];
        // Gradescope looks for this file in the folder that it names.
        if self.rows.iter().filter(|row| row.submission.is_some()).nth(1).is_none() {
            paths.push("results.json".to_owned());
        }
        let paths = paths.iter().map(|path| folder.path.join(path));
        let Some(score) = row.score() else {
            // Remove any files from an earlier run, so that they are not handed back as this run's feedback.
            let remove = |path: PathBuf| {
                std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
            };
            return paths.filter(|path| path.exists()).try_for_each(remove);
        };
        let feedback = feedback(self.rubric, row, score, &folder.load(row.id)?.unwrap_or_default());
        let results = serde_json::to_string_pretty(&gradescope(&feedback))? + "\n";
        let texts = [&feedback_page(&feedback), &junit(&feedback), &results, &results];
        paths.zip(texts).try_for_each(|(path, text)| write(&path, text))
    }
}

fn feedback(rubric: &Rubric, row: &GradeRow, score: f64, stored: &StoredMarks) -> Feedback {
    let mut problems: Vec<Problem> = Vec::new();
    let mut faults = Vec::new();
    let (mut win, mut loss, mut solo_game) = (None, None::<&KeptGame>, None);
    for item in rubric.items.iter().filter(|_| row.error.is_none()) {
        match (&item.kind, stored.evidence_for(item)) {
            (ItemKind::Checks(_), Some(Evidence::Checks(report))) => {
                for (check, finding) in
                    report.items.iter().filter_map(|check| Some((check, check.finding()?)))
                {
                    let title = format!("Failed check: {}", check.title);
                    if problems.iter().all(|problem| problem.title != title) {
                        problems.push(problem(title, finding, check.fix()));
                    }
                }
            }
            (ItemKind::Match { .. }, Some(Evidence::Match(played))) => {
                played.faults.iter().for_each(|group| add_faults(&mut faults, group.clone()));
                // Rubrics usually go from weak opponents to strong. Show the best win, and the loss that is easiest to
                // fix.
                win = played.win.as_ref().or(win);
                solo_game = solo_game.or(played.solo_game.as_ref());
                if loss.is_none_or(|loss| {
                    !loss.was_at_fault && played.loss.as_ref().is_some_and(|it| it.was_at_fault)
                }) {
                    loss = played.loss.as_ref();
                }
            }
            _ => {}
        }
    }
    faults.sort_by_key(|group| std::cmp::Reverse(group.count));
    for group in &faults {
        let cause = group.finding.cause.as_deref().unwrap_or_default().replace('-', " ");
        let title = format!("{}: in {}", capitalized(&cause), counted(group.count, "game"));
        problems.push(problem(title, &group.finding, group.finding.fix.as_deref()));
    }
    let mut quoted = HashSet::new();
    for problem in problems.iter_mut().filter(|problem| !quoted.insert(problem.stderr.clone())) {
        problem.stderr.clear();
    }
    let items = rubric.items.iter().zip(&row.marks).map(|(item, mark)| ItemFeedback {
        name: item.name.clone(),
        points: mark.points,
        max_points: item.max_points(),
        reason: mark.reason.clone(),
    });
    Feedback {
        id: row.id.to_owned(),
        game: rubric.template.game.name().to_owned(),
        score,
        max_score: rubric.max_score(),
        error: row.error.clone(),
        lenient_build: row.lenient_build,
        items: items.collect(),
        problems,
        games: [("A loss", loss), ("A win", win), ("A game", solo_game)]
            .into_iter()
            .filter_map(|(what, game)| watchable(what, game?, &rubric.template.registry()))
            .collect(),
    }
}

fn problem(title: String, finding: &Finding, fix: Option<&str>) -> Problem {
    Problem {
        title,
        seen: capitalized(&finding.problem),
        fix: fix.map(str::to_owned),
        stderr: without_our_folders(&last_lines(&finding.stderr, STDERR_LINES)),
        command: finding.command.clone(),
    }
}

/// Shortens paths in gridref's folders to their file names. A traceback names the copy of the bot that was played, and
/// that long path means nothing to the student.
fn without_our_folders(text: &str) -> String {
    let shorten = |word: &'_ str| match word.find('/').zip(word.rfind('/')) {
        Some((first, last)) if word.contains("/gridref") => {
            format!("{}{}", &word[..first], &word[last + 1..])
        }
        _ => word.to_owned(),
    };
    text.split_inclusive(char::is_whitespace).map(shorten).collect()
}

/// Makes the replay page of an example game. The opponents' output is hidden, because an opponent may be the teacher's
/// own solution.
fn watchable(what: &str, game: &KeptGame, games: &Registry) -> Option<Watchable> {
    let redaction = Redaction {
        hides: Seat::ALL.into_iter().filter(|&seat| seat != game.seat).collect(),
        ..Redaction::default()
    };
    let (timeline, _) =
        Timeline::read_as(Reader::new("a kept game", Cursor::new(game.log.clone()), games), &redaction)
            .ok()?;
    let start = timeline.start.as_ref()?;
    let opponents =
        start.seats().filter(|&seat| seat != game.seat).map(|seat| &start.players[seat.index()].name);
    let title = match joined(opponents, ", ") {
        _ if start.players.len() == 1 => what.to_owned(),
        opponents => format!("{what} against {opponents}, as player {}", game.seat),
    };
    Some(Watchable { title, page: page::standalone(&timeline) })
}

//! What is handed back to each student, and the teacher's tables.

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::advice::Advice;
use super::autograder::{RESULTS_FILE, gradescope, junit};
use super::evidence::{Evidence, KeptGame, add_faults};
use super::folder::{GradesFolder, StoredMarks};
use super::rubric::{ItemKind, Rubric};
use super::sheet::{GradeRow, GradeStatus, Sheet};
use crate::games::Seat;
use crate::games::registry::Registry;
use crate::log::{JsonLines, Reader, Redaction};
use crate::pages::{Feedback, ItemFeedback, NextStep, Problem, Watchable, feedback_page};
use crate::process::os;
use crate::text::{capitalized, counted, file_stem, joined, last_lines, lock, without_our_paths, write};
use crate::visualizer::Timeline;
use crate::visualizer::web::page;
use crate::workshop::check::Finding;

const STDERR_LINES: usize = 20;

impl Sheet<'_> {
    pub fn publish(&self, folder: &GradesFolder) -> Result<()> {
        write(&folder.path.join("grades.json"), &self.json()?)?;
        folder.write_table("grades", &self.csv()?)?;
        let mut by_submission: BTreeMap<&str, Vec<&GradeRow>> = BTreeMap::new();
        for row in self.rows.iter().filter(|row| row.status != GradeStatus::Earlier) {
            if let Some(submission) = &row.submission {
                by_submission.entry(submission).or_default().push(row);
            } else {
                self.hand_back(row, &StoredMarks::default(), false, folder)?;
            }
        }
        let is_alone = by_submission.len() == 1;
        let waiting = Mutex::new(by_submission.into_iter());
        let hand_back_all = || {
            while let Some((submission, rows)) = { lock(&waiting).next() } {
                let stored = self.with_advice(submission, folder)?;
                for row in rows {
                    self.hand_back(row, &stored, is_alone && row.id == submission, folder)?;
                }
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

    /// Loads a submission's marks, and reviews its example game unless that has been done.
    fn with_advice(&self, submission: &str, folder: &GradesFolder) -> Result<StoredMarks> {
        let mut stored = folder.load(submission)?.unwrap_or_default();
        if let Some(game) = game_to_study(self.rubric, &stored)
            && !stored.advice.as_ref().is_some_and(|advice| advice.is_of(game))
        {
            stored.advice = Some(Advice::of(game, &self.rubric.template.registry()));
            folder.save(submission, &stored)?;
        }
        Ok(stored)
    }

    /// Writes one row's files. `is_alone` says that it is the only submission, as it is on Gradescope.
    fn hand_back(
        &self,
        row: &GradeRow,
        stored: &StoredMarks,
        is_alone: bool,
        folder: &GradesFolder,
    ) -> Result<()> {
        let stem = file_stem(&row.id);
        let mut paths = vec![
            format!("feedback/{stem}.html"),
            format!("junit/{stem}.xml"),
            format!("gradescope/{stem}/results.json"),
        ];
        paths.extend(is_alone.then(|| RESULTS_FILE.to_owned()));
        let paths = paths.iter().map(|path| folder.path.join(path));
        let Some(score) = row.score().filter(|_| row.submission.is_some()) else {
            // Remove any files from an earlier run, so that they are not handed back as this run's feedback.
            let remove = |path: PathBuf| {
                std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
            };
            return paths.filter(|path| path.exists()).try_for_each(remove);
        };
        let feedback = Feedback { id: self.id_and_name(row), ..feedback(self.rubric, row, score, stored) };
        let results = serde_json::to_string_pretty(&gradescope(&feedback))? + "\n";
        let texts = [&feedback_page(&feedback), &junit(&feedback), &results, &results];
        paths.zip(texts).try_for_each(|(path, text)| write(&path, text))
    }
}

/// Returns the example game that a student can learn most from: the first that the bot lost by its moves alone.
fn game_to_study<'a>(rubric: &Rubric, stored: &'a StoredMarks) -> Option<&'a KeptGame> {
    let games = rubric.items.iter().filter_map(|item| match stored.evidence_for(item)? {
        Evidence::Match(played) => played.loss.as_ref().or(played.solo_game.as_ref()),
        Evidence::Checks(_) => None,
    });
    games.into_iter().find(|game| !game.was_at_fault)
}

fn next_step(rubric: &Rubric, stored: &StoredMarks) -> Option<NextStep> {
    let (game, games) = (game_to_study(rubric, stored)?, rubric.template.registry());
    let mut log = Vec::new();
    let reader = Reader::new("a kept game", Cursor::new(game.log.clone()), &games);
    redaction_for(game).play_back(reader, &mut JsonLines::new(&mut log)).ok()?;
    let command = match rubric.template.game.builtins.reviewer {
        Some(_) => format!("referee review {} --seat {}", NextStep::LOG_FILE, game.seat),
        None => format!("visualizer {}", NextStep::LOG_FILE),
    };
    let costliest_move = stored.advice.as_ref().and_then(|advice| advice.costliest_move.clone());
    Some(NextStep { costliest_move, log, command })
}

/// Lists what changed the score after the items were marked, each with its points.
fn changes(row: &GradeRow) -> Vec<(String, f64)> {
    let late = (row.penalty > 0.0).then(|| ("It was handed in late".to_owned(), -row.penalty));
    let adjusted =
        row.adjustments.iter().map(|it| (format!("Your teacher's adjustment: {}", it.reason), it.points));
    late.into_iter().chain(adjusted).collect()
}

fn feedback(rubric: &Rubric, row: &GradeRow, score: f64, stored: &StoredMarks) -> Feedback {
    let mut bugs = Vec::new();
    let mut faults = Vec::new();
    let (mut win, mut loss, mut solo_game) = (None, None::<&KeptGame>, None);
    for item in rubric.items.iter().filter(|_| row.error.is_none()) {
        match (&item.kind, stored.evidence_for(item)) {
            (ItemKind::Checks(_), Some(Evidence::Checks(report))) => {
                for (check, finding) in
                    report.items.iter().filter_map(|check| Some((check, check.finding()?)))
                {
                    add_bug(&mut bugs, format!("Failed check: {}", check.title), finding, check.fix());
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
        add_bug(&mut bugs, title, &group.finding, group.finding.fix.as_deref());
    }
    let mut problems: Vec<Problem> =
        bugs.into_iter().map(|bug| problem(bug.titles.join(". "), bug.finding, bug.fix)).collect();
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
        changes: changes(row),
        next_step: next_step(rubric, stored).filter(|_| row.error.is_none()),
        problems,
        games: [("A loss", loss), ("A win", win), ("A game", solo_game)]
            .into_iter()
            .filter_map(|(what, game)| watchable(what, game?, &rubric.template.registry()))
            .collect(),
    }
}

/// One thing to mend, with a title for each place in which it showed.
struct Bug<'a> {
    titles: Vec<String>,
    finding: &'a Finding,
    fix: Option<&'a str>,
}

/// Adds a finding to `bugs`. If it looks like an earlier one, only its title is added, to that one.
fn add_bug<'a>(bugs: &mut Vec<Bug<'a>>, title: String, finding: &'a Finding, fix: Option<&'a str>) {
    if bugs.iter().any(|bug| bug.titles.contains(&title)) {
        return;
    }
    // Two crashes can have one cause and different errors. The error is the last line of stderr.
    let error =
        |it: &Finding| it.stderr.lines().last().filter(|_| it.problem.contains("crash")).map(str::to_owned);
    let is_same = |known: &Finding| {
        known.cause.is_some() && known.cause == finding.cause && error(known) == error(finding)
    };
    match bugs.iter_mut().find(|bug| is_same(bug.finding)) {
        Some(bug) => bug.titles.push(title),
        None => bugs.push(Bug { titles: vec![title], finding, fix }),
    }
}

fn problem(title: String, finding: &Finding, fix: Option<&str>) -> Problem {
    Problem {
        title,
        seen: capitalized(&without_our_paths(&finding.problem)),
        fix: fix.map(str::to_owned),
        stderr: without_our_paths(&last_lines(&finding.stderr, STDERR_LINES)),
        command: finding.command.clone(),
    }
}

/// Hides the opponents' output, because an opponent may be the teacher's own solution.
fn redaction_for(game: &KeptGame) -> Redaction {
    Redaction {
        hides: Seat::ALL.into_iter().filter(|&seat| seat != game.seat).collect(),
        shortens_paths: true,
        ..Redaction::default()
    }
}

/// Makes the replay page of an example game.
fn watchable(what: &str, game: &KeptGame, games: &Registry) -> Option<Watchable> {
    let redaction = redaction_for(game);
    let (timeline, _) =
        Timeline::read_as(Reader::new("a kept game", Cursor::new(game.log.clone()), games), &redaction)
            .ok()?;
    let start = timeline.start.as_ref()?;
    let opponents =
        start.seats().filter(|&seat| seat != game.seat).map(|seat| &start.players[seat.index()].name);
    let mut opponents: Vec<&String> = opponents.collect();
    opponents.dedup();
    let title = match joined(opponents, ", ") {
        _ if start.players.len() == 1 => what.to_owned(),
        opponents => format!("{what} against {opponents}, as player {}", game.seat),
    };
    Some(Watchable { title, page: page::standalone(&timeline) })
}

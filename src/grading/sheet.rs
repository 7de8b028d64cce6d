//! Everyone's marks: a row for each submission, and for each student on the roster.

use std::collections::HashMap;

use anyhow::Result;

use super::adjustments::Adjustment;
use super::evidence::Evidence;
use super::folder::StoredMarks;
use super::marking::{Marking, MarkingOutcome, Submission};
use super::marks::Mark;
use super::rubric::{Item, Rubric, rounded};
use crate::intake::{Contents, Origin, Roster};

pub struct Sheet<'a> {
    pub rubric: &'a Rubric,
    pub rows: Vec<GradeRow>,
    pub(super) roster: Option<&'a Roster>,
    /// The ids of submissions with identical sources, in groups.
    pub(super) same_sources: Vec<Vec<&'a str>>,
    /// Notes for the teacher on submissions that were matched to a student by name, or whose match is in doubt.
    pub(super) roster_notes: Vec<String>,
    /// The ids of the submissions that are matched to nobody on the roster.
    pub(super) unknown: Vec<String>,
}

#[derive(Clone)]
pub struct GradeRow {
    pub id: String,
    /// The id of the submission whose marks these are. The members of a team share one.
    pub submission: Option<String>,
    pub(super) origin: Origin,
    pub(super) status: GradeStatus,
    /// Why the row scores 0, or has no score.
    pub error: Option<String>,
    /// One mark for each item. A pending row has no marks.
    pub marks: Vec<Mark>,
    pub(super) is_late: bool,
    /// The points that lateness costs.
    pub(super) penalty: f64,
    pub(super) adjustments: Vec<Adjustment>,
    pub lenient_build: bool,
    /// The packages that were installed for the submission, with their versions.
    pub(super) packages: Vec<String>,
    /// What went wrong, if the submission never made a legal move.
    pub(super) first_problem: Option<String>,
    pub(super) was_stopped_by_sandbox: bool,
    pub(super) has_marks_of_version_1: bool,
    /// The student's index in the roster.
    pub(super) student: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GradeStatus {
    Graded,
    Failed,
    Pending,
    Earlier,
    Missing,
}

impl GradeRow {
    /// The total score, or `None` if the row is pending.
    pub fn score(&self) -> Option<f64> {
        let score = (self.earned() - self.penalty + self.adjustment()).max(0.0);
        (self.status != GradeStatus::Pending).then(|| rounded(score))
    }

    /// The points for the items alone.
    pub(super) fn earned(&self) -> f64 {
        self.marks.iter().map(|mark| mark.points).sum()
    }

    pub(super) fn adjustment(&self) -> f64 {
        rounded(self.adjustments.iter().map(|adjustment| adjustment.points).sum())
    }

    fn new(id: &str, status: GradeStatus, error: Option<String>, marks: Vec<Mark>) -> GradeRow {
        GradeRow {
            id: id.to_owned(),
            submission: None,
            origin: Origin::default(),
            status,
            error,
            marks,
            is_late: false,
            penalty: 0.0,
            adjustments: Vec::new(),
            lenient_build: false,
            packages: Vec::new(),
            first_problem: None,
            was_stopped_by_sandbox: false,
            has_marks_of_version_1: false,
            student: None,
        }
    }

    pub(super) fn pending(id: &str, problem: String) -> GradeRow {
        GradeRow::new(id, GradeStatus::Pending, Some(problem), Vec::new())
    }

    pub(super) fn zero(id: &str, status: GradeStatus, error: Option<String>, rubric: &Rubric) -> GradeRow {
        let reason =
            if error.is_some() { "It could not be built or started." } else { "Nothing was handed in." };
        GradeRow::new(id, status, error, vec![Mark::zero(reason); rubric.items.len()])
    }

    /// Makes a row from stored marks. If some games have not been played, the row is pending: they never count as
    /// losses.
    pub(super) fn from_store(
        id: &str,
        status: GradeStatus,
        stored: StoredMarks,
        rubric: &Rubric,
    ) -> GradeRow {
        let marks =
            rubric.items.iter().map(|item| Mark::new(item, id, stored.evidence_for(item)).ok_or(item));
        let evidence = || rubric.items.iter().filter_map(|item| stored.evidence_for(item));
        let row = match marks.collect::<Result<Vec<Mark>, &Item>>() {
            _ if stored.error.is_some() => GradeRow::zero(id, status, stored.error.clone(), rubric),
            Err(item) if item.has_games() => GradeRow::pending(
                id,
                "it has not played this rubric's games; name its submission too".to_owned(),
            ),
            Err(_) => GradeRow::pending(
                id,
                "it is not in the rubric's tournament; add it with `referee tournament --update`".to_owned(),
            ),
            Ok(marks) => {
                let never_moved =
                    marks.iter().any(|mark| mark.never_moved) || evidence().any(Evidence::never_got_going);
                GradeRow {
                    lenient_build: stored.lenient_build,
                    packages: stored.environment.packages().to_vec(),
                    first_problem: evidence()
                        .find_map(Evidence::first_problem)
                        .filter(|_| never_moved)
                        .map(str::to_owned),
                    was_stopped_by_sandbox: evidence().any(Evidence::shows_sandbox_fault),
                    has_marks_of_version_1: rubric.items.iter().any(|item| stored.is_from_version_1(item)),
                    ..GradeRow::new(id, status, None, marks)
                }
            }
        };
        GradeRow { submission: Some(id.to_owned()), origin: stored.origin, ..row }
    }
}

impl<'a> Sheet<'a> {
    pub fn new(
        marking: &'a Marking,
        roster: Option<&'a Roster>,
        adjustments: &[Adjustment],
    ) -> Result<Sheet<'a>> {
        let Marking { rubric, submissions, folder, .. } = marking;
        let mut rows = Vec::new();
        for submission in submissions {
            let id = &*submission.id;
            let row = match submission.verdict.clone() {
                MarkingOutcome::Graded => GradeRow::from_store(
                    id,
                    GradeStatus::Graded,
                    folder.load(id)?.unwrap_or_default(),
                    rubric,
                ),
                MarkingOutcome::Failed(error) => GradeRow::zero(id, GradeStatus::Failed, Some(error), rubric),
                MarkingOutcome::Pending(problem) => GradeRow::pending(id, problem),
            };
            rows.push(GradeRow { submission: Some(id.to_owned()), origin: submission.origin.clone(), ..row });
        }
        for twins in groups(submissions, |contents| &contents.whole) {
            even_out(&mut rows, &twins, rubric);
        }
        let copies = groups(submissions, |contents| &contents.sources);
        let same_sources =
            copies.iter().map(|group| group.iter().map(|&at| &*submissions[at].id).collect()).collect();
        let mut sheet =
            Sheet { rubric, rows, roster, same_sources, roster_notes: Vec::new(), unknown: Vec::new() };
        if let Some(roster) = roster {
            sheet.add_students(roster, marking)?;
        }
        sheet.apply_late_penalty()?;
        sheet.apply_adjustments(adjustments, &marking.earlier_ids())?;
        Ok(sheet)
    }

    /// Finds the late rows, and takes off the rubric's penalty. What the roster says overrides the download, so that a
    /// teacher can give an extension there.
    fn apply_late_penalty(&mut self) -> Result<()> {
        for row in self.rows.iter_mut().filter(|row| row.submission.is_some()) {
            let stated =
                self.roster.zip(row.student).map(|(roster, place)| roster.is_late(place)).transpose()?;
            row.is_late = stated.flatten().or(row.origin.late).unwrap_or(false);
            let penalty = self.rubric.late_penalty.filter(|_| row.is_late);
            row.penalty = penalty.map_or(0.0, |penalty| rounded(penalty.of(row.earned())));
        }
        Ok(())
    }
}

/// Groups the submissions that have the same `hash`, as indices. Groups of one are left out.
fn groups(submissions: &[Submission], hash: fn(&Contents) -> &String) -> Vec<Vec<usize>> {
    let mut by_hash: HashMap<&String, Vec<usize>> = HashMap::new();
    for (at, submission) in submissions.iter().enumerate() {
        if let Some(contents) = &submission.contents {
            by_hash.entry(hash(contents)).or_default().push(at);
        }
    }
    let mut groups: Vec<_> = by_hash.into_values().filter(|group| group.len() > 1).collect();
    groups.sort();
    groups
}

/// Gives identical submissions the mean of their points for each item. Their points can differ because a bot that uses
/// the clock, or its own randomness, plays the same games differently.
fn even_out(rows: &mut [GradeRow], twins: &[usize], rubric: &Rubric) {
    let twins: Vec<usize> =
        twins.iter().copied().filter(|&at| rows[at].status == GradeStatus::Graded).collect();
    for item in 0..rubric.items.len() {
        let points: Vec<f64> = twins.iter().map(|&at| rows[at].marks[item].points).collect();
        if points.iter().any(|other| *other != points[0]) {
            let mean = rounded(points.iter().sum::<f64>() / points.len() as f64);
            for &at in &twins {
                let mark = &mut rows[at].marks[item];
                mark.points = mean;
                mark.reason +=
                    " This code plays differently from run to run, so it gets the mean of its runs.";
            }
        }
    }
}

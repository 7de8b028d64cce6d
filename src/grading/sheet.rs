//! Everyone's marks, with the roster's students matched to the submissions.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::evidence::Evidence;
use super::folder::StoredMarks;
use super::marking::{Marking, MarkingOutcome, Submission};
use super::marks::Mark;
use super::rubric::{Rubric, rounded};
use crate::intake::{Contents, Roster, RosterMatch};

pub struct Sheet<'a> {
    pub rubric: &'a Rubric,
    pub rows: Vec<GradeRow<'a>>,
    pub(super) roster: Option<&'a Roster>,
    /// The ids of submissions with identical sources, in groups.
    pub(super) same_sources: Vec<Vec<&'a str>>,
    /// Notes for the teacher on submissions that were matched to a student by name, or whose match is in doubt.
    pub(super) roster_notes: Vec<String>,
}

pub struct GradeRow<'a> {
    pub id: &'a str,
    /// The submission, or `None` for a student on the roster whose submission was not named in this run.
    pub submission: Option<&'a Submission>,
    pub(super) status: GradeStatus,
    /// Why the row scores 0, or has no score.
    pub error: Option<String>,
    /// One mark for each item. A pending row has no marks.
    pub marks: Vec<Mark>,
    pub lenient_build: bool,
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

impl<'a> GradeRow<'a> {
    /// The total score, or `None` if the row is pending.
    pub fn score(&self) -> Option<f64> {
        (self.status != GradeStatus::Pending)
            .then(|| rounded(self.marks.iter().map(|mark| mark.points).sum()))
    }

    fn new(id: &'a str, status: GradeStatus, error: Option<String>, marks: Vec<Mark>) -> GradeRow<'a> {
        GradeRow {
            id,
            submission: None,
            status,
            error,
            marks,
            lenient_build: false,
            was_stopped_by_sandbox: false,
            has_marks_of_version_1: false,
            student: None,
        }
    }

    fn pending(id: &'a str, problem: String) -> GradeRow<'a> {
        GradeRow::new(id, GradeStatus::Pending, Some(problem), Vec::new())
    }

    fn zero(id: &'a str, status: GradeStatus, error: Option<String>, rubric: &Rubric) -> GradeRow<'a> {
        let reason =
            if error.is_some() { "It could not be built or started." } else { "Nothing was handed in." };
        GradeRow::new(id, status, error, vec![Mark::zero(reason); rubric.items.len()])
    }

    /// Makes a row from stored marks. If some games have not been played, the row is pending: they never count as
    /// losses.
    fn from_store(id: &'a str, status: GradeStatus, stored: StoredMarks, rubric: &Rubric) -> GradeRow<'a> {
        if stored.error.is_some() {
            return GradeRow::zero(id, status, stored.error, rubric);
        }
        let marks = rubric.items.iter().map(|item| Mark::new(item, stored.evidence_for(item)?));
        let Some(marks) = marks.collect() else {
            return GradeRow::pending(
                id,
                "it has not played this rubric's games; name its submission too".to_owned(),
            );
        };
        let mut evidence = rubric.items.iter().filter_map(|item| stored.evidence_for(item));
        GradeRow {
            lenient_build: stored.lenient_build,
            was_stopped_by_sandbox: evidence.any(Evidence::shows_sandbox_fault),
            has_marks_of_version_1: rubric.items.iter().any(|item| stored.is_from_version_1(item)),
            ..GradeRow::new(id, status, None, marks)
        }
    }
}

impl<'a> Sheet<'a> {
    pub fn new(marking: &'a Marking, roster: Option<&'a Roster>) -> Result<Sheet<'a>> {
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
            rows.push(GradeRow { submission: Some(submission), ..row });
        }
        for twins in groups(submissions, |contents| &contents.whole) {
            even_out(&mut rows, &twins);
        }
        let copies = groups(submissions, |contents| &contents.sources);
        let same_sources = copies.iter().map(|group| group.iter().map(|&at| rows[at].id).collect()).collect();
        let mut sheet = Sheet { rubric, rows, roster, same_sources, roster_notes: Vec::new() };
        if let Some(roster) = roster {
            sheet.add_roster(roster, marking)?;
        }
        Ok(sheet)
    }

    /// Matches the rows to the roster, and adds a row for each student whose submission was not named. A student who
    /// was graded in an earlier run keeps those marks.
    fn add_roster(&mut self, roster: &'a Roster, marking: &Marking) -> Result<()> {
        let named: Vec<_> = marking.submissions.iter().map(|it| (it.id.clone(), it.site)).collect();
        let mut doubts = HashMap::new();
        for (row, found) in self.rows.iter_mut().zip(roster.match_up(&named)) {
            row.student = found.student();
            self.roster_notes.extend(found.note(row.id, roster));
            if let RosterMatch::Doubt { students, .. } = found {
                doubts.extend(students.into_iter().map(|place| (place, row.id)));
            }
        }
        let mut earlier = Vec::new();
        for id in marking.earlier_ids() {
            earlier.extend(marking.folder.load(&id)?.map(|stored| (id, stored.site)));
        }
        let places = roster.match_up(&earlier).into_iter().map(|found| found.student());
        let earlier: HashMap<Option<usize>, &String> = places.zip(earlier.iter().map(|(id, _)| id)).collect();
        let matched: HashSet<usize> = self.rows.iter().filter_map(|row| row.student).collect();
        for (place, student) in
            roster.students.iter().enumerate().filter(|(place, _)| !matched.contains(place))
        {
            let stored = earlier.get(&Some(place)).map(|id| marking.folder.load(id)).transpose()?.flatten();
            let row = match (doubts.get(&place), stored) {
                (Some(id), _) => GradeRow::pending(
                    &student.id,
                    format!("{id} may be this student's; put that id in the roster"),
                ),
                (None, Some(stored)) => {
                    GradeRow::from_store(&student.id, GradeStatus::Earlier, stored, self.rubric)
                }
                (None, None) => GradeRow::zero(&student.id, GradeStatus::Missing, None, self.rubric),
            };
            self.rows.push(GradeRow { student: Some(place), ..row });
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
fn even_out(rows: &mut [GradeRow], twins: &[usize]) {
    let twins: Vec<usize> =
        twins.iter().copied().filter(|&at| rows[at].status == GradeStatus::Graded).collect();
    let Some(&first) = twins.first() else { return };
    for item in 0..rows[first].marks.len() {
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

//! Gives each student on the roster the marks of their own or their team's submission, and their adjustments.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};

use super::adjustments::Adjustment;
use super::marking::Marking;
use super::sheet::{GradeRow, GradeStatus, Sheet};
use crate::intake::{Roster, RosterMatch, team_key};
use crate::text::{file_stem, joined, quoted};

/// The submissions that each student and each team handed in, as indices into one list of rows.
#[derive(Default)]
struct Claims {
    of_student: HashMap<usize, BTreeSet<usize>>,
    of_team: HashMap<String, BTreeSet<usize>>,
    /// For each student, a submission that may or may not be theirs.
    doubts: HashMap<usize, usize>,
}

impl Claims {
    fn new(roster: &Roster, matches: &[RosterMatch]) -> Claims {
        let mut claims = Claims::default();
        for (at, found) in matches.iter().enumerate() {
            for place in found.students() {
                claims.of_student.entry(place).or_default().insert(at);
                if let Some(team) = roster.team(place) {
                    claims.of_team.entry(team_key(team)).or_default().insert(at);
                }
            }
            if let RosterMatch::Doubt { students, .. } = found {
                claims.doubts.extend(students.iter().map(|&place| (place, at)));
            }
        }
        claims
    }

    /// Returns a student's own submissions, or else those of their team.
    fn of(&self, roster: &Roster, place: usize) -> Vec<usize> {
        let of_team = || self.of_team.get(&team_key(roster.team(place)?));
        self.of_student.get(&place).or_else(of_team).into_iter().flatten().copied().collect()
    }
}

fn match_rows(roster: &Roster, rows: &[GradeRow]) -> Vec<RosterMatch> {
    roster.match_up(&rows.iter().map(|row| (row.id.clone(), row.origin.clone())).collect::<Vec<_>>())
}

/// Takes a hand-in that cannot be built away from its student, if their team has another. One member often hands in the
/// program, and another only the report. Returns a note for each.
fn set_aside_failures(roster: &Roster, rows: &mut [GradeRow], matches: &mut [RosterMatch]) -> Vec<String> {
    let claims = Claims::new(roster, matches);
    let mut notes = Vec::new();
    for at in (0..rows.len()).filter(|&at| rows[at].status == GradeStatus::Failed).collect::<Vec<_>>() {
        let of_team = rows[at].student.and_then(|place| claims.of_team.get(&team_key(roster.team(place)?)));
        if let Some(&other) =
            of_team.into_iter().flatten().find(|&&it| rows[it].status != GradeStatus::Failed)
        {
            notes.push(format!(
                "{} cannot play, so its student gets the mark of their team's {}.",
                rows[at].id, rows[other].id
            ));
            (rows[at].student, matches[at]) = (None, RosterMatch::Unknown);
        }
    }
    notes
}

impl Sheet<'_> {
    /// Matches the rows to the roster, and adds a row for each other student. A student whose submission was graded in
    /// an earlier run keeps those marks.
    pub(super) fn add_students(&mut self, roster: &Roster, marking: &Marking) -> Result<()> {
        let mut matches = match_rows(roster, &self.rows);
        for (row, found) in self.rows.iter_mut().zip(&matches) {
            row.student = found.student();
            self.roster_notes.extend(found.note(&row.id, roster));
            self.unknown.extend(found.students().is_empty().then(|| row.id.clone()));
        }
        self.roster_notes.extend(set_aside_failures(roster, &mut self.rows, &mut matches));
        let mut earlier = Vec::new();
        for id in marking.earlier_ids() {
            let stored = marking.folder.load(&id)?;
            earlier.extend(
                stored.map(|stored| GradeRow::from_store(&id, GradeStatus::Earlier, stored, self.rubric)),
            );
        }
        let (now, before) =
            (Claims::new(roster, &matches), Claims::new(roster, &match_rows(roster, &earlier)));
        let has_row: BTreeSet<usize> = self.rows.iter().filter_map(|row| row.student).collect();
        for (place, student) in
            roster.students.iter().enumerate().filter(|(place, _)| !has_row.contains(place))
        {
            // A student's own submission counts before a teammate's, even if it was not named in this run.
            let is_own_earlier =
                before.of_student.contains_key(&place) && !now.of_student.contains_key(&place);
            let found: Vec<&GradeRow> = match now.of(roster, place) {
                named if named.is_empty() || is_own_earlier => {
                    before.of(roster, place).iter().map(|&at| &earlier[at]).collect()
                }
                named => named.iter().map(|&at| &self.rows[at]).collect(),
            };
            let row = match (now.doubts.get(&place), &found[..]) {
                (Some(&at), _) => {
                    let problem =
                        format!("{} may be this student's; put that id in the roster", self.rows[at].id);
                    GradeRow::pending(&student.id, problem)
                }
                (None, []) => GradeRow::zero(&student.id, GradeStatus::Missing, None, self.rubric),
                (None, [first, others @ ..]) if others.iter().all(|other| has_same_marks(first, other)) => {
                    (*first).clone()
                }
                (None, several) => {
                    let ids = joined(several.iter().map(|row| &row.id), " and ");
                    GradeRow::pending(
                        &student.id,
                        format!(
                            "its team handed in {ids}, whose marks differ; leave one out, and delete its file in marks/"
                        ),
                    )
                }
            };
            let id = unused_id(&student.id, &self.rows);
            self.rows.push(GradeRow { id, student: Some(place), ..row });
        }
        Ok(())
    }

    /// Gives each adjustment to the student with its id. Any other id is a submission's or a team's, and the adjustment
    /// goes to everyone who shares that. `earlier` lists the submissions from other runs, which may have no row.
    pub(super) fn apply_adjustments(&mut self, adjustments: &[Adjustment], earlier: &[String]) -> Result<()> {
        let ids = adjustments.iter().map(|adjustment| &*adjustment.id);
        let places = self.roster.map_or(vec![None; adjustments.len()], |roster| roster.find_each(ids));
        for (adjustment, place) in adjustments.iter().zip(places) {
            let id = &adjustment.id;
            let is_same =
                |other: &str| other.trim_start_matches('0').eq_ignore_ascii_case(id.trim_start_matches('0'));
            let student = |row: &GradeRow| self.roster.zip(row.student);
            let tests: [&dyn Fn(&GradeRow) -> bool; 5] = [
                &|row| student(row).is_some_and(|(roster, place)| roster.students[place].id == *id),
                &|row| row.submission.as_ref() == Some(id),
                &|row| place.is_some() && row.student == place,
                &|row| row.submission.as_deref().is_some_and(is_same),
                &|row| {
                    student(row)
                        .and_then(|(roster, place)| roster.team(place))
                        .is_some_and(|team| team.eq_ignore_ascii_case(id))
                },
            ];
            let rows_for = |test: &&dyn Fn(&GradeRow) -> bool| {
                (0..self.rows.len()).filter(|&at| test(&self.rows[at])).collect::<Vec<_>>()
            };
            match tests.iter().map(rows_for).find(|rows| !rows.is_empty()) {
                Some(rows) => {
                    rows.into_iter().for_each(|at| self.rows[at].adjustments.push(adjustment.clone()))
                }
                None if earlier.contains(&file_stem(id)) => {}
                None => bail!(
                    "{}: there is no student, submission or team named {}. Use an id or a login from the roster, \
                     a team's name, or the name of a submission's folder",
                    adjustment.place,
                    quoted(id)
                ),
            }
        }
        Ok(())
    }
}

fn has_same_marks(one: &GradeRow, other: &GradeRow) -> bool {
    one.score() == other.score() && one.origin.late == other.origin.late
}

/// Returns the id for a student's row. It differs from the student's own only if another person's submission has that.
fn unused_id(id: &str, rows: &[GradeRow]) -> String {
    if rows.iter().any(|row| row.id == id) { format!("{id} (roster)") } else { id.to_owned() }
}

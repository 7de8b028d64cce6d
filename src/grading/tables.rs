//! The sheet of marks as the teacher gets it: as JSON, as CSV, and on the terminal.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::gradebook::{Earning, Gradebook};
use super::rubric::COLUMNS;
use super::sheet::{GradeRow, GradeStatus, Sheet};
use crate::text::{Table, aligned, counted, csv_writer, indented, joined, spreadsheet_text};

const STOPPED_BY_SANDBOX: &str = "stopped by the sandbox";

/// The last columns of `grades.csv`. New columns go last, since scripts may count them.
const LAST_COLUMNS: [&str; 5] = ["roster_id", "submission", "late", "late_penalty", "adjustment"];

impl GradeRow {
    /// What the `error` column says.
    fn problem(&self) -> Option<String> {
        let cause =
            self.first_problem.as_ref().map(|problem| format!("it never made a legal move: {problem}"));
        let stopped = self.was_stopped_by_sandbox.then(|| STOPPED_BY_SANDBOX.to_owned());
        self.error
            .clone()
            .or(stopped.into_iter().chain(cause).reduce(|first, second| format!("{first}; {second}")))
    }
}

impl GradeStatus {
    fn name(self) -> &'static str {
        match self {
            GradeStatus::Graded => "graded",
            GradeStatus::Failed => "failed",
            GradeStatus::Pending => "pending",
            GradeStatus::Earlier => "earlier",
            GradeStatus::Missing => "missing",
        }
    }
}

impl Sheet<'_> {
    /// One cell for the row's points on each item. The cells of a pending row are empty.
    fn points_cells(&self, row: &GradeRow) -> impl Iterator<Item = String> {
        (0..self.rubric.items.len()).map(|item| cell(row.marks.get(item).map(|mark| mark.points)))
    }

    fn same_sources_as(&self, row: &GradeRow) -> Vec<&str> {
        let group = self.same_sources.iter().find(|group| group.contains(&&*row.id));
        group.into_iter().flatten().copied().filter(|id| *id != row.id).collect()
    }

    fn roster_columns(&self) -> &[String] {
        self.roster.map_or(&[], |roster| &roster.columns)
    }

    fn roster_id(&self, row: &GradeRow) -> Option<&str> {
        self.roster.zip(row.student).map(|(roster, place)| &*roster.students[place].id)
    }

    /// A row's id. A student's name follows it if the id is only the roster's, which is often a bare number.
    pub(super) fn id_and_name(&self, row: &GradeRow) -> String {
        let student = self.roster.zip(row.student).filter(|_| row.submission.as_ref() != Some(&row.id));
        let name = student.and_then(|(roster, place)| roster.name(place));
        name.map_or(row.id.clone(), |name| format!("{} ({name})", row.id))
    }

    /// Fills in the course site's gradebook.
    pub fn gradebook(&self, gradebook: &Gradebook) -> Result<String> {
        let earning = |row: &GradeRow| match row.score()? {
            // A submission that is matched to nobody may be this student's.
            0.0 if row.status == GradeStatus::Missing => self.unknown.is_empty().then_some(Earning::Missing),
            score => Some(Earning::Share(score / self.rubric.max_score())),
        };
        gradebook.filled(&self.rows.iter().filter_map(|row| self.roster_id(row).zip(earning(row))).collect())
    }

    fn roster_cells(&self, row: &GradeRow) -> Vec<String> {
        let student = self.roster.zip(row.student).map(|(roster, place)| &roster.students[place]);
        student.map_or(vec![String::new(); self.roster_columns().len()], |student| student.cells.clone())
    }

    pub fn json(&self) -> Result<String> {
        let row = |row: &GradeRow| {
            let items = self.rubric.items.iter().enumerate().map(|(at, item)| {
                let mark = row.marks.get(at);
                let reason = mark.map_or("It has not been marked yet.", |mark| &mark.reason);
                json!({"name": item.name, "points": mark.map(|it| it.points), "max_points": item.max_points(), "reason": reason})
            });
            let cells = self
                .roster_columns()
                .iter()
                .cloned()
                .zip(self.roster_cells(row).into_iter().map(Value::from));
            json!({
                "id": row.id, "score": row.score(), "max_score": self.rubric.max_score(),
                "status": row.status.name(), "error": row.problem(), "items": Value::from_iter(items),
                "lenient_build": row.lenient_build, "same_sources_as": self.same_sources_as(row),
                "roster_id": self.roster_id(row), "submission": row.submission, "late": row.is_late,
                "late_penalty": row.penalty, "packages": row.packages,
                "adjustments": Value::from_iter(row.adjustments.iter().map(|it| json!({"points": it.points, "reason": it.reason}))),
                "roster": row.student.map(|_| Map::from_iter(cells)),
            })
        };
        Ok(serde_json::to_string_pretty(&Value::from_iter(self.rows.iter().map(row)))? + "\n")
    }

    pub fn csv(&self) -> Result<String> {
        let mut csv = csv_writer();
        let [id, score, max_score, last @ ..] = COLUMNS;
        let items = self.rubric.items.iter().map(|item| &*item.name);
        let ours: Vec<&str> =
            [score, max_score].into_iter().chain(items).chain(last).chain(LAST_COLUMNS).collect();
        let apart = |heading: &String| match ours.iter().any(|own| own.eq_ignore_ascii_case(heading)) {
            true => format!("roster {heading}"),
            false => heading.clone(),
        };
        let header = [id.to_owned()].into_iter().chain(self.roster_columns().iter().map(apart));
        csv.write_record(
            header.chain(ours.iter().map(ToString::to_string)).map(|text| spreadsheet_text(&text)),
        )?;
        for row in &self.rows {
            let mut cells = [vec![row.id.to_owned()], self.roster_cells(row)].concat();
            cells.extend([row.score(), Some(self.rubric.max_score())].map(cell));
            cells.extend(self.points_cells(row));
            cells.extend([
                row.status.name().to_owned(),
                row.problem().as_deref().map(in_one_line).unwrap_or_default(),
            ]);
            cells.push(self.same_sources_as(row).join(" "));
            cells.extend(
                [self.roster_id(row), row.submission.as_deref()].map(|id| id.unwrap_or_default().to_owned()),
            );
            cells.push(row.is_late.to_string());
            // A negative number needs no guard, and would become text with one.
            let numbers = [row.penalty, row.adjustment()].map(|points| points.to_string());
            csv.write_record(cells.iter().map(|text| spreadsheet_text(text)).chain(numbers))?;
        }
        Ok(String::from_utf8(csv.into_inner()?)?)
    }

    /// Warns the teacher if the sandbox or an earlier release's games may have affected marks, and says what to do
    /// about it.
    fn notes_on_terms(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.rows.iter().any(|row| row.was_stopped_by_sandbox) {
            notes.push("In the sandbox, a player reads only its own files, writes only in $TMPDIR, and has limits.\n".to_owned());
            notes.push("Each feedback page gives the cause. If you trust every player, --sandbox=off lifts all that.\n".to_owned());
        }
        let played =
            self.rows.iter().filter(|row| matches!(row.status, GradeStatus::Graded | GradeStatus::Earlier));
        let (old, new): (Vec<&GradeRow>, Vec<&GradeRow>) = played.partition(|row| row.has_marks_of_version_1);
        if !old.is_empty() && !new.is_empty() {
            notes.push(format!(
                "An earlier release marked {} on other games. --again puts everyone on the same games.\n",
                counted(old.len(), "submission")
            ));
        }
        notes
    }

    pub fn text(&self) -> String {
        let items = &self.rubric.items;
        let numbers = (1..=items.len()).map(|number| format!("[{number}]"));
        let header =
            ["id".to_owned(), format!("of {}", self.rubric.max_score())].into_iter().chain(numbers).collect();
        let cells = |row: &GradeRow| {
            let note = match row.status {
                GradeStatus::Failed => "cannot be built or started",
                GradeStatus::Pending => "pending: no mark yet",
                GradeStatus::Earlier => "from an earlier run",
                GradeStatus::Missing => "nothing handed in",
                GradeStatus::Graded if row.was_stopped_by_sandbox => STOPPED_BY_SANDBOX,
                GradeStatus::Graded if row.marks.iter().any(|mark| mark.never_moved) => {
                    "never made a legal move"
                }
                GradeStatus::Graded if row.lenient_build => "built only because of --lenient-build",
                GradeStatus::Graded => "",
            };
            let others = [
                row.submission
                    .as_ref()
                    .filter(|id| **id != row.id && row.status != GradeStatus::Earlier)
                    .map(|id| format!("with {id}")),
                row.is_late.then(|| {
                    if row.penalty > 0.0 { format!("late, -{}", row.penalty) } else { "late".to_owned() }
                }),
                (!row.adjustments.is_empty()).then(|| format!("adjusted, {:+}", row.adjustment())),
            ];
            let note = joined(
                (!note.is_empty()).then(|| note.to_owned()).into_iter().chain(others.into_iter().flatten()),
                "; ",
            );
            [row.id.to_owned(), cell(row.score())]
                .into_iter()
                .chain(self.points_cells(row))
                .chain([note])
                .collect()
        };
        let table: Table = [header].into_iter().chain(self.rows.iter().map(cells)).collect();
        let mut notes = String::new();
        for (number, item) in (1..).zip(items) {
            let bonus = if item.is_bonus { " as a bonus" } else { "" };
            notes += &format!("[{number}] {}, for {}{bonus}\n", item.name, item.points);
        }
        for group in &self.same_sources {
            notes += &format!("Identical sources: {}\n", group.join(", "));
        }
        let missing = self.rows.iter().filter(|row| row.status == GradeStatus::Missing);
        for (label, ids) in [
            (
                "Missing (on the roster, with no submission)",
                joined(missing.map(|row| self.id_and_name(row)), ", "),
            ),
            ("Unknown (not on the roster)", self.unknown.join(", ")),
        ] {
            if !ids.is_empty() {
                notes += &format!("{label}: {ids}\n");
            }
        }
        notes.extend(self.notes_on_terms());
        notes.extend(self.roster_notes.iter().map(|note| format!("{note}\n")));
        for row in self.rows.iter().filter(|row| row.status == GradeStatus::Pending) {
            let problem = row.error.as_deref().unwrap_or_default();
            notes +=
                &format!("{} is pending: {}\n", row.id, problem.lines().last().unwrap_or_default().trim());
        }
        format!("{}\n{}", aligned(&table, &[0, items.len() + 2]), indented(&notes, ""))
    }
}

fn cell(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

/// The start of a long message, to fit in a cell.
fn in_one_line(message: &str) -> String {
    joined(message.split_whitespace(), " ").chars().take(300).collect()
}

//! A course site's own list of marks, which is read as the roster and written back with one column filled in.
//!
//! The rules here come from the sites' importers: `lib/gradebook_importer.rb` in Canvas, and `mod/assign/feedback/offline`
//! in Moodle.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::rubric::rounded;
use crate::intake::Roster;
use crate::text::{
    BYTE_ORDER_MARK, Row, Spreadsheet, csv_writer, joined, quoted, spreadsheet_number, spreadsheet_text,
};

const POINTS_POSSIBLE: &str = "Points Possible";
const CANVAS_STUDENT_COLUMNS: [&str; 9] = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
];
/// Canvas writes these for a student who is excused, and for one who was not given the assignment.
const NOT_TO_BE_MARKED: [&str; 2] = ["EX", "N/A"];

pub struct Gradebook {
    table: Spreadsheet,
    /// The column that gets the marks.
    column: usize,
    site: Site,
}

enum Site {
    /// Canvas imports the first columns, up to `Section`, and then any assignments. It changes only those that are there.
    Canvas { section: usize, points_possible: f64 },
    /// Moodle's worksheet is for one assignment, and gives its maximum on every row.
    Moodle { maximum: usize },
}

/// What a student is to get, as a share of the rubric's points.
#[derive(Clone, Copy)]
pub enum Earning {
    Share(f64),
    /// Nothing was handed in. The student gets 0, unless the gradebook has a mark for them.
    Missing,
}

impl Gradebook {
    /// Reads the export at `path`. `column` names the assignment, and may be left out if there is only one.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Gradebook> {
        let table = Spreadsheet::read(path, &["ID", "Identifier"]).context(
            "--gradebook takes Canvas's gradebook export, or Moodle's grading worksheet in English",
        )?;
        let is_moodles = table.header[table.key_column].eq_ignore_ascii_case("Identifier");
        let found = if is_moodles { moodles_column(&table, column) } else { canvass_column(&table, column) };
        let (column, site) = found.with_context(|| path.display().to_string())?;
        Ok(Gradebook { table, column, site })
    }

    /// Returns the students, without their marks for other assignments.
    pub fn roster(&self) -> Result<Roster> {
        let first_mark = match self.site {
            Site::Canvas { section, .. } => section + 1,
            Site::Moodle { .. } => self.column,
        };
        let is_kept = |at: usize| {
            at < first_mark || ["team", "late"].iter().any(|name| self.table.column(name) == Some(at))
        };
        let header = self
            .table
            .header
            .iter()
            .enumerate()
            .map(|(at, heading)| if is_kept(at) { heading.clone() } else { String::new() });
        Roster::from_table(&Spreadsheet {
            header: header.collect(),
            rows: self.table.rows.clone(),
            ..self.table
        })
    }

    /// Returns the file to import. `earnings` is by each student's id, and a student who is not in it keeps their cell.
    pub fn filled(&self, earnings: &HashMap<&str, Earning>) -> Result<String> {
        let header = &self.table.header;
        let columns: Vec<usize> = match self.site {
            Site::Canvas { section, .. } => (0..=section)
                .filter(|&at| CANVAS_STUDENT_COLUMNS.contains(&&*header[at]))
                .chain([self.column])
                .collect(),
            Site::Moodle { .. } => (0..header.len()).filter(|&at| !header[at].is_empty()).collect(),
        };
        let (mut csv, mut changes) = (csv_writer(), Vec::new());
        csv.write_record(columns.iter().map(|&at| &header[at]))?;
        for Row { cells, .. } in &self.table.rows {
            let id = &*cells[self.table.key_column];
            if id.is_empty() && cells[0] != POINTS_POSSIBLE {
                continue;
            }
            let mark = earnings.get(id).and_then(|&earning| self.mark(cells, earning));
            if let Some((before, now)) = spreadsheet_number(&cells[self.column]).zip(mark)
                && before != now
            {
                changes.push(format!("{id} from {before} to {now}"));
            }
            csv.write_record(columns.iter().map(|&at| match mark {
                Some(mark) if at == self.column => mark.to_string(),
                // The site reads these cells back, so they must stay as they are.
                _ if at == self.column || header[at] == "Feedback comments" || cells[at] == "-" => {
                    cells[at].clone()
                }
                _ => spreadsheet_text(&cells[at]),
            }))?;
        }
        if !changes.is_empty() {
            logging::warn!(
                "gradebook.csv changes marks that the course site already has: {}. To keep a mark that you changed there, write an adjustment",
                changes.join(", ")
            );
        }
        let text = String::from_utf8(csv.into_inner()?)?;
        // Canvas compares this one heading exactly, and some versions do not first remove a byte order mark.
        Ok(if header[0] == "LastName" { text.trim_start_matches(BYTE_ORDER_MARK).to_owned() } else { text })
    }

    /// Scales a share to the column. Returns `None` if the cell is to stay as it is.
    fn mark(&self, cells: &[String], earning: Earning) -> Option<f64> {
        let before = &cells[self.column];
        let share = match earning {
            _ if NOT_TO_BE_MARKED.iter().any(|word| before.eq_ignore_ascii_case(word)) => return None,
            Earning::Share(share) => share,
            Earning::Missing => before.is_empty().then_some(0.0)?,
        };
        Some(rounded(match self.site {
            Site::Canvas { points_possible, .. } => share * points_possible,
            // Moodle skips a mark above the maximum, so a bonus must not take it there.
            Site::Moodle { maximum } => share.min(1.0) * spreadsheet_number(&cells[maximum])?,
        }))
    }
}

fn canvass_column(table: &Spreadsheet, wanted: Option<&str>) -> Result<(usize, Site)> {
    let begins_right =
        ["Student", "LastName"].contains(&&*table.header[0]) && table.header[table.key_column] == "ID";
    let section = table.header.iter().position(|heading| heading == "Section").filter(|_| begins_right);
    let possible = table.rows.iter().find(|row| row.cells[0] == POINTS_POSSIBLE);
    let Some((section, possible)) = section.zip(possible) else {
        bail!(
            "Canvas's export begins with the columns Student and ID, and has a column Section and a row {POINTS_POSSIBLE}. \
             Export it again, or give a list of your own as --roster"
        )
    };
    // Canvas heads an assignment's column with its title and number, as in `Bot (4411)`.
    let title = |at: usize| {
        table.header[at]
            .strip_suffix(')')?
            .rsplit_once(" (")
            .filter(|(_, id)| id.parse::<u64>().is_ok())
            .map(|(title, _)| title)
    };
    let assignments: Vec<usize> = (section + 1..table.header.len())
        .filter(|&at| title(at).is_some() && possible.cells[at] != "(read only)")
        .collect();
    let is_wanted = |at: &usize| {
        wanted.is_none_or(|name| {
            [&table.header[*at], title(*at).unwrap_or_default()]
                .iter()
                .any(|it| it.to_lowercase() == name.trim().to_lowercase())
        })
    };
    let found: Vec<usize> = assignments.iter().copied().filter(is_wanted).collect();
    let [column] = found[..] else {
        let choices = if found.is_empty() { &assignments } else { &found };
        bail!(
            "--column must name one assignment: {}",
            joined(choices.iter().map(|&at| quoted(&table.header[at])), ", ")
        )
    };
    let points_possible = spreadsheet_number(&possible.cells[column]).filter(|points| *points > 0.0);
    let points_possible = points_possible.with_context(|| {
        format!(
            "the {POINTS_POSSIBLE} of {} are {}; give the assignment its points in Canvas, and export again",
            quoted(&table.header[column]),
            quoted(&possible.cells[column])
        )
    })?;
    Ok((column, Site::Canvas { section, points_possible }))
}

fn moodles_column(table: &Spreadsheet, wanted: Option<&str>) -> Result<(usize, Site)> {
    let needed = |heading: &str| {
        table.column(heading).with_context(|| {
            format!("it has no column `{heading}`, which Moodle needs; download the grading worksheet again")
        })
    };
    let column = needed("Grade")?;
    needed("Last modified (grade)")?;
    ensure!(
        wanted.is_none_or(|name| name.eq_ignore_ascii_case("Grade")),
        "Moodle's worksheet is for one assignment; give --column Grade"
    );
    let maximum = table.column("Maximum grade").context(
        "it has no column `Maximum grade`; in Moodle, grade the assignment by points and not on a scale",
    )?;
    for Row { line, cells } in table.rows.iter().filter(|row| !row.cells[table.key_column].is_empty()) {
        ensure!(
            spreadsheet_number(&cells[maximum]) > Some(0.0),
            "line {line}: its maximum grade is {}, which is no number above 0",
            quoted(&cells[maximum])
        );
    }
    Ok((column, Site::Moodle { maximum }))
}

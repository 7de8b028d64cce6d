//! A class list, as a spreadsheet saves it: a CSV file with an `id` column and any others.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::text::{Row, Spreadsheet, quoted};

const MAX_STUDENTS: usize = 10_000;

#[derive(Default)]
pub struct Roster {
    /// The headings of all columns except the id column.
    pub columns: Vec<String>,
    pub students: Vec<Student>,
}

pub struct Student {
    pub id: String,
    pub cells: Vec<String>,
}

impl Roster {
    /// The accepted headings of the id column. Moodle's grading worksheet has `identifier` and no `id`.
    pub const ID_HEADINGS: [&str; 2] = ["id", "identifier"];

    pub fn read(path: &Path) -> Result<Roster> {
        Roster::from_table(&Spreadsheet::read(path, &Roster::ID_HEADINGS)?)
            .with_context(|| path.display().to_string())
    }

    pub fn from_table(table: &Spreadsheet) -> Result<Roster> {
        let others =
            (0..table.header.len()).filter(|&at| at != table.key_column && !table.header[at].is_empty());
        let others: Vec<usize> = others.collect();
        let mut roster = Roster {
            columns: others.iter().map(|&at| table.header[at].clone()).collect(),
            students: Vec::new(),
        };
        let mut lines = HashMap::new();
        for Row { line, cells } in &table.rows {
            let id = &cells[table.key_column];
            if id.is_empty() {
                // Canvas describes its columns in rows of their own.
                if !cells.iter().any(|cell| {
                    ["Points Possible", "Manual Posting", "Muted"].iter().any(|it| cell.starts_with(it))
                }) {
                    logging::warn!("line {line} of the roster has no id, and is left out");
                }
                continue;
            }
            if let Some(first) = lines.insert(id, line) {
                bail!("lines {first} and {line} both have the id {}; remove one", quoted(id));
            }
            ensure!(lines.len() <= MAX_STUDENTS, "it has more than the limit of {MAX_STUDENTS} students");
            roster.students.push(Student {
                id: id.clone(),
                cells: others.iter().map(|&at| cells[at].clone()).collect(),
            });
        }
        Ok(roster)
    }

    /// Returns a student's cell under a heading, unless it is empty or the roster has no such column.
    pub fn cell(&self, place: usize, heading: &str) -> Option<&str> {
        let column = self.columns.iter().position(|found| found.eq_ignore_ascii_case(heading))?;
        self.students[place].cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// Returns a student's name, if the roster has a column of whole names.
    pub fn name(&self, place: usize) -> Option<&str> {
        ["Student", "Full name", "Name"].iter().find_map(|heading| self.cell(place, heading))
    }

    /// Whether the roster is a Canvas gradebook. If so, its ids are known to be Canvas user ids.
    pub fn is_from_canvas(&self) -> bool {
        self.columns.iter().any(|column| column.starts_with("SIS "))
    }

    fn is_from_moodle(&self) -> bool {
        self.students.first().is_some_and(|student| student.id.starts_with("Participant "))
    }

    /// Returns a student's team. Only Moodle's `Group` counts as one, because elsewhere a group is often a whole class.
    pub fn team(&self, place: usize) -> Option<&str> {
        let group =
            || self.cell(place, "Group").filter(|&group| self.is_from_moodle() && group != "Default group");
        let is_none = |team: &&str| ["-", "none", "n/a", "na", "solo"].contains(&&*team.to_lowercase());
        self.cell(place, "team").or_else(group).filter(|team| !is_none(team))
    }

    /// Says whether a student's work was late, if the roster does: in a `late` column, or in Moodle's `Status`.
    pub fn is_late(&self, place: usize) -> Result<Option<bool>> {
        let Some(cell) = self.cell(place, "late") else {
            let status = self.cell(place, "Status").filter(|_| self.is_from_moodle());
            return Ok(status.map(|status| status.split([' ', '-']).any(|word| word == "late")));
        };
        match &*cell.to_lowercase() {
            "yes" | "y" | "true" | "x" | "1" | "late" => Ok(Some(true)),
            "no" | "n" | "false" | "0" => Ok(Some(false)),
            _ => bail!(
                "the roster's `late` column has {} for {}; write yes or no",
                quoted(cell),
                self.students[place].id
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: impl AsRef<[u8]>) -> Result<Roster> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bytes)?;
        Roster::read(file.path())
    }

    #[test]
    fn each_way_of_saving_it_gives_the_same_class() {
        let utf16: Vec<u8> =
            "\u{feff}name\tid\r\nZoë, B\t7\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            "name,id\n\"Zoë, B\",7",
            "\u{feff}name;ID\r\nZoë, B; 7\r\n;\r\n",
            "sep=;\nAutumn term\n\nname;id;;\nZoë, B;7;;\nname;id;;\nTotal;1\n",
        ];
        for bytes in saved.iter().map(|text| text.as_bytes()).chain([&utf16[..]]) {
            let Roster { columns, students } = read(bytes).unwrap();
            assert_eq!((columns, students.len()), (vec!["name".to_owned()], 1));
            assert_eq!((&*students[0].id, &*students[0].cells[0]), ("7", "Zoë, B"));
        }
    }

    #[test]
    fn a_doubtful_file_is_refused_with_its_line() {
        for (text, cause) in [
            ("name,login\na,b", "no column headed `id`"),
            ("id,name\n7,a\n\n7,b", "lines 2 and 4"),
            ("name,id\nZoë, B,7", "line 2 has more cells"),
        ] {
            let error = format!("{:#}", read(text).err().unwrap());
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_file_in_a_code_page_is_refused() {
        assert!(
            read(b"id\nZo\xeb").is_err_and(|error| error.to_string().contains("line 2: it is not UTF-8"))
        );
    }
}

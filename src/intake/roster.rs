//! A class list, as a spreadsheet saves it: a CSV file with an `id` column and any others.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::text::{self, line_at, quoted};

const MAX_STUDENTS: usize = 10_000;
const MAX_COLUMNS: usize = 500;
/// The accepted headings of the id column. Moodle's grading worksheet has `identifier` and no `id`.
const ID_HEADINGS: [&str; 2] = ["id", "identifier"];
/// The accepted cell separators. A spreadsheet chooses one according to its language setting.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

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
    pub fn read(path: &Path) -> Result<Roster> {
        let is_workbook = path
            .extension()
            .is_some_and(|found| ["xlsx", "xls", "ods", "numbers"].iter().any(|known| found == *known));
        ensure!(!is_workbook, "{} is a workbook; save it as CSV", path.display());
        let text = text::read(path)?;
        // Excel's plain CSV is in a code page, which would quietly spoil every name with an accent.
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            bail!(
                "{}, line {}: it is not UTF-8; save it as \"CSV UTF-8\"",
                path.display(),
                line_at(&text, at)
            );
        }
        for (heading, delimiter) in
            ID_HEADINGS.into_iter().flat_map(|it| DELIMITERS.map(|delimiter| (it, delimiter)))
        {
            if let Some(roster) =
                parse(&text, heading, delimiter).with_context(|| path.display().to_string())?
            {
                return Ok(roster);
            }
        }
        bail!(
            "{} has no column headed `id`; give that heading to the one that holds the submissions' ids. It begins {}",
            path.display(),
            quoted(text.lines().next().unwrap_or_default())
        )
    }
}

/// Parses the roster with this delimiter. Returns `None` if no cell equals `id_heading`. Rows above the heading row are
/// treated as titles, and skipped.
fn parse(text: &str, id_heading: &str, delimiter: u8) -> Result<Option<Roster>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut rows = reader.from_reader(text.as_bytes()).into_records().flatten();
    let is_id = |cell: &str| cell.eq_ignore_ascii_case(id_heading);
    let Some(header) = rows.find(|row| row.iter().any(is_id)) else { return Ok(None) };
    ensure!(header.len() <= MAX_COLUMNS, "it has more than the limit of {MAX_COLUMNS} columns");
    let (id_columns, mut others): (Vec<usize>, Vec<usize>) =
        (0..header.len()).partition(|&at| is_id(&header[at]));
    let [id_column] = id_columns[..] else {
        bail!("it has more than one column headed `id`; rename all but one")
    };
    others.retain(|&at| !header[at].is_empty());
    let mut roster =
        Roster { columns: others.iter().map(|&at| header[at].to_owned()).collect(), students: Vec::new() };
    let mut offsets = HashMap::new();
    let line = |offset: usize| line_at(text, text.len() - text[offset..].trim_start_matches('\n').len());
    for row in rows.filter(|row| *row != header && row.iter().any(|cell| !cell.is_empty())) {
        let offset = row.position().map_or(0, |position| position.byte() as usize);
        let cell = |at: usize| row.get(at).unwrap_or_default().to_owned();
        let id = cell(id_column);
        if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            bail!(
                "line {} has more cells than the heading; put quotes around a cell that holds a `{}`",
                line(offset),
                char::from(delimiter)
            );
        }
        if id.is_empty() {
            logging::warn!("line {} of the roster has no id, and is left out", line(offset));
            continue;
        }
        if let Some(first) = offsets.insert(id.clone(), offset) {
            bail!("lines {} and {} both have the id {}; remove one", line(first), line(offset), quoted(&id));
        }
        ensure!(offsets.len() <= MAX_STUDENTS, "it has more than the limit of {MAX_STUDENTS} students");
        roster.students.push(Student { id, cells: others.iter().map(|&at| cell(at)).collect() });
    }
    Ok(Some(roster))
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
            "sep=;\nAutumn term\n\nname;id;;\nZoë, B;7;;\nname;id;;\nTotal;\n",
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

//! Reads and writes CSV files as spreadsheets do.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::read::read;
use super::{line_at, quoted};

const MAX_COLUMNS: usize = 2000;
const MAX_CELLS: usize = 5_000_000;
/// The accepted cell separators. A spreadsheet chooses one according to its language setting.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// The words that begin a row which sums up the others.
const SUMMARIES: [&str; 7] =
    ["total", "totals", "grand total", "subtotal", "average", "class average", "mean"];

/// Excel reads a CSV file as UTF-8 only if it begins with this.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Spreadsheet {
    pub header: Vec<String>,
    /// The column that has the heading which was searched for.
    pub key_column: usize,
    /// The rows below the header, without blank ones, repeated headers and totals.
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    /// One cell for each heading.
    pub cells: Vec<String>,
}

impl Spreadsheet {
    /// Reads a table that has a column with one of these `headings`. The first is the one that errors ask for. Rows
    /// above the header are titles, and are skipped.
    pub fn read(path: &Path, headings: &[&str]) -> Result<Spreadsheet> {
        let is_workbook = path
            .extension()
            .is_some_and(|found| ["xlsx", "xls", "ods", "numbers"].iter().any(|known| found == *known));
        ensure!(!is_workbook, "{} is a workbook; save it as CSV", path.display());
        let text = read(path)?;
        // Excel's plain CSV is in a code page, which would quietly spoil every name with an accent.
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            bail!(
                "{}, line {}: it is not UTF-8; save it as \"CSV UTF-8\"",
                path.display(),
                line_at(&text, at)
            );
        }
        for (heading, delimiter) in headings.iter().flat_map(|it| DELIMITERS.map(|delimiter| (it, delimiter)))
        {
            if let Some(table) =
                parse(&text, heading, delimiter).with_context(|| path.display().to_string())?
            {
                return Ok(table);
            }
        }
        bail!(
            "{} has no column headed `{}`; give that heading to the one that holds the ids. It begins {}",
            path.display(),
            headings[0],
            quoted(text.lines().next().unwrap_or_default())
        )
    }

    /// Finds a column by its heading, in upper or lower case.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.header.iter().position(|found| found.eq_ignore_ascii_case(heading))
    }
}

/// Parses the table with this delimiter. Returns `None` if no cell equals `heading`.
fn parse(text: &str, heading: &str, delimiter: u8) -> Result<Option<Spreadsheet>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let is_key = |cell: &str| cell.eq_ignore_ascii_case(heading);
    let Some(header) = records.find(|row| row.iter().any(is_key)) else { return Ok(None) };
    ensure!(header.len() <= MAX_COLUMNS, "it has more than the limit of {MAX_COLUMNS} columns");
    let [key_column] = (0..header.len()).filter(|&at| is_key(&header[at])).collect::<Vec<_>>()[..] else {
        bail!("it has more than one column headed `{heading}`; rename all but one")
    };
    let mut rows = Vec::new();
    for record in records.filter(|row| *row != header) {
        let Some(first) = record.iter().find(|cell| !cell.is_empty()) else { continue };
        if SUMMARIES.contains(&first.to_lowercase().trim_end_matches(':')) {
            continue;
        }
        // The reader's position is before any blank lines that it skipped.
        let (offset, line) = record.position().map_or((0, 0), |at| (at.byte() as usize, at.line() as usize));
        let line = line + text[offset..].bytes().take_while(|&byte| byte == b'\n').count();
        ensure!(
            record.iter().skip(header.len()).all(str::is_empty),
            "line {line} has more cells than the heading; put quotes around a cell that holds a `{}`",
            char::from(delimiter)
        );
        ensure!(rows.len() * header.len() < MAX_CELLS, "it has more than the limit of {MAX_CELLS} cells");
        rows.push(Row {
            line,
            cells: (0..header.len()).map(|at| record.get(at).unwrap_or_default().to_owned()).collect(),
        });
    }
    Ok(Some(Spreadsheet { header: header.iter().map(str::to_owned).collect(), key_column, rows }))
}

/// Parses a number as a spreadsheet shows it, such as `-2.5`, `+2,5` or `1,000.00`. Returns `None` for `1,000`, which
/// could mean two things.
pub fn spreadsheet_number(cell: &str) -> Option<f64> {
    let cell = cell.trim_start_matches('\'').replace(['\u{2212}', '\u{2013}'], "-");
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((&cell, "0"));
    let is_ambiguous = fraction.len() == 3 && cell.rfind(',') > cell.rfind('.');
    let number: f64 = format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok()?;
    (!is_ambiguous && number.is_finite() && !cell.is_empty()).then_some(number)
}

/// Starts a CSV file for people to open.
pub fn csv_writer() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new().has_headers(false).from_writer(BYTE_ORDER_MARK.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_any_language_unless_it_is_in_doubt() {
        let cells = ["5", "'+2,5", "\u{2212}0.125", "1,000.00", "1.000,50", "1,000", "", "inf", "5%"];
        let numbers =
            [Some(5.0), Some(2.5), Some(-0.125), Some(1000.0), Some(1000.5), None, None, None, None];
        assert_eq!(cells.map(spreadsheet_number), numbers);
    }
}

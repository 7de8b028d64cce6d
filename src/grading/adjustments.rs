//! The teacher's own changes to marks, from a CSV file with the columns `id`, `points` and `reason`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::text::{Row, Spreadsheet, quoted, spreadsheet_number};

/// The name of the file in a folder of grades, without `.csv`. Every run reads it, so no adjustment can be forgotten.
pub const ADJUSTMENTS: &str = "adjustments";
const MOST_POINTS: f64 = 1e6;

#[derive(Clone)]
pub struct Adjustment {
    /// A student's id on the roster, a submission's id, or a team.
    pub id: String,
    pub points: f64,
    pub reason: String,
    /// The file and the line, for errors.
    pub place: String,
}

/// Fails if `given` lacks one of the `kept` adjustments, so that a second file cannot undo the first. It may change the
/// points of an adjustment, or its reason.
pub fn check_none_is_lost(kept: &[Adjustment], given: &[Adjustment]) -> Result<()> {
    for Adjustment { id, points, reason, place } in kept {
        ensure!(
            given.iter().any(|new| new.id == *id && (new.points == *points || new.reason == *reason)),
            "{place} gives {id} {points:+} points, and the file from --adjustments does not. \
             To keep that adjustment, add it to your file. To undo it, delete that line"
        );
    }
    Ok(())
}

pub fn read_adjustments(path: &Path) -> Result<Vec<Adjustment>> {
    let table = Spreadsheet::read(path, &["id"])?;
    let columns = table.column("points").zip(table.column("reason"));
    let (points, reason) =
        columns.with_context(|| format!("{} needs the columns id, points and reason", path.display()))?;
    let mut adjustments: Vec<Adjustment> = Vec::new();
    for Row { line, cells } in &table.rows {
        let (id, place) = (cells[table.key_column].clone(), format!("{}, line {line}", path.display()));
        ensure!(!id.is_empty(), "{place}: it has no id");
        let Some(points) = spreadsheet_number(&cells[points]).filter(|points| points.abs() <= MOST_POINTS)
        else {
            bail!(
                "{place}: its points are {}; write the number to add, such as 5 or -2.5",
                quoted(&cells[points])
            )
        };
        let reason = cells[reason].clone();
        ensure!(
            !adjustments.iter().any(|it| it.id == id && it.points == points && it.reason == reason),
            "{place}: it repeats an earlier line; remove it, or give it another reason"
        );
        adjustments.push(Adjustment { id, points, reason, place });
    }
    Ok(adjustments)
}

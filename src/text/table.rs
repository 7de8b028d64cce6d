//! Rows of words, laid out in columns.

use comfy_table::CellAlignment;

use super::printable;

/// Rows of cells. The first row is the header.
pub type Table = Vec<Vec<String>>;

/// Formats a table as text. Columns are aligned right, except those whose indexes are in `to_the_left`.
pub fn aligned(rows: &Table, to_the_left: &[usize]) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    table.add_rows(rows.iter().map(|row| row.iter().map(|text| printable(text))));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if !to_the_left.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

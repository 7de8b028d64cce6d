//! The names that a tournament's public pages show in place of ids that may hold a student's name or number.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;

use crate::intake::{HandedIn, PlayerSpec, has_private_name, looks_imported};
use crate::text::{self, Spreadsheet, csv_writer, new_alias, spreadsheet_text};
use crate::tournament::entry::Entry;

/// The file in the tournament's folder that lists the aliases. The teacher may edit it.
pub const FILE: &str = "aliases.csv";

/// Each id that has an alias, with that alias.
pub type Aliases = BTreeMap<String, String>;

/// Returns the aliases of the tournament in `folder`. With `are_wanted`, each entry that needs one is given one first.
pub fn aliases(folder: &Path, entries: &[Entry], are_wanted: bool) -> Result<Aliases> {
    let (path, mut aliases) = (folder.join(FILE), Aliases::new());
    if path.exists() {
        let table = Spreadsheet::read(&path, &["id"])?;
        let column = table.header.iter().position(|heading| heading.eq_ignore_ascii_case("alias"));
        for row in &table.rows {
            let alias = column.map(|column| &row.cells[column]).filter(|alias| !alias.is_empty());
            let entry = entries
                .iter()
                .find(|it| [&it.id, &*spreadsheet_text(&it.id)].contains(&&*row.cells[table.key_column]));
            let id = entry.map_or(&row.cells[table.key_column], |entry| &entry.id);
            aliases.extend(alias.map(|alias| (id.clone(), alias.clone())));
        }
    }
    let mut taken: HashSet<String> =
        aliases.values().chain(entries.iter().map(|entry| &entry.id)).cloned().collect();
    let known = aliases.len();
    for entry in entries.iter().filter(|_| are_wanted) {
        let paths = PlayerSpec::parse(&entry.player).paths();
        // The player's files may have been moved since it played. Its id is then all that there is to go by.
        let is_private = match paths.last() {
            Some(path) if path.exists() => has_private_name(path),
            _ => looks_imported(&entry.id),
        };
        if is_private && !aliases.contains_key(&entry.id) {
            let from_ladder =
                paths.last().and_then(|path| HandedIn::read(path)?.alias).filter(|it| !taken.contains(it));
            let alias = from_ladder.map_or_else(|| new_alias(|alias| Ok(taken.contains(alias))), Ok)?;
            taken.insert(alias.clone());
            aliases.insert(entry.id.clone(), alias);
        }
    }
    if aliases.len() > known {
        let mut csv = csv_writer();
        csv.write_record(["id", "alias"])?;
        for (id, alias) in &aliases {
            csv.write_record([&*spreadsheet_text(id), &*spreadsheet_text(alias)])?;
        }
        text::write(&path, &String::from_utf8(csv.into_inner()?)?)?;
    }
    Ok(aliases)
}

//! The results, for people and for scripts.

pub mod comparison;
mod html;
mod standings;
mod text;

use anyhow::Result;

pub use self::standings::Standings;
use super::Folder;
use super::folder::replace;

/// Writes the standings and the web pages into the tournament's folder.
pub fn publish(folder: &Folder) -> Result<Standings<'_>> {
    let standings = Standings::new(&folder.state);
    replace(&folder.path.join("standings.json"), |out| Ok(writeln!(out, "{}", standings.json()?)?))?;
    replace(&folder.path.join("standings.csv"), |out| standings.write_csv(out))?;
    html::write_site(&folder.path, &standings)?;
    Ok(standings)
}

//! Writes a tournament's results into its folder, and optionally writes a public copy.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Standings;
use super::site::Site;
use crate::text::write;
use crate::tournament::TournamentFolder;
use crate::tournament::plan::Plan;

/// The name of the file that marks a folder as a public copy, whose pages may be replaced.
const PUBLIC_MARK: &str = ".gridref-public";

pub fn publish<'a>(folder: &'a TournamentFolder, public: Option<&Path>) -> Result<Standings<'a>> {
    let standings = Standings::new(&folder.state);
    write(&folder.path.join("standings.json"), &(standings.json()? + "\n"))?;
    write(&folder.path.join("standings.csv"), &standings.csv()?)?;
    Site::new(&standings, folder, None).write()?;
    if let Some(public) = public {
        check_public_folder(public)?;
        Plan::edit(&folder.path, |plan| plan.is_published = true)?;
        write(&public.join(PUBLIC_MARK), "")?;
        Site::new(&standings, folder, Some(public)).write()?;
    }
    Ok(standings)
}

pub fn check_public_folder(path: &Path) -> Result<()> {
    let is_empty = !path.exists() || path.read_dir().is_ok_and(|mut files| files.next().is_none());
    ensure!(
        is_empty || path.join(PUBLIC_MARK).exists(),
        "{} holds other files, which the public pages might replace; give --public a new or empty folder",
        path.display()
    );
    Ok(())
}

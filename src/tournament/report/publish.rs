//! Writes a tournament's results into its folder, and optionally writes a public copy.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Standings;
use super::aliases::{FILE, aliases};
use super::site::Site;
use crate::text::write;
use crate::tournament::TournamentFolder;
use crate::tournament::plan::Plan;

/// The name of the file that marks a folder as a public copy, whose pages may be replaced.
const PUBLIC_MARK: &str = ".gridref-public";

/// The copy of the pages that anyone may see.
pub struct PublicCopy {
    pub folder: PathBuf,
    /// Whether the copy shows every id, even one that came from a course site or a roster.
    pub shows_ids: bool,
}

pub fn publish<'a>(folder: &'a TournamentFolder, public: Option<&PublicCopy>) -> Result<Standings<'a>> {
    let wants_aliases = public.is_some_and(|public| !public.shows_ids);
    let mut aliases = aliases(&folder.path, &folder.state.plan.entries, wants_aliases)?;
    if public.is_some_and(|public| public.shows_ids) {
        aliases.clear();
    }
    let standings = Standings::new(&folder.state);
    write(&folder.path.join("standings.json"), &(standings.json()? + "\n"))?;
    write(&folder.path.join("standings.csv"), &standings.csv()?)?;
    Site::new(&standings, folder, None, &aliases).write()?;
    if let Some(PublicCopy { folder: public, .. }) = public {
        check_public_folder(public)?;
        Plan::edit(&folder.path, |plan| plan.is_published = true)?;
        write(&public.join(PUBLIC_MARK), "")?;
        Site::new(&standings, folder, Some(public), &aliases).write()?;
        if !aliases.is_empty() {
            logging::info!(
                "The public pages show aliases. {} says whose they are.",
                folder.path.join(FILE).display()
            );
        }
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

//! Builds a folder that has its own `bot.toml`, in that folder. A stamp file records the last build, so that an
//! unchanged folder is not built again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Build, Rebuild};
use crate::intake::fingerprint::is_debug_output;
use crate::intake::tree::{BUILD_STAMP, SizeLimits, Tree, walk};
use crate::process::os;

const MAX_STAMP: u64 = 64 << 20;

/// Each file's size and time of change, by its path within the folder.
type Listing = BTreeMap<String, (u64, SystemTime)>;

/// The folder as the last successful build left it.
#[derive(Default, Serialize, Deserialize)]
struct Stamp {
    /// The inode number of the stamp file. A stamp that was copied with its folder has a different inode, and is
    /// ignored.
    inode: u64,
    listing: Listing,
    /// The files that builds have written.
    products: BTreeSet<String>,
}

pub fn build_in_place(folder: &Path, build: Build) -> Result<()> {
    // The lock makes referees that share a folder take turns. A read-only folder has no stamp.
    let mut file = os::open_unless_link(&folder.join(BUILD_STAMP), true).filter(|file| file.lock().is_ok());
    let stamp = file.as_ref().and_then(read_stamp);
    let before = listing(folder);
    let is_up_to_date = |stamp: &Stamp| match build.rebuild {
        Rebuild::IfChanged => stamp.listing == before,
        Rebuild::IfDamaged => stamp.products.iter().all(|path| stamp.listing.get(path) == before.get(path)),
        Rebuild::Always => false,
    };
    if stamp.as_ref().is_some_and(is_up_to_date) {
        return Ok(());
    }
    logging::info!("building {}: {}", build.name, build.script);
    remove_emptied_products(folder, stamp.as_ref(), &before);
    build.run(&Tree::list(folder, SizeLimits::CLASS)?, folder, false)?;
    let mut stamp = Stamp { listing: listing(folder), ..stamp.unwrap_or_default() };
    let written = stamp.listing.iter().filter(|(path, state)| before.get(*path) != Some(state));
    stamp.products.extend(written.map(|(path, _)| path.clone()));
    if let Some(file) = &mut file {
        stamp.inode = os::inode(file);
        let json = serde_json::to_vec(&stamp)?;
        // Without a stamp, the only loss is that the next game builds again.
        file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(&json)).ok();
    }
    Ok(())
}

/// Removes the build products that have become empty, which can happen on a full disk. `make` would treat them as up to
/// date.
fn remove_emptied_products(folder: &Path, stamp: Option<&Stamp>, now: &Listing) {
    let Some(stamp) = stamp else { return };
    let length = |listing: &Listing, path: &String| listing.get(path).map(|(length, _)| *length);
    for path in &stamp.products {
        if length(now, path) == Some(0) && length(&stamp.listing, path) > Some(0) {
            std::fs::remove_file(folder.join(path)).ok();
        }
    }
}

/// The files that builds in this folder have written, by their paths within it.
pub fn products(folder: &Path) -> BTreeSet<PathBuf> {
    let stamp = os::open_unless_link(&folder.join(BUILD_STAMP), false).as_ref().and_then(read_stamp);
    stamp.unwrap_or_default().products.into_iter().map(PathBuf::from).collect()
}

fn read_stamp(file: &File) -> Option<Stamp> {
    let stamp: Stamp = serde_json::from_reader(BufReader::new(file.take(MAX_STAMP))).ok()?;
    (stamp.inode == os::inode(file)).then_some(stamp)
}

fn listing(folder: &Path) -> Listing {
    let state = |(path, entry): (PathBuf, walkdir::DirEntry)| {
        let file = entry.path().metadata().ok().filter(|file| file.is_file() && !is_debug_output(&path))?;
        Some((
            path.to_string_lossy().into_owned(),
            (file.len(), file.modified().ok()?.max(SystemTime::UNIX_EPOCH)),
        ))
    };
    walk(folder).flatten().filter_map(state).collect()
}

//! Copies one student's files from a download into one folder, under the names that the student gave them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::download::StudentFiles;
use crate::intake::copy_names::without_copy_mark;
use crate::intake::recognize::EARLIER_FILES;
use crate::intake::tree::{SizeLimits, Tree, head};
use crate::text::decode;

/// How much of each file is searched for the names of the others.
const MOST_SEARCHED: u64 = 256 << 10;

pub fn gather(files: &StudentFiles, to: &Path) -> Result<()> {
    let mut named: Vec<(&Path, PathBuf)> = Vec::new();
    for (path, own_name) in &files.parts {
        if path.is_dir() {
            Tree::list(path, SizeLimits::SUBMISSION)?.copy_to(to)?;
        } else {
            SizeLimits::SUBMISSION.check(path.metadata()?.len(), 1)?;
            let own_name = own_name.as_ref().and_then(|name| Path::new(name).file_name());
            named.push((path, own_name.or(path.file_name()).unwrap_or_default().into()));
        }
    }
    // A site numbers its files in order, so of two with one name the later has the longer or the higher number.
    named.sort_by_key(|(path, _)| std::cmp::Reverse((path.as_os_str().len(), *path)));
    let texts: Vec<String> =
        named.iter().map(|(path, _)| decode(&head(path, MOST_SEARCHED)).into_owned()).collect();
    for (path, name) in &named {
        let mut place = to.join(if keeps_its_mark(name, &named, &texts) {
            name.clone()
        } else {
            without_copy_mark(name).0
        });
        if place.exists() {
            fs::create_dir_all(to.join(EARLIER_FILES))?;
            place = to.join(EARLIER_FILES).join(path.file_name().unwrap_or_default());
        }
        fs::copy(path, place)?;
    }
    Ok(())
}

/// Whether a name such as `bot-2.c` must stay as it is. It must if another file would get the same plain name, or if
/// one of the student's files, such as a Makefile, uses the marked name.
fn keeps_its_mark(name: &Path, named: &[(&Path, PathBuf)], texts: &[String]) -> bool {
    let plain = without_copy_mark(name).0;
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let is_used =
        |text: &String| text.contains(&*name.to_string_lossy()) || text.contains(&format!("{stem}.o"));
    named.iter().any(|(_, other)| other != name && without_copy_mark(other).0 == plain)
        || texts.iter().any(is_used)
}

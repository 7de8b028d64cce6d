//! Building in a copy, so that the submission is never changed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::cache::{Slot, note_build};
use super::portable::make_portable;
use super::{Build, Rebuild, lenient};
use crate::intake::blame::BuildFailed;
use crate::intake::fingerprint::digest_of;
use crate::intake::installed::{programs_used, stamp_of_program};
use crate::intake::preflight::is_foreign_binary;
use crate::intake::tree::{Tree, has_extension, head};
use crate::process::os::{self, MachineFault};

/// This number is part of every key. Raise it when the same files would give another copy.
const COPY_VERSION: u32 = 2;

pub struct Built {
    pub folder: PathBuf,
    /// Whether the build succeeded only because of `--lenient-build`.
    pub was_forgiven: bool,
}

/// Copies the submission into the build cache, and builds it there unless the script is empty. A matching build that is
/// already in the cache is reused, unless `build.rebuild` is `Always`.
pub fn build_in_copy(tree: &Tree, build: Build, may_forgive: bool) -> Result<Built> {
    // A strict build is always tried first. So a lenient build in the cache shows that the strict build failed.
    if may_forgive && build.rebuild != Rebuild::Always && slot(tree, build, true)?.is_built() {
        return attempt(tree, build, true);
    }
    attempt(tree, build, false).or_else(|error| forgive(tree, build, may_forgive, error))
}

/// Tries a failed build again, leniently. Without `may_forgive` the result is still an error, but the error says if
/// `--lenient-build` would help.
pub fn forgive(tree: &Tree, build: Build, may_forgive: bool, strict_error: anyhow::Error) -> Result<Built> {
    if !strict_error.is::<BuildFailed>() || !lenient::could_help(tree) {
        return Err(strict_error);
    }
    match attempt(tree, build, true) {
        Ok(built) if may_forgive => Ok(built),
        Ok(_) => {
            let strict: BuildFailed = strict_error.downcast()?;
            Err(BuildFailed { message: format!("{strict}\nIt builds with --lenient-build."), ..strict }
                .into())
        }
        // The error that remains in a lenient build is the real cause.
        Err(error) if may_forgive => Err(error),
        Err(_) => Err(strict_error),
    }
}

/// Opens the cache slot for this build. The key covers everything that affects the result, so a changed compiler causes
/// a new build.
fn slot(tree: &Tree, build: Build, is_lenient: bool) -> Result<Slot> {
    let files = tree.paths_of_files().filter(|_| !build.script.is_empty());
    let programs: Vec<_> =
        programs_used(build.script, files).iter().map(|name| stamp_of_program(name)).collect();
    let (version, directory) = (env!("CARGO_PKG_VERSION"), build.directory.to_string_lossy());
    let how = serde_json::json!([
        version,
        build.script,
        directory,
        build.sandbox.is_some(),
        is_lenient,
        programs,
        build.node_modules,
        COPY_VERSION
    ]);
    let key = &digest_of(tree, &how.to_string())?[..32];
    note_build(key);
    Slot::open(key)
}

fn attempt(tree: &Tree, build: Build, is_lenient: bool) -> Result<Built> {
    let slot = slot(tree, build, is_lenient)?;
    if build.rebuild == Rebuild::Always || !slot.is_built() {
        slot.clear()?;
        let built = copy_and_build(tree, build, is_lenient, &slot.folder).and_then(|()| slot.set_built());
        ensure!(!slot.was_deleted(), MachineFault("the build cache was deleted during its build".to_owned()));
        if let Err(error) = built {
            slot.clear()?;
            return Err(error);
        }
    }
    Ok(Built { folder: slot.folder, was_forgiven: is_lenient })
}

fn copy_and_build(tree: &Tree, build: Build, is_lenient: bool, folder: &Path) -> Result<()> {
    tree.copy_to(folder)?;
    make_portable(tree, folder)?;
    if let Some((directory, packages)) = build.node_modules {
        // The link is relative, so that it still holds when the cache is copied to another host.
        let link = folder.join(directory).join("node_modules");
        let up: PathBuf = directory.iter().map(|_| "..").chain([".."]).collect();
        fs::remove_file(&link).ok();
        os::remove_folder(&link);
        os::symlink(up.join(packages.strip_prefix(folder.parent().unwrap_or(folder))?), link)?;
    }
    if build.script.is_empty() {
        return Ok(());
    }
    for file in tree.files.iter().filter(|file| is_stale_product(tree, file)) {
        fs::remove_file(folder.join(file))?;
    }
    if is_lenient {
        lenient::mend_copy(tree, folder)?;
    }
    logging::info!(
        "building {}{}",
        build.name,
        if is_lenient { " again, to see what --lenient-build forgives" } else { "" }
    );
    build.run(tree, folder, is_lenient)
}

/// Whether a file was built on its author's machine, and would make the build here do nothing, or fail.
fn is_stale_product(tree: &Tree, file: &Path) -> bool {
    let can_be_rebuilt = has_extension(file, &["a"]) && tree.has(file.with_file_name("Makefile"));
    let is_cargos = file
        .ancestors()
        .any(|above| above.ends_with("target") && tree.has(above.with_file_name("Cargo.toml")));
    can_be_rebuilt
        || is_cargos
        || has_extension(file, &["o", "gch"])
        || is_foreign_binary(&head(&tree.root.join(file), 128))
}

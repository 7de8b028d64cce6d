//! A player's version: the files that make up the player, and their hashes. Every command gets both from this module.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::build::products;
use super::fingerprint::{ListHash, hash_file, is_debug_output};
use super::submission::git_tree;
use super::tree::walk;
use super::{PlayerSpec, Source};

/// The SHA-256 of each file, by its path.
pub type Fingerprint = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    /// The hash of each file. Each path begins as it was typed in the player's name.
    pub files: Fingerprint,
    /// One hash of the files and of how they are run. It does not depend on how the player's folder was spelt.
    pub digest: String,
}

impl Version {
    /// Computes the player's current version. Files that cannot be read are left out.
    pub fn of(player: &PlayerSpec) -> Version {
        let paths = player.paths();
        let first_path = paths.first().map(ToString::to_string).unwrap_or_default();
        let mut digest = ListHash::new(&player.typed.to_string().replacen(&first_path, "", 1));
        let mut files = Fingerprint::new();
        for root in &paths {
            for (within, path) in files_at(root, player) {
                let Ok(hash) = hash_file(&path) else { continue };
                digest.add_file(&within, &hash);
                files.insert(path.to_string_lossy().into_owned(), hash);
            }
        }
        if let Source::GitRevision(revision) = &player.source
            && let Ok(tree) = git_tree(revision)
        {
            digest.add_file(Path::new(""), &tree);
            files.insert(player.id(), tree);
        }
        Version { files, digest: digest.finish() }
    }
}

/// Returns a test for whether a file is part of `player`. The test takes a path relative to the folder `root`.
///
/// Build products are not part of a player. Debugging output in the user's own folder is not part of it either, because
/// each game may rewrite that output.
pub fn is_part_of(player: &PlayerSpec, root: &Path) -> impl Fn(&Path) -> bool + use<> {
    let (built, is_handed_in) = (products(root), player.is_handed_in());
    move |file| !built.contains(file) && (is_handed_in || !is_debug_output(file))
}

/// Lists the player's files at `root`, which is a folder or one file. Each item is a relative path and a full path.
fn files_at(root: &Path, player: &PlayerSpec) -> Vec<(PathBuf, PathBuf)> {
    if !root.is_dir() {
        return vec![(PathBuf::new(), root.to_owned())];
    }
    let is_part = is_part_of(player, root);
    let found = walk(root).flatten().map(|(within, _)| (within.clone(), root.join(within)));
    found.filter(|(within, path)| is_part(within) && path.is_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::sha256;

    #[test]
    fn the_digest_is_pinned_and_leaves_out_the_folders_name_and_debugging_output() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("bot.py"), "pass\n").unwrap();
        std::fs::write(folder.path().join("debug.log"), "noise").unwrap();
        let version = Version::of(&PlayerSpec::parse(format!("{} --depth 3", folder.path().display())));
        assert_eq!(version.digest, sha256(format!(" --depth 3\0\"bot.py\" {}", sha256("pass\n"))));
    }
}

//! Builds the ladder's versions, and keeps each entry to its share of the build cache.

use std::collections::BTreeSet;

use anyhow::Result;
use bytesize::ByteSize;

use super::Ladder;
use super::store::VersionKey;
use crate::intake::{
    AdmissionError, Package, Player, PlayerSpec, Source, noting_builds, remove_build, size_of_build,
};
use crate::referee::{GameSpec, Lineup};

/// The keys of what one version has in the build cache.
pub type BuildKeys = BTreeSet<String>;

/// Prepares a stored version to run, and builds it if need be. A failure may leave builds too.
pub fn prepare_player(
    lineup: &mut Lineup,
    player: &PlayerSpec,
    template: &GameSpec,
) -> (Result<Player, AdmissionError>, BuildKeys) {
    if matches!(player.source, Source::Builtin(_)) {
        return (lineup.admit(player, template), BuildKeys::new());
    }
    if !player.paths().iter().any(|archive| Package::is_whole(archive)) {
        // The ladder wrote the archive, so damage there is the machine's fault.
        let problem = "the ladder's copy of its files is damaged or missing. Hand in the same files again";
        return (Err(AdmissionError::Machine(problem.to_owned())), BuildKeys::new());
    }
    noting_builds(|| lineup.admit(player, template))
}

/// Says why a version is refused, if its builds take more than `share` bytes. The course's packages belong to nobody.
pub fn excess_of(player: &Player, builds: &BuildKeys, share: u64) -> Result<Option<String>> {
    let course = player.program.iter().filter(|program| program.packages.is_from_course);
    let is_courses = |key: &str| {
        course
            .clone()
            .flat_map(|program| &program.launch.shared_paths)
            .any(|path| path.iter().any(|part| part == key))
    };
    let bytes =
        builds.iter().filter(|key| !is_courses(key)).map(|key| size_of_build(key)).sum::<Result<u64>>()?;
    Ok((bytes > share).then(|| {
        format!(
            "Once built, it takes {} with its packages, and the limit is {}. Your teacher can raise that with --max-build.",
            ByteSize(bytes),
            ByteSize(share)
        )
    }))
}

impl Ladder {
    pub(super) fn note_builds(&self, version: VersionKey, builds: &BuildKeys) -> Result<()> {
        builds.iter().try_for_each(|key| self.store.insert_build(key, version))
    }

    /// Removes the builds of versions that no longer play. A version that comes back is built again.
    pub(super) fn remove_superseded_builds(&self) -> Result<()> {
        for key in self.store.superseded_builds()? {
            if remove_build(&key)? {
                self.store.delete_build(&key)?;
            }
        }
        Ok(())
    }
}

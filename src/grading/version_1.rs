//! The hashes that a folder of grades of version 1 holds. They are only ever compared, so that its marks are kept.
//!
//! Version 1 hashed Rust's `{:?}` output. If Rust changes that, the only loss is that a submission is marked again.

use anyhow::Result;

use crate::games::Seed;
use crate::intake::{Fingerprint, PlayerSpec, Version, is_debug_output};
use crate::referee::{GameSpec, Lineup};
use crate::text::{OsText, sha256};

pub fn version_of(player: &PlayerSpec) -> String {
    let root = player.paths().first().map(ToString::to_string).unwrap_or_default();
    let files = files_of(player);
    let within: Vec<_> = files
        .iter()
        .map(|(path, hash)| (path.trim_start_matches(&root).trim_start_matches('/'), hash))
        .collect();
    sha256(format!("{} {within:?}", player.typed.to_string().replacen(&root, "", 1)))
}

fn files_of(player: &PlayerSpec) -> Fingerprint {
    let (mut files, paths) = (Version::of(player).files, player.paths());
    files.retain(|file, _| !is_debug_output(file.as_ref()) || paths.contains(&file.into()));
    files
}

/// Returns the two keys under which version 1 may have stored an item's evidence. The first is for the item's sandbox,
/// and the second is for no sandbox, which was the default. `matches` is the item's opponents and its number of games,
/// or `None` for a list of checks.
pub fn keys_of_item(
    template: &GameSpec,
    given_seed: Option<Seed>,
    maps: &[OsText],
    matches: Option<(&[PlayerSpec], u64)>,
    lineup: &Lineup,
) -> Result<[String; 2]> {
    let spec =
        GameSpec { seed: given_seed.unwrap_or(Seed::from(1_u64)), lenient_build: false, ..template.clone() };
    let mut rest = String::from_iter(spec.game.rules.description().map(|rules| &*rules.digest_of_sources));
    for map in [spec.map.clone()].into_iter().chain(maps.iter().cloned().map(Some)) {
        rest += &lineup.first_position(&GameSpec { map, ..spec.clone() })?.settings.to_string();
    }
    if let Some(([opponent], games)) = matches {
        rest += &format!("{games} {} {:?}", opponent.typed, files_of(opponent));
    }
    Ok([spec.sandbox, None]
        .map(|sandbox| sha256(GameSpec { sandbox, ..spec.clone() }.command_line(None) + &rest)))
}

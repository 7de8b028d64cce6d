//! Embeds the starter players under `players/`, and writes a starter for `referee new`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::games::registry::Starter;
use crate::process::os;
use crate::text::unknown_name;

pub const IGNORE_FILE: &str = ".gitignore";

/// The starters of one game, from its folder under `players/`. Each has a source file, and may have a test.
macro_rules! embedded_starters {
    ($game:literal: $($language:literal / $source:literal $(+ $test:literal)?),+) => {
        vec![$(crate::games::registry::Starter {
            language: $language.to_owned(),
            files: [
                ($source, include_str!(concat!("../../players/", $game, "/", $language, "/", $source))),
                $(($test, include_str!(concat!("../../players/", $game, "/", $language, "/", $test))),)?
                ("bot.toml", include_str!(concat!("../../players/", $game, "/", $language, "/bot.toml"))),
                (crate::workshop::starters::IGNORE_FILE, include_str!(concat!("../../players/", $game, "/", $language, "/gitignore"))),
            ].map(|(name, text)| (name.to_owned(), text.into())).into(),
        }),+]
    };
}
pub(crate) use embedded_starters;

/// Finds the starter for `language`, which may be a short name such as `py`. `what` is the game's name, for error
/// messages.
pub fn find<'a>(starters: &'a [Starter], what: &str, language: &str) -> Result<&'a Starter> {
    ensure!(!starters.is_empty(), "{what} offers no starter");
    let lower_case = language.to_lowercase();
    let full_name = match &*lower_case {
        "py" | "python3" => "python",
        "js" | "node" => "javascript",
        "rs" => "rust",
        "golang" => "go",
        "shell" | "bash" => "sh",
        other => other,
    };
    starters.iter().find(|starter| starter.language == full_name).ok_or_else(|| {
        let known = starters.iter().map(|starter| &*starter.language);
        anyhow!(unknown_name(&format!("{what} starter"), language, known))
    })
}

/// Writes a starter's files into `folder`, and returns the path of its source file.
///
/// If any of the files already exists, nothing is written. The exception is `.gitignore`: a new repository often has
/// one, so an existing one is kept and the other files are written.
pub fn write(starter: &Starter, folder: &Path) -> Result<PathBuf> {
    let files =
        || starter.files.iter().filter(|(name, _)| *name != IGNORE_FILE || !folder.join(name).exists());
    for (name, _) in files() {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() {
            bail!("{} exists, and is never overwritten; choose another folder", path.display());
        }
    }
    for (name, text) in files() {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))?;
        let written = os::write_new(&path, text.starts_with("#!"), &mut text.as_bytes());
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(folder.join(&starter.files[0].0))
}

//! The starter players under `players/`, embedded for `referee new`.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use crate::games::notation::unknown_name;

pub struct Starter {
    game: &'static str,
    language: &'static str,
    /// The source comes first. Each is a name and its text.
    files: [(&'static str, &'static str); 2],
}

macro_rules! starters {
    ($($game:literal: $($language:literal / $source:literal),+;)+) => {
        &[$($(Starter {
            game: $game,
            language: $language,
            files: [
                ($source, include_str!(concat!("../../players/", $game, "/", $language, "/", $source))),
                ("bot.toml", include_str!(concat!("../../players/", $game, "/", $language, "/bot.toml"))),
            ],
        }),+),+]
    };
}

static STARTERS: &[Starter] = starters! {
    "battleship": "python"/"bot.py", "c"/"bot.c", "rust"/"bot.rs", "javascript"/"bot.mjs", "java"/"Bot.java", "sh"/"bot.sh";
    "filler": "python"/"bot.py", "c"/"bot.c", "rust"/"bot.rs", "javascript"/"bot.mjs";
    "reversi": "python"/"bot.py", "c"/"bot.c", "rust"/"bot.rs", "javascript"/"bot.mjs";
    "bytebattles": "python"/"bot.py", "c"/"bot.c", "rust"/"bot.rs", "javascript"/"bot.mjs";
};

pub fn languages(game: &str) -> impl Iterator<Item = &'static str> {
    STARTERS.iter().filter(move |starter| starter.game == game).map(|starter| starter.language)
}

impl Starter {
    pub fn find(game: &str, language: &str) -> Result<&'static Starter> {
        let full_name = match &*language.to_lowercase() {
            "py" | "python3" => "python".to_owned(),
            "js" | "node" => "javascript".to_owned(),
            "rs" => "rust".to_owned(),
            "shell" | "bash" => "sh".to_owned(),
            other => other.to_owned(),
        };
        let found = STARTERS.iter().find(|starter| starter.game == game && starter.language == full_name);
        found.ok_or_else(|| anyhow!(unknown_name(&format!("{game} starter"), language, languages(game))))
    }

    /// Returns the path of the source. If either file exists, neither is written.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        if let Some(taken) =
            self.files.iter().map(|(name, _)| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
        {
            bail!("{} exists, and is never overwritten; choose another folder", taken.display());
        }
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        for (name, text) in self.files {
            let (path, mode) = (folder.join(name), if text.starts_with("#!") { 0o777 } else { 0o666 });
            let written = File::options()
                .write(true)
                .create_new(true)
                .mode(mode)
                .open(&path)
                .and_then(|mut file| file.write_all(text.as_bytes()));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(folder.join(self.files[0].0))
    }
}

//! Describes how to start a program, as plain data.

use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::text::OsText;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The file to execute.
    pub program: OsText,
    /// `argv`, from `argv[0]`. Never empty.
    pub words: Vec<OsText>,
    /// The program's working folder. `None` means our own working folder.
    pub folder: Option<OsText>,
    /// The program's own files and folders, which a sandbox lets it read.
    pub own_paths: Vec<OsText>,
    /// Folders that the program shares with others, such as its packages. It may read them, and they are never copied.
    pub shared_paths: Vec<OsText>,
    /// Whether this is a build step. A sandbox lets a build write to `own_paths`.
    pub is_build: bool,
    /// Extra environment variables for the program.
    pub environment: Vec<(String, OsText)>,
}

impl Launch {
    pub const SHELL: &str = "/bin/sh";

    /// Makes a launch that runs `words` in `folder`. `words` must not be empty.
    pub fn new(words: Vec<OsText>, folder: Option<&Path>) -> Launch {
        let folder = folder.map(OsText::from);
        let own_paths = match &folder {
            Some(folder) => vec![folder.clone()],
            None => words.iter().filter(|word| word.is_file()).cloned().collect(),
        };
        Launch { program: words[0].clone(), words, folder, own_paths, ..Launch::default() }
    }

    /// Returns every value that may be a path, so that the caller can point it at a copy. `argv[0]` stays as it was
    /// typed.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut OsText> {
        let arguments = self.words.iter_mut().skip(1);
        let readable = self.own_paths.iter_mut().chain(&mut self.shared_paths);
        [&mut self.program].into_iter().chain(&mut self.folder).chain(readable).chain(arguments)
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.words[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    pub fn shell(script: impl Into<OsText>, folder: Option<&Path>) -> Launch {
        Launch::new(vec![Launch::SHELL.into(), "-c".into(), script.into()], folder)
    }
}

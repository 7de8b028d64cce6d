//! How a command starts, as plain data.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::entrant::file_name;
use super::preflight::{self, Start};
use crate::games::protocol::Protocol;

/// Makes any of our binaries act as a built-in player: `FLAG GAME NAME`.
pub const BUILTIN_FLAG: &str = "--as-builtin";
const SHELL: &str = "/bin/sh";

/// What to do with a command that does not name a file. Each binary has its own habit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandStyle {
    /// Split it into words as a shell would, but run no shell.
    Words,
    /// The same, unless it has shell syntax. 42's referee does this.
    ShellIfNeeded,
    /// Refuse it, as 01-edu's referee does.
    PathOnly,
}

#[derive(Clone, Debug)]
pub struct Launch {
    /// The command exactly as typed, which Filler's greeting repeats.
    pub typed: String,
    /// The file to execute: absolute once [`Self::locate`] has run.
    pub program: PathBuf,
    /// `argv`, from `argv[0]`. Never empty.
    pub words: Vec<String>,
    /// A `bot.toml` folder, in which the command runs.
    pub folder: Option<PathBuf>,
    pub build: Option<String>,
    pub protocol: Protocol,
    pub legal_moves: bool,
    pub is_builtin: bool,
    /// It is a build step, which may write to its folder.
    pub(super) is_build: bool,
    style: CommandStyle,
}

impl Launch {
    pub fn new(typed: &str, words: Vec<String>, folder: Option<&Path>) -> Result<Launch> {
        let Some(first) = words.first() else { bail!("the command is empty") };
        Ok(Launch {
            typed: typed.to_owned(),
            program: first.into(),
            words,
            folder: folder.map(Path::to_owned),
            build: None,
            protocol: Protocol::Text,
            legal_moves: false,
            is_builtin: false,
            is_build: false,
            style: CommandStyle::Words,
        })
    }

    pub fn command(typed: &str, folder: Option<&Path>, style: CommandStyle) -> Result<Launch> {
        let is_file = folder.unwrap_or(Path::new(".")).join(typed).is_file();
        let mut launch = if is_file || style == CommandStyle::PathOnly {
            // The `./` keeps a bare file name from being looked for on the PATH.
            let program = Path::new(".").join(typed);
            Launch { program, ..Launch::new(typed, vec![typed.to_owned()], folder)? }
        } else if style == CommandStyle::ShellIfNeeded && has_shell_syntax(typed) {
            Launch::shell(typed, folder)?
        } else {
            let words = shlex::split(typed).with_context(|| format!("`{typed}` has an unclosed quote"))?;
            Launch::new(typed, words, folder)?
        };
        launch.style = style;
        Ok(launch)
    }

    pub fn shell(script: &str, folder: Option<&Path>) -> Result<Launch> {
        Launch::new(script, [SHELL, "-c", script].map(str::to_owned).into(), folder)
    }

    pub(super) fn builtin(game: &str, name: &str) -> Result<Launch> {
        let typed = format!("builtin:{name}");
        let words = [&typed, BUILTIN_FLAG, game, name].map(str::to_owned).into();
        Ok(Launch {
            program: std::env::current_exe().context("cannot find our own executable")?,
            protocol: Protocol::Json,
            legal_moves: name == crate::bots::RANDOM,
            is_builtin: true,
            ..Launch::new(&typed, words, None)?
        })
    }

    /// Finds the executable, and explains why if it could not start.
    pub fn locate(&mut self) -> Result<()> {
        let (found, start) = preflight::check(&self.program, &self.words, self.folder.as_deref())?;
        self.program = found;
        if start == Start::NeedsShell {
            if self.style != CommandStyle::ShellIfNeeded {
                bail!(
                    "`{}` is text with no #! line; begin it with one, such as `#!/usr/bin/env python3`, or name its interpreter",
                    self.words[0]
                );
            }
            self.words.insert(0, SHELL.to_owned());
            self.program = SHELL.into();
        }
        Ok(())
    }

    /// What the player consists of: its folder, or else the files that its command names.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        match &self.folder {
            Some(folder) => vec![folder.clone()],
            None if self.is_builtin => Vec::new(),
            None => self.words.iter().map(PathBuf::from).filter(|path| path.is_file()).collect(),
        }
    }

    /// The last file that the command names: `bot.py` for `python3 bots/bot.py`.
    pub(super) fn short_name(&self) -> String {
        let file = self.words.iter().rev().find(|word| Path::new(word).is_file());
        file_name(file.unwrap_or(&self.words[0]))
    }
}

fn has_shell_syntax(command: &str) -> bool {
    let first = command.split_whitespace().next().unwrap_or_default();
    command.contains(|c| "*?{}[]<>()~&|\\$;'`\"\n#".contains(c)) || first.contains('=') || first == "exec"
}

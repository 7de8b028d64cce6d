//! Turns a command line into the words to run.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::process::{Launch, os};
use crate::text::OsText;

/// How to treat a command that does not name a file. Our programs differ in this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CommandStyle {
    /// Split it into words as a shell would, but run no shell.
    Words,
    /// Like `Words`, but run it in a shell if it has shell syntax. 42's referee does this.
    ShellIfNeeded,
    /// Treat it as a path anyway, so that it is refused. 01-edu's referee does this.
    PathOnly,
}

pub fn launch_of(line: &OsText, folder: Option<&Path>, style: CommandStyle) -> Result<Launch> {
    if style == CommandStyle::PathOnly || folder.unwrap_or(Path::new(".")).join(line).is_file() {
        // The `./` keeps a bare file name from being looked for on the PATH.
        let program = Path::new(".").join(line).into();
        return Ok(Launch { program, ..Launch::new(vec![line.clone()], folder) });
    }
    if style == CommandStyle::ShellIfNeeded && has_shell_syntax(&line.to_string()) {
        return Ok(Launch::shell(line.clone(), folder));
    }
    let words = os::split_words(line).with_context(|| format!("`{line}` has an unclosed quote"))?;
    ensure!(!words.is_empty(), "the command is empty");
    Ok(Launch::new(words, folder))
}

/// Changes a command from another machine into this machine's form: `py -3 src\bot.py` becomes `python3 src/bot.py`.
/// A word that works as it is written stays as it is.
pub fn make_command_portable(launch: &mut Launch, folder: &Path) {
    for word in launch.words.iter_mut().filter(|word| word.bytes().contains(&b'\\')) {
        let with_slashes = word.to_string().replace('\\', "/");
        if !folder.join(&word).exists() && folder.join(&with_slashes).exists() {
            *word = with_slashes.into();
            launch.program = launch.program.to_string().replace('\\', "/").into();
        }
    }
    let first = launch.words[0].to_string();
    let name = first.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe");
    let is_there =
        if first.contains('/') { folder.join(&first).exists() } else { which::which(&first).is_ok() };
    if ["py", "python", "python3"].contains(&name) && !is_there && first != "python3" {
        if launch.words.get(1).is_some_and(|version| version.bytes().starts_with(b"-3")) {
            launch.words.remove(1);
        }
        launch.program = "python3".into();
        launch.words[0] = launch.program.clone();
    }
}

fn has_shell_syntax(command: &str) -> bool {
    let first = command.split_whitespace().next().unwrap_or_default();
    command.contains(|c| "*?{}[]<>()~&|\\$;'`\"\n#".contains(c)) || first.contains('=') || first == "exec"
}

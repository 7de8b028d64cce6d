//! Running one build command, and saying why it failed.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use super::failure::BuildFailed;
use super::{crates, lenient};
use crate::intake::tree::Tree;
use crate::process::os::Scratch;
use crate::process::{Launch, Sandbox, run_tool};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const NO_NETWORK: [&str; 6] = [
    "EAI_AGAIN",
    "ENOTFOUND",
    "dial tcp",
    "name resolution",
    "resolve host",
    "socket: operation not permitted",
];

#[derive(Clone, Copy)]
pub struct Build<'a> {
    /// The player, as messages name it.
    pub name: &'a str,
    pub script: &'a str,
    /// Where the script runs, within the folder that is built.
    pub directory: &'a Path,
    pub sandbox: Option<&'a Sandbox>,
}

impl Build<'_> {
    /// Builds the submission `tree`, which stands in `folder`: that is its own root, or a copy.
    pub(super) fn run(&self, tree: &Tree, folder: &Path, is_lenient: bool) -> Result<()> {
        let mut launch =
            Launch::shell(format!("exec 1>&2; {}", self.script), Some(&folder.join(self.directory)));
        let tools = Scratch::new()?;
        launch.own_paths = vec![folder.into(), tools.path().into()];
        launch.is_build = true;
        if is_lenient {
            launch.environment.extend(lenient::wrap_compilers(tools.path())?);
        }
        if self.sandbox.is_some() && self.script.contains("cargo") {
            launch.environment.extend(crates::fetch(folder, tree, tools.path())?);
        }
        let ran = run_tool(&launch, self.sandbox, TIME_LIMIT, |_| Ok(()))?;
        if let Some(sandbox) = self.sandbox {
            sandbox.take_back_files(folder);
        }
        let Err(problem) = ran else { return Ok(()) };
        let cause = self.known_cause(tree, &problem).map(|cause| format!("\n{cause}")).unwrap_or_default();
        bail!(BuildFailed(format!("the build of {} failed: `{}` {problem}{cause}", self.name, self.script)))
    }

    /// A reason that the build's own output does not make plain.
    fn known_cause(&self, tree: &Tree, output: &str) -> Option<String> {
        if let Some(submodule) = empty_submodule(tree) {
            return Some(format!(
                "Its git submodule `{submodule}` is empty. Clone with --recurse-submodules, and hand that in."
            ));
        }
        if ["invalid go version", "requires go", "requires Go", "toolchain not available"]
            .iter()
            .any(|phrase| output.contains(phrase))
        {
            return Some("Its go.mod asks for a newer Go than is installed.".to_owned());
        }
        let sandbox = self.sandbox?;
        if output.contains("cross-device link") && !sandbox.lets_files_move() {
            return Some("Before Linux 5.19, the sandbox cannot let a build move a file to another folder, as a Rust library needs to. Use a newer kernel.".to_owned());
        }
        if output.contains("Failed to create CoreCLR") {
            return Some(".NET cannot build in the sandbox, where only a first process may read its part of /proc. Hand in the built program.".to_owned());
        }
        let wants_network = NO_NETWORK.iter().any(|phrase| output.contains(phrase))
            || output.contains("EPERM") && output.contains("npm");
        wants_network.then(|| "A build has no network in the sandbox. Hand in the dependencies too: node_modules, or `go mod vendor`.".to_owned())
    }
}

fn empty_submodule(tree: &Tree) -> Option<String> {
    let modules = tree.text(Path::new(".gitmodules"));
    let mut paths =
        modules.lines().filter_map(|line| Some(line.trim().strip_prefix("path")?.split_once('=')?.1.trim()));
    paths.find(|path| !tree.files.iter().any(|file| file.starts_with(path))).map(str::to_owned)
}

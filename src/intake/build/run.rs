//! Running one build command, and saying why it failed.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{crates, lenient};
use crate::intake::blame::{BuildFailed, machine_fault_in_build};
use crate::intake::recognize::missing_library;
use crate::intake::tree::Tree;
use crate::process::os::Scratch;
use crate::process::{Launch, Sandbox, run_tool};

pub const BUILD_TIME_LIMIT: Duration = Duration::from_secs(300);
const NO_NETWORK: [&str; 6] = [
    "EAI_AGAIN",
    "ENOTFOUND",
    "dial tcp",
    "name resolution",
    "resolve host",
    "socket: operation not permitted",
];

const DENIED: [&str; 3] = ["Permission denied", "Read-only file system", "Operation not permitted"];
const WAY_OUT: &str = "If you trust this code, --sandbox=off builds it with all your rights.";

/// When a player that has been built before is built again.
#[derive(Clone, Copy, PartialEq)]
pub enum Rebuild {
    IfChanged,
    /// Only if the build products are damaged. This is for sources that are known not to have changed.
    IfDamaged,
    Always,
}

#[derive(Clone, Copy)]
pub struct Build<'a> {
    /// The player's name in messages.
    pub name: &'a str,
    pub script: &'a str,
    /// Where the script runs, within the folder that is built.
    pub directory: &'a Path,
    /// The folder whose `package.json` has had its packages installed, and the `node_modules` that holds them.
    pub node_modules: Option<(&'a Path, &'a Path)>,
    pub sandbox: Option<&'a Sandbox>,
    pub rebuild: Rebuild,
}

impl Build<'_> {
    /// Runs the build script for the submission `tree`. `folder` is the submission's own root, or a copy of it.
    pub(super) fn run(&self, tree: &Tree, folder: &Path, is_lenient: bool) -> Result<()> {
        let mut launch =
            Launch::shell(format!("exec 1>&2; {}", self.script), Some(&folder.join(self.directory)));
        let tools = Scratch::new()?;
        launch.own_paths = vec![folder.into(), tools.path().into()];
        launch.shared_paths.extend(self.node_modules.map(|(_, packages)| packages.into()));
        launch.is_build = true;
        if is_lenient {
            launch.environment.extend(lenient::wrap_compilers(tools.path())?);
        }
        if self.sandbox.is_some() && self.script.contains("cargo") {
            launch.environment.extend(crates::fetch(folder, tree, tools.path())?);
        }
        let ran = run_tool(&launch, self.sandbox, BUILD_TIME_LIMIT, |_| Ok(()))?;
        if let Some(sandbox) = self.sandbox {
            sandbox.take_back_files(folder);
        }
        let Err(problem) = ran else { return Ok(()) };
        let machine_fault =
            machine_fault_in_build(&problem, folder).or_else(|| self.kernel_too_old(&problem));
        let is_machine_fault = machine_fault.is_some();
        let cause = machine_fault.or_else(|| self.known_cause(tree, &problem));
        let cause = cause.map(|cause| format!("\n{cause}")).unwrap_or_default();
        let message = format!("the build of {} failed: `{}` {problem}{cause}", self.name, self.script);
        bail!(BuildFailed { message, is_machine_fault })
    }

    fn kernel_too_old(&self, output: &str) -> Option<String> {
        (output.contains("cross-device link") && !self.sandbox?.lets_files_move()).then(|| format!(
            "Before Linux 5.19, the sandbox cannot let a build move a file to another folder, as a Rust library needs to. Use a newer kernel. {WAY_OUT}"
        ))
    }

    /// Explains a failure whose cause is not clear from the build's own output. `None` if no known cause fits.
    fn known_cause(&self, tree: &Tree, output: &str) -> Option<String> {
        if let Some(submodule) = empty_submodule(tree) {
            return Some(format!(
                "Its git submodule `{submodule}` is empty. Clone with --recurse-submodules, and hand that in."
            ));
        }
        if let Some(cause) = missing_library(tree, output) {
            return Some(cause);
        }
        if ["invalid go version", "requires go", "requires Go", "toolchain not available"]
            .iter()
            .any(|phrase| output.contains(phrase))
        {
            return Some("Its go.mod asks for a newer Go than is installed.".to_owned());
        }
        self.sandbox?;
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| output.contains(phrase));
        if let Some(cause) = crates::git_dependency(tree, output) {
            return Some(format!("{cause} {WAY_OUT}"));
        }
        let cause = if says(&["Failed to create CoreCLR"]) {
            ".NET cannot build in the sandbox, because there only the first process of a build may read /proc. Hand in the built program."
        } else if says(&NO_NETWORK) || says(&["EPERM"]) && says(&["npm"]) {
            "A build has no network in the sandbox. List Python's or npm's packages in requirements.txt or package.json. Hand in any others, as `go mod vendor` does."
        } else if says(&DENIED) || says(&["../"]) && says(&["No such file"]) {
            "In the sandbox, a build can use only its own folder and what is installed."
        } else {
            return None;
        };
        Some(format!("{cause} {WAY_OUT}"))
    }
}

fn empty_submodule(tree: &Tree) -> Option<String> {
    let modules = tree.text(Path::new(".gitmodules"));
    let mut paths =
        modules.lines().filter_map(|line| Some(line.trim().strip_prefix("path")?.split_once('=')?.1.trim()));
    paths.find(|path| !tree.files.iter().any(|file| file.starts_with(path))).map(str::to_owned)
}

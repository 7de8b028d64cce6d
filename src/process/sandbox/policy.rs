//! Setting the sandbox up, and choosing what each program in it may reach.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use super::installed;
use crate::games::terms::{Limits, SandboxPolicy, Strictness};
use crate::process::Launch;
use crate::process::os::{AccessGrant, Confiner, Protection, Scratch};
use crate::text::{joined, warn_once};

/// The limits for builds. Compilers need more resources than players do.
pub const BUILD_LIMITS: Limits = Limits { memory: 4 << 30, processes: 1024, file_size: 1 << 30 };
/// The environment variables that are passed on to players. Any other variable might hold a secret, or the seed.
const KEPT_VARIABLES: [&str; 9] = [
    "PATH",
    "LANG",
    "LC_ALL",
    "TZ",
    "JAVA_HOME",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
    "GOROOT",
    "DOTNET_ROOT",
];
/// Variables that turn off features which need a refused system call. The first two features need debugger calls, and
/// the third needs shared memory.
const SET_VARIABLES: [(&str, &str); 3] = [
    ("LSAN_OPTIONS", "detect_leaks=0"),
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_EnableWriteXorExecute", "0"),
];

#[derive(Debug, thiserror::Error)]
#[error(
    "the sandbox cannot confine {lacking}, so nothing was run. --sandbox=off runs the players with all your rights, \
     and --sandbox=best-effort with the protections that this machine has"
)]
pub struct CannotConfine {
    pub lacking: String,
}

pub struct Sandbox {
    confiner: Confiner,
    pub limits: Limits,
    /// The names of the protections in force.
    pub protections: Vec<String>,
}

impl Sandbox {
    pub fn new(SandboxPolicy { strictness, limits }: SandboxPolicy) -> Result<Sandbox> {
        let (confiner, protections) = Confiner::new(&installed::installed_paths())?;
        let is_mandatory = |protection: &&Protection| matches!(protection.name, "files" | "network");
        let describe =
            |protection: &Protection| Some(format!("{} ({})", protection.name, protection.missing_because?));
        let lacking = joined(protections.iter().filter(is_mandatory).filter_map(describe), "; ");
        if strictness == Strictness::Required && !lacking.is_empty() {
            bail!(CannotConfine { lacking });
        }
        for missing in protections.iter().filter_map(describe) {
            warn_once(format!("the sandbox lacks its protection for {missing}"));
        }
        let in_force = protections.iter().filter(|protection| protection.missing_because.is_none());
        Ok(Sandbox { confiner, limits, protections: in_force.map(|it| it.name.to_owned()).collect() })
    }

    /// Gives the files that a build wrote in `folder` the owner that they would have without the sandbox.
    pub fn take_back_files(&self, folder: &Path) {
        self.confiner.take_back_files(folder);
    }

    pub fn lets_files_move(&self) -> bool {
        self.confiner.lets_files_move()
    }

    pub fn limits_of(&self, launch: &Launch) -> Limits {
        if launch.is_build { BUILD_LIMITS } else { self.limits }
    }

    /// Sets `command` up to run confined, and returns its scratch folder.
    pub(in crate::process) fn confine(
        &self,
        command: &mut Command,
        launch: &Launch,
    ) -> std::io::Result<Scratch> {
        let scratch = Scratch::new()?;
        let limits = self.limits_of(launch);
        let mut allowance = AccessGrant {
            readable: launch.own_paths.iter().map(|path| path.to_path_buf()).collect(),
            writable: Vec::new(),
            scratch: scratch.path().to_owned(),
            limits,
            is_build: launch.is_build,
        };
        if launch.is_build {
            allowance.writable.append(&mut allowance.readable);
        } else if env::current_exe().is_ok_and(|ours| ours == *launch.program)
            || installed::is_on_path(&launch.program)
        {
            allowance.readable.push(launch.program.to_path_buf());
        }
        allowance.readable.extend(launch.shared_paths.iter().map(|path| path.to_path_buf()));
        command.env_clear().envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("HOME", scratch.path()).env("TMPDIR", scratch.path());
        command.envs(installed::rustup_home().map(|home| ("RUSTUP_HOME", home)));
        command.envs(installed::python_user_base().map(|base| ("PYTHONUSERBASE", base)));
        // A JVM sizes itself by the machine, and would not fit the limits on a large one. Its heap gets 70%.
        let java = format!(
            "-Xmx{}m -XX:ActiveProcessorCount=2 -XX:-UsePerfData -Djava.io.tmpdir={}",
            (limits.memory >> 20) * 7 / 10,
            scratch.path().display()
        );
        command.env("JAVA_TOOL_OPTIONS", java).envs(SET_VARIABLES);
        self.confiner.confine(command, allowance)?;
        Ok(scratch)
    }
}

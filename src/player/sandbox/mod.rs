//! What a confined player may do. `docs/sandbox.md` gives the threat model; `os` enforces it.

mod installed;

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use super::os::Jailer;
use super::process::Exit;
use super::shutdown::Scratch;
use super::{Launch, Usage};
use crate::games::notation::joined;

/// Passed on to players. Anything else might hold a secret, or the seed.
const KEPT_VARIABLES: [&str; 7] =
    ["PATH", "LANG", "LC_ALL", "TZ", "JAVA_HOME", "PYENV_VERSION", "RUSTUP_TOOLCHAIN"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Strictness {
    /// Refuse to play unless files and the network can be confined
    Required,
    /// Play with whatever protections this system has
    BestEffort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Bytes, for each process.
    pub memory: u64,
    /// Threads count too.
    pub processes: u64,
    pub file_size: u64,
}

/// The sandbox as the user asked for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub strictness: Strictness,
    pub limits: Limits,
}

/// One thing that the sandbox stops, and why it cannot here, if so.
pub struct Protection {
    pub name: &'static str,
    pub missing_because: Option<&'static str>,
}

/// What one process may reach, besides what is installed.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Allowance {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    pub limits: Limits,
    pub is_build: bool,
}

pub struct Sandbox {
    jailer: Jailer,
    installed: Vec<PathBuf>,
    limits: Limits,
    /// The names of the protections in force.
    pub protections: Vec<String>,
}

impl Limits {
    pub const DEFAULT: Limits = Limits { memory: 1 << 30, processes: 128, file_size: 64 << 20 };
    /// Compilers need more than players do.
    const BUILD: Limits = Limits { memory: 4 << 30, processes: 1024, file_size: 1 << 30 };
}

impl Policy {
    /// The options that ask for this policy, leaving out the default limits.
    pub fn options(&self) -> Vec<String> {
        let (limits, usual) = (self.limits, Limits::DEFAULT);
        let changed = |name, value, usual| (value != usual).then(|| format!("--max-{name}={value}"));
        let mode = if self.strictness == Strictness::BestEffort { "=best-effort" } else { "" };
        let options = [
            Some(format!("--sandbox{mode}")),
            changed("memory", limits.memory, usual.memory),
            changed("processes", limits.processes, usual.processes),
            changed("file-size", limits.file_size, usual.file_size),
        ];
        options.into_iter().flatten().collect()
    }
}

impl Sandbox {
    pub fn new(Policy { strictness, limits }: Policy) -> Result<Sandbox> {
        let installed = installed::paths();
        let (jailer, protections) = Jailer::new(&installed)?;
        let is_mandatory = |protection: &&Protection| matches!(protection.name, "files" | "network");
        let describe =
            |protection: &Protection| Some(format!("{} ({})", protection.name, protection.missing_because?));
        let lacking = joined(protections.iter().filter(is_mandatory).filter_map(describe), "; ");
        if strictness == Strictness::Required && !lacking.is_empty() {
            bail!("the sandbox cannot confine {lacking}; pass --sandbox=best-effort to play without that");
        }
        for missing in protections.iter().filter_map(describe) {
            tracing::warn!("the sandbox lacks its protection for {missing}");
        }
        let in_force = protections.iter().filter(|protection| protection.missing_because.is_none());
        Ok(Sandbox {
            jailer,
            installed,
            limits,
            protections: in_force.map(|it| it.name.to_owned()).collect(),
        })
    }

    /// Refuses a secret, or a player, that lies within what another player may read.
    pub fn check_hidden<'a>(
        &self,
        secrets: impl Iterator<Item = &'a Path>,
        players: impl Iterator<Item = &'a Launch>,
    ) -> Result<()> {
        let own: BTreeSet<PathBuf> =
            players.flat_map(Launch::own_paths).map(|path| resolved(&path)).collect();
        let exposed_secret = secrets.map(resolved).find_map(|secret| {
            own.iter()
                .chain(&self.installed)
                .find(|open| secret.starts_with(open))
                .map(|open| (secret.clone(), open))
        });
        let nested_player = own.iter().find_map(|path| {
            Some((path.clone(), path.ancestors().skip(1).find_map(|above| own.get(above))?))
        });
        if let Some((secret, open)) = exposed_secret.or(nested_player) {
            bail!(
                "{} is within {}, which a sandboxed player can read; put it elsewhere",
                secret.display(),
                open.display()
            );
        }
        Ok(())
    }

    /// Sets `command` up to run confined, and returns its scratch folder.
    pub(super) fn confine(&self, command: &mut Command, launch: &Launch) -> std::io::Result<Scratch> {
        let scratch = Scratch::new()?;
        let limits = if launch.is_build { Limits::BUILD } else { self.limits };
        let mut allowance = Allowance {
            readable: launch.own_paths(),
            writable: vec![scratch.path().to_owned()],
            limits,
            is_build: launch.is_build,
        };
        if launch.is_build {
            allowance.writable.extend(launch.folder.clone());
        } else if launch.is_builtin || installed::is_on_path(&launch.program) {
            allowance.readable.push(launch.program.clone());
        }
        command.env_clear().envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("HOME", scratch.path()).env("TMPDIR", scratch.path());
        command.envs(installed::rustup_home().map(|home| ("RUSTUP_HOME", home)));
        // A JVM sizes itself by the machine, and would not fit the limits on a large one.
        let java = format!(
            "-XX:MaxRAM={} -XX:ActiveProcessorCount=2 -XX:-UsePerfData -Djava.io.tmpdir={}",
            limits.memory,
            scratch.path().display()
        );
        command.env("JAVA_TOOL_OPTIONS", java);
        self.jailer.confine(command, allowance)?;
        Ok(scratch)
    }

    /// Advice for a crashed player whose stderr suggests that it reached for a file that is shut to it.
    pub(super) fn advice(stderr: &str) -> Option<&'static str> {
        if mentions(stderr, &["permission denied", "operation not permitted", "read-only file system"]) {
            Some(
                "In the sandbox, a player reads only its own files and writes only in $TMPDIR. Send debug output to stderr.",
            )
        } else if mentions(stderr, &["no module named", "cannot find module", "cannot load such file"]) {
            Some(
                "In the sandbox, a bare command reads only the files that it names. Give a player of several files a folder with a bot.toml.",
            )
        } else {
            None
        }
    }

    /// The limit that a crashed player ran into, where its death shows that.
    pub(super) fn broken_limit(&self, exit: Exit, usage: Usage, stderr: &str) -> Option<String> {
        let says = |phrases: &[&str]| mentions(stderr, phrases);
        let Limits { memory, processes, file_size } = self.limits;
        if matches!(exit, Exit::Signal(libc::SIGXFSZ))
            || says(&["file too large", "file size limit exceeded"])
        {
            Some(format!("the file size limit of {} (--max-file-size)", ByteSize(file_size)))
        } else if says(&[
            "cannot fork",
            "fork: ",
            "can't start new thread",
            "unable to create native thread",
            "resource temporarily unavailable",
        ]) {
            Some(format!("the limit of {processes} processes and threads (--max-processes)"))
        } else if usage.peak_memory_kib * 1024 > memory / 10 * 9
            || says(&[
                "memoryerror",
                "out of memory",
                "bad_alloc",
                "memory allocation of",
                "cannot allocate memory",
                "allocation failed",
            ])
        {
            Some(format!("the memory limit of {} (--max-memory)", ByteSize(memory)))
        } else {
            None
        }
    }
}

fn mentions(stderr: &str, phrases: &[&str]) -> bool {
    let stderr = stderr.to_lowercase();
    phrases.iter().any(|phrase| stderr.contains(phrase))
}

/// The real path, also of a file that is yet to be made.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.to_owned());
    let real = |ancestor: &Path| Some(ancestor.canonicalize().ok()?.join(path.strip_prefix(ancestor).ok()?));
    // Collecting the components drops the final slash that joining an empty rest leaves.
    path.ancestors().find_map(real).map_or(path.clone(), |real| real.components().collect())
}

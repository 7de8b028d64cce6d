//! The interpreters, compilers and libraries that every confined player may read.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::text::lock;

/// The system paths that a confined player may read. The list does not cover all of `/usr`, `/opt` or `/etc`, because
/// people keep their own work and secrets there too.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /nix/store /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64
    /usr/libexec /usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/libexec /usr/local/include
    /usr/local/share /etc/alternatives /etc/ld.so.* /etc/localtime /etc/locale.alias /etc/os-release /etc/passwd
    /etc/group /etc/nsswitch.conf /etc/ssl/openssl.cnf /etc/crypto-policies /etc/java* /etc/python* /etc/perl
    /etc/php /etc/mono /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /sys/kernel/mm";
/// Languages that are often installed under a home folder.
const TOOLS: &str = "python3 python pypy3 node deno bun java javac ruby perl php lua go rustc cargo cc c++ make ghc ocaml dotnet julia zig";
/// The parts of an installation that hold code. The rest may hold credentials.
const PARTS: &str =
    "bin shims lib lib64 libexec include conf pkg versions version pyvenv.cfg pyenv.d rbenv.d plugins";

/// How long the list of installed paths is reused. A ladder runs for weeks, and packages change in that time.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// Returns the installed paths, with links resolved.
pub fn installed_paths() -> Arc<[PathBuf]> {
    static FOUND: Mutex<Option<(Instant, Arc<[PathBuf]>)>> = Mutex::new(None);
    let mut found = lock(&FOUND);
    found.take_if(|(when, _)| when.elapsed() > FRESH_FOR);
    Arc::clone(&found.get_or_insert_with(|| (Instant::now(), find_paths().into())).1)
}

/// Whether `path` is within an installed path. `path` must be canonical, with no link in it.
pub fn is_installed(path: &Path) -> bool {
    installed_paths().iter().any(|installed| path.starts_with(installed))
}

fn find_paths() -> Vec<PathBuf> {
    let matches = SYSTEM.split_whitespace().filter_map(|pattern| glob::glob(pattern).ok());
    // Most tools share a prefix, whose parts are then looked up only once.
    let mut paths: BTreeSet<PathBuf> = matches.flatten().flatten().chain(rustup_home()).collect();
    if let Some(base) = python_user_base() {
        let pattern = glob::Pattern::escape(&base.to_string_lossy()) + "/lib/python*/site-packages";
        paths.extend(glob::glob(&pattern).into_iter().flatten().flatten());
    }
    let found =
        TOOLS.split_whitespace().filter_map(|tool| which::which(tool).ok()).filter(|tool| tool.is_absolute());
    for tool in found.flat_map(|tool| [tool.canonicalize().ok(), Some(tool)]).flatten() {
        let in_bin = tool.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"));
        let prefix =
            in_bin.and_then(Path::parent).filter(|&prefix| Some(prefix) != env::home_dir().as_deref());
        paths.extend(prefix.iter().flat_map(|prefix| PARTS.split_whitespace().map(|part| prefix.join(part))));
        // Go and .NET each keep a tree of their own, with sources or runtimes beside the program.
        paths.extend(prefix.filter(|prefix| prefix.join("src/runtime").is_dir()).map(Path::to_owned));
        paths.extend(tool.parent().filter(|folder| folder.join("host/fxr").is_dir()).map(Path::to_owned));
        paths.insert(tool);
    }
    let mut paths: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

pub fn rustup_home() -> Option<PathBuf> {
    let home =
        env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")));
    home.filter(|home| home.is_dir())
}

/// The folder under which `pip install` puts packages for an account that cannot write in Python's own folders.
pub fn python_user_base() -> Option<PathBuf> {
    env::var_os("PYTHONUSERBASE").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".local")))
}

pub fn is_on_path(program: &Path) -> bool {
    program.file_name().is_some_and(|name| which::which(name).is_ok_and(|found| found == program))
}

//! A lab in which commands run as an unprivileged user, since root takes other paths through the sandbox.

use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::Value;

use crate::support::{Lab, Ran, json_lines, skip};

const NOBODY: u32 = 65534;

pub struct Cell(pub Lab);

impl Cell {
    /// `None` where the kernel lacks one of the protections that a test `needs`.
    pub fn new(needs: &[&str]) -> Option<Cell> {
        let cell = Cell(Lab::with("probe"));
        cell.0
            .write("secret", "")
            .write("other/file", "")
            .run("cp \"$(command -v referee)\" . && mkdir tmp")
            .ok();
        needs.iter().all(|protection| cell.has(protection)).then_some(cell)
    }

    /// Whether this kernel has a protection. In CI it must.
    pub fn has(&self, protection: &str) -> bool {
        let start =
            json_lines(&self.run("./referee play reversi --size 2 --sandbox=best-effort").ok()).remove(0);
        start["sandbox"].as_array().unwrap().contains(&protection.into())
            || skip(&format!("the sandbox's `{protection}`"))
    }

    pub fn run(&self, line: &str) -> Ran {
        self.shell(line).output().unwrap().into()
    }

    pub fn shell(&self, line: &str) -> Command {
        let mut command = self.0.shell(line);
        command
            .env("TMPDIR", self.0.path("tmp"))
            .env("SEED", "7")
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", self.0.path(""));
        if rustix::process::geteuid().is_root() {
            self.0.run(&format!("chown -R {NOBODY} .")).ok();
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Makes a folder for `PATH` that has every installed program but those whose names match `pattern`.
    pub fn path_without(&self, folder: &str, pattern: &str) -> String {
        self.run(&format!("mkdir {folder} && cp -s /usr/bin/* {folder} 2> /dev/null; rm {folder}/{pattern}"))
            .ok();
        format!("PATH={}", self.0.path(folder).display())
    }

    /// The words that run a command with a small, separate disk on `folder`. `None` if that cannot be had.
    pub fn small_disk(&self, folder: &str, size: &str) -> Option<String> {
        let mount = format!("mkdir -p {folder} && mount -t tmpfs -o size={size} none {folder}");
        let as_user = format!("unshare --map-user={NOBODY} --map-group={NOBODY}");
        let words = format!("unshare -rm sh -c '{mount} && exec {as_user} \"$@\"' -");
        (self.run(&format!("{words} true")).code == Some(0) || skip("a user namespace")).then_some(words)
    }

    /// The words that put a command on a kernel with each Landlock ABI in turn: 1, 2 and this one's.
    pub fn kernels(&self) -> [&'static str; 3] {
        self.0.run("cc -shared -fPIC -o kernel.so \"$PROJECT/tests/players/older_kernel.c\" -ldl").ok();
        ["LANDLOCK_ABI=1 LD_PRELOAD=$PWD/kernel.so", "LANDLOCK_ABI=2 LD_PRELOAD=$PWD/kernel.so", ""]
    }

    pub fn play(&self, player: &str, options: &str) -> Vec<Value> {
        json_lines(
            &self
                .run(&format!("./referee play battleship --p1 '{player}' --shots 2 --log log {options}"))
                .ok(),
        )
    }

    pub fn allows(&self, player: &str, options: &str) -> bool {
        let events = self.play(player, options);
        let said = events[1]["stderr"].as_str().unwrap_or_else(|| panic!("{player}: {}", events[1]));
        said.ends_with("allowed\n")
    }

    /// A folder whose player is the probe.
    pub fn entry(&self, action: &str, build: &str) -> &'static str {
        self.0
            .write("entry/bot.toml", format!("command = \"./probe {action}\"\nbuild = \"{build}\"\n"))
            .run("cp probe entry/")
            .ok();
        "entry"
    }
}

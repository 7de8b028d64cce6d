//! A scratch folder in which to run the programs as a user would.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const GAMES: [&str; 4] = ["battleship", "filler", "reversi", "bytebattles"];
/// Not a target for speed: only the point at which something is taken to have hung.
const HUNG: Duration = Duration::from_secs(60);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether these programs are installed. In CI they must be.
pub fn has(programs: &[&str]) -> bool {
    let found = |name: &&str| {
        Command::new("sh").args(["-c", &format!("command -v {name}")]).output().unwrap().status.success()
    };
    programs.iter().find(|name| !found(name)).is_none_or(|missing| skip(missing))
}

/// Says that part of a test is left out for want of something, and returns false. In CI, it fails instead.
pub fn skip(missing: &str) -> bool {
    assert!(std::env::var_os("CI").is_none(), "{missing} is missing");
    // Not `eprintln!`, which the test harness would hide.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    writeln!(std::io::stderr(), "SKIPPED: {test}, wholly or in part, since {missing} is missing").ok();
    false
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < HUNG, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    !state.is_empty() && !state.contains(&b'Z')
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}")))
        .collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

pub struct Lab {
    folder: tempfile::TempDir,
    /// Its commands' `TMPDIR`, where a referee that is killed leaves its working copies.
    temporary: tempfile::TempDir,
}

/// A background command, killed when the test ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Running {
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("kill")
                .args([&format!("-{name}"), &self.0.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn wait(&mut self) -> std::process::ExitStatus {
        wait_until("it exits", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Lab {
    pub fn new() -> Lab {
        Lab { folder: tempfile::tempdir().unwrap(), temporary: tempfile::tempdir().unwrap() }
    }

    /// With one of the C players under `tests/players` compiled into it.
    pub fn with(player: &str) -> Lab {
        let lab = Lab::new();
        lab.run(&format!("cc -O1 -pthread -o {player} \"$PROJECT/tests/players/{player}.c\"")).ok();
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Lab {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// An executable file. Another process writes it: a file that any of our threads has open cannot be run.
    pub fn program(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Lab {
        self.write(&format!("{name}.new"), bytes)
            .run(&format!("install -m 755 '{name}.new' '{name}' && rm '{name}.new'"))
            .ok();
        self
    }

    /// Puts a wheel with one module into the lab's index.
    pub fn wheel(&self, name: &str, version: &str, source: &str) -> &Lab {
        let info = |file: &str| format!("{name}-{version}.dist-info/{file}");
        let wheel = zipped(&[
            (&format!("{name}.py"), source.as_bytes()),
            (
                &info("METADATA"),
                format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n").as_bytes(),
            ),
            (&info("WHEEL"), b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
            (&info("RECORD"), b""),
        ]);
        self.write(&format!("wheels/{name}-{version}-py3-none-any.whl"), wheel)
    }

    pub fn script(&self, name: &str, body: &str) -> &Lab {
        self.program(name, format!("#!/bin/sh\n{body}\n"))
    }

    /// Reads a file that must exist, so that no check of its text can pass because it was never written.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        match fs::read_to_string(self.path(name)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {name}: {error}"),
        }
    }

    /// Reads a file that another process may not have begun yet.
    pub fn read_so_far(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn search_path() -> String {
        let ours = Path::new(env!("CARGO_BIN_EXE_referee")).parent().unwrap();
        format!("{}:{}", ours.display(), std::env::var("PATH").unwrap())
    }

    pub fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]).current_dir(self.folder.path()).stdin(Stdio::null());
        // PYTHONUNBUFFERED would hide a missing flush.
        command.env("PATH", Lab::search_path()).env("PROJECT", project("")).env_remove("PYTHONUNBUFFERED");
        // No test reaches a real index. pip finds only the wheels that the test has written.
        command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", self.path("wheels"));
        command.env("XDG_CACHE_HOME", self.path(".cache")).env("TMPDIR", self.temporary.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::from(self.shell(line).output().unwrap())
    }

    pub fn start(&self, line: &str) -> Running {
        Running(self.shell(&format!("exec {line}")).spawn().unwrap())
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Runs each `sh` block of a guide. A `text` block holds lines that the one before it must print.
    #[track_caller]
    pub fn follow(&self, page: &str) {
        let (blocks, mut printed) = (blocks_of(page), String::new());
        assert!(blocks.iter().any(|(kind, _)| kind == "sh"));
        for (kind, text) in blocks {
            match &*kind {
                "sh" => printed = self.run(&format!("set -e; exec 2>&1\n{text}")).ok(),
                "text" => assert_has(&printed, &text.lines().collect::<Vec<_>>()),
                _ => {}
            }
        }
    }

    /// Checks that a table has every row of an `earlier` release's table, with any new columns after the old ones.
    #[track_caller]
    pub fn assert_table_extends(&self, table: &str, earlier: &str) {
        let (table, earlier) = (self.read(table), self.read(earlier));
        let rows = || table.trim_start_matches('\u{feff}').lines();
        assert!(
            rows().count() == earlier.lines().count()
                && rows().zip(earlier.lines()).all(|(new, old)| new.starts_with(old)),
            "{table}{earlier}"
        );
    }

    pub fn has_sandbox(&self) -> bool {
        self.run("referee play reversi --size 2 --sandbox").code == Some(0) || skip("the sandbox")
    }

    /// The events of `referee play ARGUMENTS`.
    #[track_caller]
    pub fn play(&self, arguments: &str) -> Vec<Value> {
        json_lines(&self.run(&format!("referee play {arguments}")).ok())
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        let ran =
            Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) };
        assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
        ran
    }
}

impl Ran {
    /// Its stdout, once it has exited with 0.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0, &[]).stdout
    }

    #[track_caller]
    pub fn exits(self, code: i32, stderr_has: &[&str]) -> Ran {
        assert_eq!(
            self.code,
            Some(code),
            "{}{}",
            self.stdout.chars().take(3000).collect::<String>(),
            self.stderr
        );
        assert_has(&self.stderr, stderr_has);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }
}

pub fn event<'a>(events: &'a [Value], name: &str) -> Option<&'a Value> {
    events.iter().find(|event| event["event"] == name)
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The fenced blocks of a page of the docs, each with its language.
pub fn blocks_of(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(project(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(kind, text)| (kind.to_owned(), text.to_owned())).collect()
}

//! What the benchmarks share. They run on Linux, and take any peer's path as an argument.
#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod server;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

/// The absolute path given after `--NAME`.
pub fn peer(name: &str) -> Option<String> {
    let path = std::env::args().skip_while(|word| *word != format!("--{name}")).nth(1)?;
    Some(std::fs::canonicalize(&path).unwrap_or_else(|error| panic!("{path}: {error}")).display().to_string())
}

pub fn has_flag(name: &str) -> bool {
    std::env::args().any(|word| word == format!("--{name}"))
}

/// Moves to a scratch folder that holds the C test players, and the schools' maps as files.
pub fn enter_scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(folder.path()).unwrap();
    for player in ["brain", "first", "rogue", "timed", "counting"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/players/{player}.c"));
        assert!(
            Command::new("cc")
                .args(["-O2", "-pthread", "-o", player])
                .arg(source)
                .status()
                .unwrap()
                .success()
        );
    }
    for (map, dialect) in ["map00", "map02"].into_iter().flat_map(|map| [(map, "42"), (map, "01edu")]) {
        let log =
            output(&format!("{REFEREE} play filler --map {map} --dialect {dialect} --p1 true --p2 true"));
        let start: serde_json::Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
        let rows = start["settings"]["map"].as_array().unwrap().iter();
        std::fs::write(
            format!("{dialect}-{map}"),
            rows.map(|row| format!("{}\n", row.as_str().unwrap())).collect::<String>(),
        )
        .unwrap();
    }
    folder
}

/// No shell runs, so none is timed. Leading `NAME=value` words set the environment.
pub fn command(line: &str) -> Command {
    let words = shlex::split(line).unwrap();
    let program = words.iter().position(|word| !word.contains('=')).unwrap();
    let mut command = Command::new(&words[program]);
    command.args(&words[program + 1..]).envs(words[..program].iter().filter_map(|word| word.split_once('=')));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

pub fn output(line: &str) -> String {
    String::from_utf8(command(line).stdout(Stdio::piped()).output().unwrap().stdout).unwrap()
}

pub fn seconds(line: &str) -> f64 {
    let (mut command, began) = (command(line), Instant::now());
    command.status().unwrap();
    began.elapsed().as_secs_f64()
}

/// Each command's median time. They take turns, so that a noisy machine slows them all alike.
pub fn medians(lines: &[String], runs: usize) -> Vec<f64> {
    let mut times = vec![Vec::new(); lines.len()];
    for _ in 0..runs {
        times.iter_mut().zip(lines).for_each(|(times, line)| times.push(seconds(line)));
    }
    times.into_iter().map(median).collect()
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// These fields of a process's status in `/proc`. One that has ended has none.
pub fn memory_mib<const N: usize>(pid: u32, fields: [&str; N]) -> [Option<f64>; N] {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    fields.map(|field| {
        let kib = status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?;
        Some(kib.parse::<f64>().ok()? / 1024.0)
    })
}

pub struct Footprint {
    pub seconds: f64,
    pub peak_mib: f64,
    /// Without the pages of mapped files, such as the program's code.
    pub peak_data_mib: f64,
    pub descriptors: usize,
}

/// Of the command's own process, sampled from `/proc` as it runs.
pub fn footprint(line: &str, every: Duration) -> Footprint {
    let (began, mut child) = (Instant::now(), command(line).spawn().unwrap());
    let (mut peak_mib, mut peak_data_mib, mut descriptors) = (0.0, 0.0, 0);
    while child.try_wait().unwrap().is_none() {
        std::thread::sleep(every);
        let [peak, data] = memory_mib(child.id(), ["VmHWM:", "RssAnon:"]);
        peak_mib = f64::max(peak_mib, peak.unwrap_or(0.0));
        peak_data_mib = f64::max(peak_data_mib, data.unwrap_or(0.0));
        descriptors =
            descriptors.max(std::fs::read_dir(format!("/proc/{}/fd", child.id())).map_or(0, Iterator::count));
    }
    Footprint { seconds: began.elapsed().as_secs_f64(), peak_mib, peak_data_mib, descriptors }
}

/// Writes `large`, a Filler map with ten times the cells of map02.
pub fn write_large_map() {
    let mut large = vec![vec!['.'; 313]; 316];
    (large[218][221], large[92][95]) = ('O', 'X');
    std::fs::write("large", large.join(&'\n').into_iter().collect::<String>()).unwrap();
}

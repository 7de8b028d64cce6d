//! Plays games on other machines. GNU parallel does the scheduling, the copying and the retrying.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::bundle::{self, Shard};
use super::{KeepLogs, Machines};
use crate::process::os::Scratch;
use crate::process::{Launch, run_tool};
use crate::referee::{GameSpec, Lineup, Played};
use crate::text::{self, OsText, counted, joined, shell_command};

/// The hidden command that plays a shard on a host.
pub const SHARD_COMMAND: &str = "play-shipped-shard";
const MAX_HOSTS: usize = 1000;
/// Each host gets several shards, so that losing a host costs little and a fast host can take more.
const SHARDS_PER_HOST: usize = 4;
/// The most games in a shard. It limits the games held in memory, however long the series is.
const GAMES_PER_SHARD: usize = 2500;
/// Options that make ssh give up on a host that drops off the network. Otherwise that host would hold its shard for
/// ever.
const SSH_OPTIONS: &str = "-o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15";
/// A script that replaces ssh for the login `:`, which means this machine. Parallel would copy no files for that login.
/// The script sets `$SHELL`, because parallel runs each job in it. sshd always sets it, but cron and systemd may not.
const LOCAL_SHELL: &str = r#"while [ "$1" != here ]; do shift; done; shift; [ "$1" = -- ] && shift
cd && SHELL=/bin/sh exec sh -c "$*""#;

/// Reads a list of hosts, with one GNU parallel `sshlogin` on each line. It also checks that parallel and rsync are
/// installed.
pub fn read_host_list(path: &Path) -> Result<Vec<String>> {
    let text = text::read(path)?;
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let hosts: Vec<String> = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
    ensure!(
        (1..=MAX_HOSTS).contains(&hosts.len()),
        "{} must list 1 to {MAX_HOSTS} hosts, one a line, such as user@lab1",
        path.display()
    );
    for tool in ["parallel", "rsync"] {
        ensure!(
            which::which(tool).is_ok(),
            "--hosts needs GNU parallel and rsync, and `{tool}` is not installed"
        );
    }
    let version = Command::new("parallel").arg("--version").output()?.stdout;
    ensure!(
        version.starts_with(b"GNU parallel"),
        "--hosts needs GNU parallel, and this `parallel` is another program, such as that of moreutils"
    );
    Ok(hosts)
}

/// Turns a line of the host list into a login for parallel. A login with its own ssh command gets our options here,
/// because parallel adds them only to logins that have no command.
fn login(line: &str) -> String {
    if let Some(slots) = line.strip_suffix(':').filter(|slots| slots.is_empty() || slots.ends_with('/')) {
        return format!("{slots}sh ./local-shell here");
    }
    match line.rsplit_once(char::is_whitespace) {
        // Our options go last. ssh uses the first value of an option, so the user's own options win.
        Some((command, host)) if command.split_whitespace().any(|word| Path::new(word).ends_with("ssh")) => {
            format!("{command} {SSH_OPTIONS} {host}")
        }
        _ => line.to_owned(),
    }
}

pub struct Hosts {
    /// A temporary folder for the archive, the list of hosts, the shards and their results.
    work: Scratch,
    count: usize,
}

impl Hosts {
    /// Packs the players for the hosts. They are packed once, so that every game gets the same version of each.
    pub fn pack(lineup: &Lineup, machines: &Machines) -> Result<Hosts> {
        let work = Scratch::new()?;
        bundle::pack(lineup, machines, &work.path().join("bundle.tar")).context("cannot pack the players")?;
        fs::write(
            work.path().join("hosts"),
            joined(machines.hosts.iter().map(|line| login(line)), "\n") + "\n",
        )?;
        fs::write(work.path().join("local-shell"), LOCAL_SHELL)?;
        Ok(Hosts { work, count: machines.hosts.len() })
    }

    /// Plays the games on the hosts. See [`super::Runner::play`].
    pub fn play<K>(
        &self,
        mut games: impl Iterator<Item = (K, GameSpec)>,
        keep: KeepLogs,
        mut report: impl FnMut(K, &GameSpec, Played) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let most_shards = self.count * SHARDS_PER_HOST;
        let mut stopped = false;
        while !stopped {
            let mut batch: Vec<_> = games.by_ref().take(most_shards * GAMES_PER_SHARD).map(Some).collect();
            let shards = most_shards.min(batch.len().div_ceil(2));
            if shards == 0 {
                break;
            }
            self.write_shards(&batch, shards, keep)?;
            let mut collect = |shard: &str| -> Result<()> {
                for (number, result) in self.results_of(shard) {
                    if let Some((key, spec)) = batch.get_mut(number).and_then(Option::take) {
                        stopped = stopped || report(key, &spec, result)?.is_break();
                    }
                }
                Ok(())
            };
            let ran = run_tool(&self.parallel(shards), None, Duration::MAX, |line| {
                line.strip_prefix("finished ").map_or(Ok(()), &mut collect)
            })?;
            for shard in 0..shards {
                collect(&shard.to_string())?;
                fs::remove_file(self.work.path().join(format!("results-{shard}.jsonl"))).ok();
            }
            if let missing @ 1.. = batch.iter().flatten().count() {
                let cause = ran.err().unwrap_or_else(|| "returned too few games".to_owned());
                let lacks_perl =
                    cause.lines().any(|line| line.contains("perl") && line.contains("not found"));
                let fix = if lacks_perl {
                    "\nA host has no perl, which GNU parallel needs on every one."
                } else {
                    ""
                };
                bail!("the hosts did not play {}: parallel {cause}{fix}", counted(missing, "game"));
            }
        }
        Ok(())
    }

    fn write_shards<K>(&self, batch: &[Option<(K, GameSpec)>], shards: usize, keep: KeepLogs) -> Result<()> {
        for shard in 0..shards {
            let own = batch.iter().flatten().enumerate().skip(shard).step_by(shards);
            let games = own.map(|(number, (_, spec))| (number, spec.clone().with_game(()))).collect();
            // Each shard is one folder, since every transfer costs several connections.
            let folder = self.work.path().join(format!("shard-{shard}"));
            if !folder.exists() {
                fs::create_dir(&folder)?;
                fs::hard_link(self.work.path().join("bundle.tar"), folder.join("bundle.tar"))?;
            }
            let mut out = BufWriter::new(File::create(folder.join("games.json"))?);
            serde_json::to_writer(&mut out, &Shard { games, keep })?;
            out.flush()?;
        }
        Ok(())
    }

    /// Reads a shard's results, up to the first incomplete one. If a host was lost while sending, another host plays
    /// its games again.
    fn results_of(&self, shard: &str) -> impl Iterator<Item = (usize, Played)> + use<> {
        let file = File::open(self.work.path().join(format!("results-{shard}.jsonl")));
        let lines = file.map(|file| serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter());
        lines.into_iter().flatten().map_while(Result::ok)
    }

    /// Builds the command that runs GNU parallel. Parallel replaces `{}` with each shard's number.
    fn parallel(&self, shards: usize) -> Launch {
        let script = format!(
            "tar -xf shard-{{}}/bundle.tar -C shard-{{}} \
             && shard-{{}}/referee {SHARD_COMMAND} shard-{{}} shard-{{}}/games.json results-{{}}.jsonl \
             && echo finished {{}}; status=$?; rm -rf shard-{{}}; exit $status"
        );
        let ssh = std::env::var("PARALLEL_SSH").unwrap_or(format!("ssh {SSH_OPTIONS}"));
        let options = format!(
            "--sshloginfile ./hosts --jobs 1 --retries {} --workdir ... --transferfile shard-{{}} \
             --return results-{{}}.jsonl --cleanup",
            self.count + 1
        );
        let mut words: Vec<OsText> = ["parallel", "--plain", "--ssh", &ssh].map(OsText::from).into();
        words.extend(options.split(' ').map(OsText::from));
        words.extend([format!("sh -c {}", shell_command([script])).into(), ":::".into()]);
        words.extend((0..shards).map(|shard| shard.to_string().into()));
        Launch::new(words, Some(self.work.path()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_with_its_own_ssh_command_gets_our_options_after_its_own() {
        assert_eq!(login("2/ssh -p 2222 lab2"), format!("2/ssh -p 2222 {SSH_OPTIONS} lab2"));
        assert_eq!(login("/usr/bin/ssh lab3"), format!("/usr/bin/ssh {SSH_OPTIONS} lab3"));
    }

    #[test]
    fn other_logins_stay_as_they_are() {
        for line in ["user@lab1", "4/lab1", "rsh lab1"] {
            assert_eq!(login(line), line);
        }
    }

    #[test]
    fn this_machine_keeps_its_number_of_slots() {
        assert_eq!([":", "3/:"].map(login), ["sh ./local-shell here", "3/sh ./local-shell here"]);
    }
}

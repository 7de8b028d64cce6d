//! Plays a tournament on other machines. GNU parallel does the scheduling, the copying and the retrying.
//!
//! Each host gets one archive: this program, the plan, the journal, and the players under `root`
//! at the paths that they have here, so that relative paths still lead to them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::plan::{self, Plan};
use super::progress::Progress;
use super::schedule::game_count;
use super::{Folder, KeepLogs, Pace, Series, Shard, journal};
use crate::games::Rules;
use crate::player::shutdown::Scratch;
use crate::player::{CommandStyle, Entrant, Kind, Launch, on_path, run_tool};
use crate::referee::Arena;
use crate::text::{self, FileCache, shell_command};

/// The hidden command that plays a shard on a host.
pub const COMMAND: &str = "play-shipped-shard";
const MAX_HOSTS: usize = 1000;
/// Several for each host, so that a lost one costs little and a fast one takes more.
const SHARDS_PER_HOST: u64 = 4;
/// Without these, a host that drops off the network would hold its shard for ever.
const SSH: &str = "ssh -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15";
/// Every host is taken to have these already.
const INSTALLED: [&str; 4] = ["/usr/bin", "/usr/local/bin", "/usr/lib", "/bin"];

/// One GNU parallel `sshlogin` a line.
pub fn read_list(path: &Path) -> Result<Vec<String>> {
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
            on_path(tool).is_some(),
            "--hosts needs GNU parallel and rsync, and `{tool}` is not installed"
        );
    }
    Ok(hosts)
}

pub fn play(
    folder: &mut Folder,
    series: &Series,
    hosts: &[String],
    keep: KeepLogs,
    pace: Pace,
) -> Result<()> {
    let mut progress = Progress::new(folder.state.played(), game_count(&folder.state.plan), pace.quiet);
    while let Some(stage) = folder.state.open_stage() {
        let (number, shards) = (stage.number, (hosts.len() as u64 * SHARDS_PER_HOST).min(stage.games / 2));
        let work = Scratch::new()?;
        pack(folder, series, &work.path().join("bundle.tar")).context("cannot pack the players")?;
        fs::write(work.path().join("hosts"), hosts.join("\n") + "\n")?;
        let mut collect = |index: &str| -> Result<()> {
            let (archive, part) = (work.path().join(format!("part-{index}.tar")), work.path().join("part"));
            // What a lost host left half sent is played again by another.
            if File::open(&archive).and_then(|file| tar::Archive::new(file).unpack(&part)).is_ok() {
                (0..folder.take_from(&part)?).for_each(|_| progress.advance(String::new));
                fs::remove_file(archive)?;
            }
            fs::remove_dir_all(part).ok();
            Ok(())
        };
        let launch = parallel(work.path(), hosts.len(), shards, keep, pace)?;
        let ran = run_tool(&launch, None, Duration::MAX, |line| {
            line.strip_prefix("finished ").map_or(Ok(()), &mut collect)
        })?;
        (1..=shards).try_for_each(|index| collect(&index.to_string()))?;
        if folder.state.open_stage().is_some_and(|stage| stage.number == number) {
            let cause = ran.err().unwrap_or_else(|| "returned too few games".to_owned());
            bail!("the hosts did not finish stage {number}: parallel {cause}");
        }
    }
    Ok(())
}

fn parallel(work: &Path, hosts: usize, shards: u64, keep: KeepLogs, pace: Pace) -> Result<Launch> {
    let keep = keep.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    let jobs = pace.jobs.map(|jobs| format!(" --jobs {jobs}")).unwrap_or_default();
    let pin = if pace.no_pin { " --no-pin" } else { "" };
    let script = format!(
        "mkdir shard-{{}} && tar -xf bundle.tar -C shard-{{}} && shard-{{}}/referee {COMMAND} shard-{{}} {{}}/{shards} --logs {keep}{jobs}{pin} \
         && tar -cf part-{{}}.tar -C shard-{{}}/out . && echo finished {{}}; status=$?; rm -rf shard-{{}}; exit $status"
    );
    let ssh = std::env::var("PARALLEL_SSH").unwrap_or(SSH.to_owned());
    let retries = (hosts + 1).to_string();
    let words = [
        "parallel",
        "--plain",
        "--ssh",
        &ssh,
        "--sshloginfile",
        "./hosts",
        "--jobs",
        "1",
        "--retries",
        &retries,
        "--workdir",
        "...",
        "--transferfile",
        "bundle.tar",
        "--return",
        "part-{}.tar",
        "--cleanup",
        &format!("sh -c {}", shell_command([script])),
        ":::",
    ];
    let words = words.map(str::to_owned).into_iter().chain((1..=shards).map(|index| index.to_string()));
    Launch::new("parallel", words.collect(), Some(work))
}

fn is_shipped(path: &Path) -> bool {
    !INSTALLED.iter().any(|installed| path.starts_with(installed))
}

/// Where an absolute path of this machine lies below `root`.
fn below(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

/// The absolute path with `..` worked out by name, as it will be among the plain folders of the archive.
fn normalized(path: &Path) -> Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == std::path::Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    Ok(plain)
}

fn pack(folder: &Folder, series: &Series, archive: &Path) -> Result<()> {
    let (mut tar, root, here) =
        (tar::Builder::new(File::create(archive)?), Path::new("root"), std::env::current_dir()?);
    tar.append_path_with_name(std::env::current_exe()?, "referee")?;
    for file in [plan::FILE, journal::FILE] {
        tar.append_path_with_name(folder.path.join(file), Path::new("out").join(file))?;
    }
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    tar.append_link(&mut header, "here", below(root, &here))?;
    tar.append_dir(below(root, &here), std::env::temp_dir())?;
    let own: BTreeSet<PathBuf> =
        series.entrants.iter().filter_map(Entrant::launch).flat_map(Launch::own_paths).collect();
    for path in own.iter().filter(|path| is_shipped(path)) {
        // A link within an entry stays a link: following it could copy in what the entry may not read.
        tar.follow_symlinks(!path.is_dir());
        let name = below(root, &normalized(path)?);
        if path.is_dir() {
            tar.append_dir_all(name, path.canonicalize()?)
        } else {
            tar.append_path_with_name(path, name)
        }?;
    }
    Ok(tar.finish()?)
}

/// On a host: plays one shard of the unpacked archive, into its `out` folder.
pub fn play_shipped(bundle: &Path, shard: Shard, keep: KeepLogs, pace: Pace) -> Result<()> {
    let bundle = bundle.canonicalize()?;
    std::env::set_current_dir(bundle.join("here"))?;
    let plan = Plan::load(&bundle.join("out"))?.context("the archive has no plan")?;
    let entrants = plan.players().map(|entry| {
        let mut entrant = relocated(&entry.player, &plan.game, &bundle.join("root"))?;
        (entrant.spec, entrant.name) = (entry.player.clone(), entry.name.clone());
        Ok(entrant)
    });
    let mut arena =
        Arena::new(Rules::named(&plan.game).map_err(anyhow::Error::msg)?, plan.options.clone(), true)?;
    arena.files = FileCache::holding(plan.files.clone());
    let mut series =
        Series::new(arena, plan.terms.conditions()?, entrants.collect::<Result<_>>()?, plan.maps.clone())?;
    Folder::open(&bundle.join("out"), plan)?.play(&mut series, Some(shard), keep, pace)
}

/// The player as it is below `root`: already built, and greeted by the path that was typed.
fn relocated(spec: &str, game: &str, root: &Path) -> Result<Entrant> {
    let (prefix, typed) = spec.strip_prefix("json:").map_or(("", spec), |command| ("json:", command));
    let moved = |word: &str| {
        let path = Some(Path::new(word)).filter(|path| path.is_absolute()).map(|path| below(root, path));
        path.filter(|path| path.exists()).map(|path| path.display().to_string())
    };
    let words = shlex::split(typed).unwrap_or_default();
    let command = moved(typed).unwrap_or_else(|| match words.iter().any(|word| moved(word).is_some()) {
        true => shell_command(words.iter().map(|word| moved(word).unwrap_or(word.clone()))),
        false => typed.to_owned(),
    });
    let mut entrant = Entrant::parse(&format!("{prefix}{command}"), game, CommandStyle::Words)?;
    if let Kind::Program(launch) = &mut entrant.kind {
        launch.locate()?;
        if launch.folder.is_none() {
            typed.clone_into(&mut launch.typed);
        }
    }
    Ok(entrant)
}

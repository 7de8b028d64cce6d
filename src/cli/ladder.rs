//! `referee ladder`.

use std::convert::Infallible;
use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::args::SandboxArgs;
use super::exit::{print, usage_error};
use super::game_args::GameChoice;
use super::ladder_args::{Init, Invite, LadderArgs, LadderTask, MachineArgs, SandboxChoice, Serve, Set};
use super::ladder_settings;
use crate::bots;
use crate::games::registry::Registry;
use crate::intake::{Roster, Student};
use crate::ladder::{
    self, Checker, GameScheduler, GameSetup, Invitation, Ladder, Receipt, RunLength, SiteOptions,
    VersionStatus, is_machine_or_database_fault, standings_text,
};
use crate::process::os::{self, shutdown};
use crate::series::{Machines, Progress};
use crate::text::{OsText, counted, csv_writer, indented, joined, shell_command, spreadsheet_text};
use crate::tournament::entries;

/// A command's result, as text and as JSON.
struct CommandOutput {
    text: String,
    json: Value,
    has_failed: bool,
}

impl CommandOutput {
    fn new(text: String, json: impl Serialize) -> CommandOutput {
        CommandOutput { text, json: json!(json), has_failed: false }
    }
}

pub fn run(args: LadderArgs, game: Option<GameChoice>, games: &Registry) -> Result<ExitCode> {
    let said = match args.task {
        LadderTask::Init(args) => {
            init(&args, &game.ok_or_else(|| usage_error("name a game; see `referee list`"))?)?
        }
        LadderTask::Set(args) => set(&args, game.as_ref(), games)?,
        LadderTask::Rename { at, old, new } => {
            Ladder::open(&at.folder)?.rename(&old, &new)?;
            CommandOutput::new(format!("Renamed {old} to {new}.\n"), json!({"renamed": old, "to": new}))
        }
        LadderTask::Erase { at, id, yes } => erase(&Ladder::open(&at.folder)?, &id, yes)?,
        LadderTask::Add { at, players, id, sandbox } => {
            add(&Ladder::open(&at.folder)?, &players, id.as_deref(), &sandbox, games)?
        }
        LadderTask::Run { at, games: count, machines, quiet, sandbox } => {
            play(Ladder::open(&at.folder)?, count, &machines, quiet, &sandbox, games)?
        }
        LadderTask::Show { at, season } => {
            let ladder = Ladder::open(&at.folder)?;
            ladder.adopt_rules().unwrap_or_else(|error| logging::warn!("{error:#}"));
            ladder.troubles()?.iter().for_each(|trouble| logging::warn!("{trouble}"));
            show(&ladder, season)?
        }
        LadderTask::Invite(args) => invite(&args)?,
        LadderTask::Serve(args) => match serve(&args, games)? {},
        LadderTask::Retire { at, ids } => {
            let ladder = Ladder::open(&at.folder)?;
            ids.iter().try_for_each(|id| ladder.retire(id))?;
            CommandOutput::new(format!("Retired {}.\n", ids.join(", ")), json!({"retired": ids}))
        }
        LadderTask::Export(args) => {
            let ladder = Ladder::open(&args.at.folder)?;
            let (ids, left_out) = (ladder.export(&args.out)?, ladder.not_playing()?);
            if !left_out.is_empty() {
                let ids = joined(left_out.iter().map(|(name, _)| &name.id), ", ");
                logging::warn!("these have no version in play, and are left out: {ids}");
            }
            CommandOutput::new(
                format!("Wrote {} in {}.\n", counted(ids.len(), "folder"), args.out.display()),
                ids,
            )
        }
        LadderTask::Backup(args) => back_up(&Ladder::open(&args.at.folder)?, &args.out, games)?,
    };
    print(&if args.json { format!("{}\n", said.json) } else { said.text })?;
    Ok(if said.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn init(args: &Init, game: &GameChoice) -> Result<CommandOutput> {
    let change = ladder_settings::for_init(args, game)?;
    let (name, folder) = (game.entry.name(), shell_command([&args.at.folder]));
    let text = format!(
        "Made a ladder for {name}, with {}. Next, for your own bots or for a class:\n  referee ladder add {folder} PLAYER\n  referee ladder invite {folder} ROSTER.csv > links.csv && referee ladder serve {folder}\n",
        change.builtins.join(", ")
    );
    let json = json!({"game": name, "entries": change.builtins, "anchors": change.settings.anchors});
    Ladder::create(&args.at.folder, change)?;
    Ok(CommandOutput::new(text, json))
}

/// Changes the settings. In a new season, the versions are checked at once, so that the teacher learns who fails.
fn set(args: &Set, game: Option<&GameChoice>, built_in: &Registry) -> Result<CommandOutput> {
    let ladder = Ladder::open(&args.at.folder)?;
    let change = ladder_settings::for_set(args, &ladder, game)?;
    let is_offered = |name: &str| {
        game.is_some_and(|game| {
            game.entry.opponent(name).is_some() || bots::strategy(&game.entry, name).is_ok()
        })
    };
    let difference = ladder.change(change, is_offered)?;
    let season = ladder.settings()?.season;
    let mut text = match &difference {
        Some(difference) => {
            logging::info!(
                "Season {season} has begun, and the versions are checked again. What changed: {difference}."
            );
            shutdown::set_stop_message("Stopped. The next `run` or `serve` checks the rest.".to_owned());
            Checker::default()
                .check_all(&ladder, &game_setup(&ladder, &SandboxChoice { mode: None }, built_in)?)?;
            format!(
                "This is season {season}. For the last one's standings, add --season {} to `referee ladder show`.\n",
                season - 1
            )
        }
        None => {
            format!(
                "The terms of play are the same, so season {season} goes on, with any other settings that you gave.\n"
            )
        }
    };
    let lost = if difference.is_some() { ladder.lost_with_the_season()? } else { Vec::new() };
    if !lost.is_empty() {
        text += &format!(
            "These played in the last season, and have no version that has passed on the new terms: {}\n",
            lost.join(", ")
        );
    }
    Ok(CommandOutput::new(
        text,
        json!({"season": season, "is_new": difference.is_some(), "not_playing": lost}),
    ))
}

fn erase(ladder: &Ladder, id: &str, is_confirmed: bool) -> Result<CommandOutput> {
    let erasure = ladder.plan_erasure(id)?;
    if !is_confirmed {
        let warning = format!("This cannot be undone. It erases {}", erasure.description);
        eprintln!("{warning}");
        if std::io::stdin().is_terminal() {
            eprint!("Type the id again to go on: ");
        }
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer)?;
        ensure!(answer.trim() == id, "nothing was erased. To confirm, type the id or give --yes");
    }
    ladder.erase(&erasure)?;
    let text = format!("Erased {}\nYour roster, backups and exports are not changed.\n", erasure.description);
    Ok(CommandOutput::new(text, json!({"erased": id})))
}

fn game_setup(ladder: &Ladder, choice: &SandboxChoice, built_in: &Registry) -> Result<GameSetup> {
    let options =
        SandboxArgs { mode: choice.mode, max_memory: None, max_processes: None, max_file_size: None };
    ladder.game_setup(built_in, options.applied_to(ladder.settings()?.terms.sandbox)?)
}

/// Adds players to the ladder and checks them. If one player fails, the others are still added.
fn add(
    ladder: &Ladder,
    players: &[OsText],
    id: Option<&str>,
    sandbox: &SandboxChoice,
    built_in: &Registry,
) -> Result<CommandOutput> {
    let setup = game_setup(ladder, sandbox, built_in)?;
    let (checker, players) = (Checker::default(), entries(players, Some(&ladder.folder)));
    let (mut text, mut receipts, mut has_failed) = (String::new(), Vec::new(), players.is_empty());
    for player in &players {
        let id = id.map_or_else(|| player.id(), str::to_owned);
        match ladder.add(&id, player) {
            Ok(receipt) => {
                let receipt = checker.check_now(ladder, &setup, receipt)?;
                if ladder.is_off_the_roster(&id)? {
                    let folder = shell_command([&ladder.folder]);
                    logging::warn!(
                        "{id} is on no roster, so no student's link leads to it. If the id is wrong: referee ladder rename {folder} {} RIGHT_ID",
                        shell_command([&id])
                    );
                }
                has_failed |= receipt.status != VersionStatus::Ready;
                text += &describe(&receipt);
                let mut json = json!(receipt);
                if receipt.status.is_unchecked() {
                    json["status"] = json!("pending");
                }
                receipts.push(json);
            }
            Err(error) => {
                has_failed = true;
                let (status, report) = match is_machine_or_database_fault(&error) {
                    true => (
                        "pending",
                        format!("this machine could not store it, so add it again later: {error:#}"),
                    ),
                    false => ("failed", format!("{error:#}")),
                };
                logging::error!("{id}: {report}");
                receipts.push(json!({"id": id, "status": status, "report": report}));
            }
        }
    }
    Ok(CommandOutput { has_failed, ..CommandOutput::new(text, receipts) })
}

fn describe(Receipt { id, version, is_new, status, report, .. }: &Receipt) -> String {
    let verdict = match (status, is_new) {
        (VersionStatus::Failed, _) => "failed, so any earlier version plays on",
        (VersionStatus::Waiting | VersionStatus::Checking, _) => {
            "is pending, until the next `run` or `serve` can check it"
        }
        (VersionStatus::Ready, true) => "is in play",
        (VersionStatus::Ready, false) => "has these same files, and is in play",
    };
    let has_advice = *is_new && report.trim_end().contains('\n');
    let details =
        if *status != VersionStatus::Ready || has_advice { indented(report, "  ") } else { String::new() };
    indented(&format!("{id}: version {version} {verdict}."), "") + &details
}

fn back_up(ladder: &Ladder, out: &Path, built_in: &Registry) -> Result<CommandOutput> {
    let damage = ladder.back_up(out, built_in)?;
    damage.iter().for_each(|part| logging::error!("{part}"));
    let text = match damage.is_empty() {
        true => format!("{} is a whole copy, and can be used as a ladder.\n", out.display()),
        false => format!("{} is a copy, but it has the same damage as the ladder.\n", out.display()),
    };
    Ok(CommandOutput {
        has_failed: !damage.is_empty(),
        ..CommandOutput::new(text, json!({"backed_up": true, "damage": damage}))
    })
}

fn machines(args: &MachineArgs) -> Result<Machines> {
    args.hosts.added_to(Machines { jobs: args.jobs, no_pin: args.no_pin, hosts: Vec::new() })
}

fn play(
    ladder: Ladder,
    games: Option<u64>,
    args: &MachineArgs,
    quiet: bool,
    sandbox: &SandboxChoice,
    built_in: &Registry,
) -> Result<CommandOutput> {
    let extent = games.map_or(RunLength::UntilSettled, RunLength::Games);
    let setup = game_setup(&ladder, sandbox, built_in)?;
    let mut playing = GameScheduler::open(Ladder::open(&ladder.folder)?, &setup, machines(args)?, extent)?;
    shutdown::set_stop_message("Stopped. Every finished game is kept.".to_owned());
    Checker::default().check_all(&ladder, &setup)?;
    let played = playing.play(
        &mut games.map_or_else(|| Progress::unbounded(quiet), |games| Progress::new(0, games, quiet)),
    )?;
    ensure!(
        !playing.is_outdated()?,
        "`ladder set` has changed the ladder. Every finished game is kept; run this again"
    );
    playing.require_enough_players()?;
    if games.is_none() && !quiet {
        logging::info!("The ratings have settled, after {}.", counted(played, "more game"));
    }
    show(&ladder, None)
}

fn show(ladder: &Ladder, season: Option<u32>) -> Result<CommandOutput> {
    let standings = ladder.standings(season)?;
    Ok(CommandOutput::new(standings_text(&standings), standings))
}

fn invite(args: &Invite) -> Result<CommandOutput> {
    let ladder = Ladder::open(&args.at.folder)?;
    let mut roster = args.roster.as_deref().map(Roster::read).transpose()?.unwrap_or_default();
    roster.students.extend(args.id.clone().map(|id| Student { id, cells: Vec::new() }));
    let revoked = args.revoke.iter().map(|id| Some(&**id)).chain(args.revoke_teacher.then_some(None));
    for id in revoked {
        logging::info!("Revoked {} of {}.", counted(ladder.revoke(id)?, "link"), id.unwrap_or("the teacher"));
    }
    args.url.url.iter().try_for_each(|url| ladder.set_url(url))?;
    let site = ladder.url()?.unwrap_or_default();
    if args.teacher {
        let link = site + &ladder.invite_teacher()?;
        return Ok(CommandOutput::new(format!("{link}\n"), json!({"link": link})));
    }
    let invitation = |place: usize| Invitation { id: &roster.students[place].id, team: roster.team(place) };
    let invitations: Vec<Invitation> = (0..roster.students.len()).map(invitation).collect();
    // If the roster is the output of an earlier `invite`, it has a column of old links. Leave that column out.
    let others: Vec<usize> =
        (0..roster.columns.len()).filter(|&column| roster.columns[column] != "link").collect();
    let header: Vec<&str> =
        ["id", "link"].into_iter().chain(others.iter().map(|&column| &*roster.columns[column])).collect();
    // Only a file gets a byte order mark. A terminal, or a script that reads a pipe, has no use for one.
    let is_to_file = os::raw_stdout().and_then(|out| out.metadata()).is_ok_and(|out| out.is_file());
    let mut csv =
        if is_to_file && args.roster.is_some() { csv_writer() } else { csv::Writer::from_writer(Vec::new()) };
    let mut rows = Vec::new();
    if args.roster.is_some() || args.id.is_some() {
        csv.write_record(header.iter().map(|cell| spreadsheet_text(cell)))?;
    }
    for (student, link) in roster.students.iter().zip(ladder.invite(&invitations, args.roster.is_some())?) {
        let link = format!("{site}{link}");
        let cells =
            || [&student.id, &link].into_iter().chain(others.iter().map(|&column| &student.cells[column]));
        csv.write_record(cells().map(|cell| spreadsheet_text(cell)))?;
        rows.push(Map::from_iter(
            header.iter().zip(cells()).map(|(name, cell)| ((*name).to_owned(), json!(cell))),
        ));
    }
    Ok(CommandOutput::new(String::from_utf8(csv.into_inner()?)?, rows))
}

fn serve(args: &Serve, built_in: &Registry) -> Result<Infallible> {
    let ladder = Ladder::open(&args.at.folder)?;
    args.url.url.iter().try_for_each(|url| ladder.set_url(url))?;
    let (sandbox, built_in) = (args.sandbox, built_in.clone());
    let load_setup = Box::new(move |ladder: &Ladder| {
        if sandbox.mode.is_none() {
            ladder.require_sandbox()?;
        }
        game_setup(ladder, &sandbox, &built_in)
    });
    let options = SiteOptions {
        address: SocketAddr::new(args.bind, args.port),
        max_upload: args.max_upload.0,
        max_storage: args.max_storage.0,
        uploads_per_hour: args.uploads_per_hour,
    };
    let folder = shell_command([&args.at.folder]);
    ladder::serve(ladder, load_setup, options, machines(&args.machines)?, |url| {
        logging::info!("Serving at {url}/\nFor the teacher's link: referee ladder invite {folder} --teacher");
    })
}

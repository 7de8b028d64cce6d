//! Playing whatever games the rubric still needs, for a whole class at once.

use std::collections::HashSet;
use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};

use super::evidence::Evidence;
use super::folder::{self, GradesFolder, StoredMarks};
use super::rubric::{Item, Rubric};
use super::task::MarkingTask;
use super::version_1;
use crate::intake::{AdmissionError, Contents, Environment, HandedIn, Origin, PlayerSpec, Rebuild, Version};
use crate::referee::{Lineup, Unavailable};
use crate::series::{KeepLogs, Machines, Progress, Runner};
use crate::text::{counted, file_stem, unknown_name};
use crate::tournament::distinct_names;

const MAX_SUBMISSIONS: usize = 10_000;

/// Which submissions to mark again, even if nothing seems to have changed.
pub enum Again {
    Nobody,
    Everyone,
    /// Only these submissions. Each is given by its id, or as it was typed on the command line.
    These(Vec<String>),
}

pub struct Submission {
    pub id: String,
    pub player: PlayerSpec,
    pub origin: Origin,
    pub contents: Option<Contents>,
    pub verdict: MarkingOutcome,
    /// A record that replaces the stored one as soon as it has some evidence. Until then the old marks are kept, in
    /// case the machine cannot make new ones.
    new_record: Option<StoredMarks>,
}

#[derive(Clone, PartialEq)]
pub enum MarkingOutcome {
    /// The submission has its evidence, or will have it once its games are played.
    Graded,
    /// The submission cannot play by its own fault, and scores 0.
    Failed(String),
    /// The submission cannot play by the machine's fault, and has no score.
    Pending(String),
}

pub struct Marking<'a> {
    pub rubric: &'a Rubric,
    pub folder: &'a GradesFolder,
    pub submissions: Vec<Submission>,
    jobs: Vec<Job>,
}

/// One submission's task for one item. `task` becomes `None` when it is finished.
struct Job {
    submission: usize,
    key: String,
    task: Option<MarkingTask>,
}

impl Again {
    fn includes(&self, id: &str, player: &PlayerSpec) -> bool {
        match self {
            Again::Nobody => false,
            Again::Everyone => true,
            Again::These(names) => names.iter().any(|name| is_name_of(name, id, player)),
        }
    }

    fn check_names(&self, ids: &[String], players: &[PlayerSpec]) -> Result<()> {
        let Again::These(names) = self else { return Ok(()) };
        let is_known =
            |name: &&String| ids.iter().zip(players).any(|(id, player)| is_name_of(name, id, player));
        match names.iter().find(|name| !is_known(name)) {
            Some(name) => {
                bail!("--again: {}", unknown_name("submission", name, ids.iter().map(String::as_str)))
            }
            None => Ok(()),
        }
    }
}

/// Returns an id for each submission. Those that would share one are told apart by how they were named.
pub fn ids_of(players: &[PlayerSpec]) -> Vec<String> {
    distinct_names(&players.iter().map(|player| (player.id(), player.typed.to_string())).collect::<Vec<_>>())
}

fn is_name_of(name: &str, id: &str, player: &PlayerSpec) -> bool {
    name == id || *player.typed == *std::path::Path::new(name)
}

impl<'a> Marking<'a> {
    /// Builds each submission that has games left to play.
    pub fn new(
        rubric: &'a Rubric,
        folder: &'a GradesFolder,
        players: Vec<PlayerSpec>,
        again: &Again,
        lineup: &mut Lineup,
    ) -> Result<Marking<'a>> {
        ensure!(
            players.len() <= MAX_SUBMISSIONS,
            "at most {MAX_SUBMISSIONS} submissions can be graded at once"
        );
        let ids = ids_of(&players);
        again.check_names(&ids, &players)?;
        let mut marking = Marking { rubric, folder, submissions: Vec::new(), jobs: Vec::new() };
        for (id, player) in ids.into_iter().zip(players) {
            if id != player.id() {
                logging::warn!("more than one submission has the id {}, so one goes by {id}", player.id());
            }
            let is_again = again.includes(&id, &player);
            let note = player.paths().first().and_then(|folder| HandedIn::read(folder));
            let origin = note.unwrap_or_default().origin;
            let contents = Contents::of(&player);
            let mut submission = Submission {
                id,
                player,
                origin,
                contents,
                verdict: MarkingOutcome::Graded,
                new_record: None,
            };
            marking.plan(&mut submission, is_again, lineup)?;
            marking.submissions.push(submission);
        }
        Ok(marking)
    }

    /// Adds a job for each item whose evidence the submission lacks, unless it cannot play.
    fn plan(&mut self, submission: &mut Submission, is_again: bool, lineup: &mut Lineup) -> Result<()> {
        let mut stored = self.stored_for(submission, lineup)?;
        if let Some(stored) = stored.as_mut().filter(|stored| is_again || stored.origin != submission.origin)
        {
            stored.is_due_again |= is_again;
            stored.origin = submission.origin.clone();
            self.folder.save(&submission.id, stored)?;
        }
        if stored
            .as_ref()
            .is_some_and(|stored| self.rubric.items.iter().any(|item| stored.was_unconfined(item)))
        {
            lineup.note_played_unconfined(&submission.player);
        }
        let is_again = stored.as_ref().is_some_and(|stored| stored.is_due_again);
        let kept = stored.filter(|stored| self.still_holds(stored, &submission.id, lineup));
        let lacks = |item: &&Item| {
            item.has_games() && kept.as_ref().is_none_or(|kept| kept.evidence_for(item).is_none())
        };
        let mut missing: Vec<&Item> = self.rubric.items.iter().filter(lacks).collect();
        missing.sort_by_key(|item| &item.key);
        missing.dedup_by_key(|item| &item.key);
        if missing.is_empty() {
            // A rubric of ranks alone plays nothing, but the submission must still be known to later runs.
            return if kept.is_none() {
                self.folder.save(&submission.id, &new_record(submission))
            } else {
                Ok(())
            };
        }
        let rebuild = if is_again { Rebuild::Always } else { Rebuild::IfChanged };
        let record = match self.admit(submission, rebuild, lineup) {
            Ok(record) => record,
            Err(error) => return self.refuse(submission, error),
        };
        for item in missing {
            let task =
                MarkingTask::new(item, &submission.id, &submission.player, &record.submission, lineup)?;
            self.jobs.push(Job {
                submission: self.submissions.len(),
                key: item.key.clone(),
                task: Some(task),
            });
        }
        submission.new_record =
            Some(StoredMarks { evidence: kept.map(|kept| kept.evidence).unwrap_or_default(), ..record });
        Ok(())
    }

    /// Returns the submission's stored marks, if they were made for its current files.
    fn stored_for(&self, submission: &Submission, lineup: &Lineup) -> Result<Option<StoredMarks>> {
        let Some(mut stored) = self.folder.load(&submission.id)? else { return Ok(None) };
        let player = &submission.player;
        if stored.version == 1 && stored.submission == version_1::version_of(player) {
            // Version 1 also gave 0 for a missing interpreter or package, so drop the evidence in which it never moved.
            stored.evidence.retain(|_, evidence| !evidence.never_got_going());
            let Ok(environment) = Environment::of_player(player, None, lineup.sandbox()) else {
                return Ok(Some(stored));
            };
            stored = StoredMarks {
                evidence: stored.evidence,
                lenient_build: stored.lenient_build,
                is_due_again: stored.is_due_again,
                environment,
                ..new_record(submission)
            };
            self.folder.save(&submission.id, &stored)?;
        }
        Ok(Some(stored).filter(|stored| stored.submission == Version::of(player).digest))
    }

    /// Whether the stored marks are still valid. The caller has already checked that the submission's files are the
    /// same.
    fn still_holds(&self, stored: &StoredMarks, id: &str, lineup: &Lineup) -> bool {
        // If the machine cannot tell whether a program has changed, the marks are kept until it can.
        if let Ok(Some(change)) = stored.environment.change(lineup.sandbox()) {
            logging::info!("{id} is marked again, since {change}.");
            return false;
        }
        !stored.is_due_again && (!stored.lenient_build || self.rubric.template.lenient_build)
    }

    /// Makes the submission ready, and returns a record for it with no evidence yet.
    fn admit(
        &self,
        submission: &Submission,
        rebuild: Rebuild,
        lineup: &mut Lineup,
    ) -> Result<StoredMarks, AdmissionError> {
        let ready = lineup.admit_as(&submission.player, &self.rubric.template, rebuild)?;
        let environment = Environment::of_player(&submission.player, Some(&ready), lineup.sandbox());
        Ok(StoredMarks {
            lenient_build: ready.program.is_some_and(|program| program.lenient_build),
            environment: environment.map_err(|error| AdmissionError::of(&error))?,
            // Hash the files after the build. A build in the submission's own folder shows which files are its output.
            ..new_record(submission)
        })
    }

    fn refuse(&self, submission: &mut Submission, error: AdmissionError) -> Result<()> {
        match error {
            AdmissionError::Usage(problem) => bail!(problem),
            AdmissionError::Machine(problem) => submission.leave_pending(problem),
            AdmissionError::Entry(problem) => {
                logging::warn!("{} cannot play, and gets 0: {problem}", submission.id);
                self.folder.save(
                    &submission.id,
                    &StoredMarks { error: Some(problem.clone()), ..new_record(submission) },
                )?;
                submission.verdict = MarkingOutcome::Failed(problem);
            }
        }
        Ok(())
    }

    /// The ids from earlier runs that were not named in this one.
    pub fn earlier_ids(&self) -> Vec<String> {
        let named: HashSet<String> =
            self.submissions.iter().map(|submission| file_stem(&submission.id)).collect();
        self.folder.ids().into_iter().filter(|id| !named.contains(id)).collect()
    }

    /// Plays all the games that are needed. Each task's evidence is stored as soon as it is complete.
    pub fn play(&mut self, lineup: Lineup, machines: Machines, quiet: bool) -> Result<()> {
        if !quiet {
            self.announce();
        }
        if self.jobs.is_empty() {
            return Ok(());
        }
        lineup.check_setup(&self.rubric.template, &[])?;
        let runner = Runner::new(lineup, machines)?;
        let mut progress = Progress::new(0, 0, quiet);
        while !self.jobs.is_empty() {
            self.play_round(&runner, &mut progress)?;
            let submissions = &self.submissions;
            self.jobs.retain(|job| {
                job.task.is_some() && submissions[job.submission].verdict == MarkingOutcome::Graded
            });
        }
        Ok(())
    }

    fn announce(&self) {
        let due = self.submissions.iter().filter(|submission| submission.new_record.is_some()).count();
        let kept =
            self.submissions.iter().filter(|submission| submission.verdict == MarkingOutcome::Graded).count()
                - due;
        let others =
            if kept > 0 { format!("; {kept} unchanged, with no games to play") } else { String::new() };
        logging::info!("Marking {}{others}.", counted(due, "submission"));
    }

    /// Plays the next round of every task.
    fn play_round(&mut self, runner: &Runner, progress: &mut Progress) -> Result<()> {
        let (mut with_logs, mut without_logs) = (Vec::new(), Vec::new());
        for (at, task) in
            self.jobs.iter_mut().enumerate().filter_map(|(at, job)| Some((at, job.task.as_mut()?)))
        {
            let (round, games) = task.begin_round();
            progress.add_to_total(games);
            let keyed = round.enumerate().map(move |(index, spec)| ((at, index), spec));
            if task.needs_logs() { &mut with_logs } else { &mut without_logs }.push(keyed);
        }
        for (rounds, keep) in [(without_logs, KeepLogs::None), (with_logs, KeepLogs::All)] {
            runner.play(rounds.into_iter().flatten(), keep, |(at, index), spec, played| {
                let job = &mut self.jobs[at];
                let submission = &mut self.submissions[job.submission];
                match (played, &mut job.task) {
                    (Ok(result), Some(task)) => {
                        if let Some(evidence) = task.record(index, spec, result)? {
                            submission.store(&job.key, evidence, self.folder)?;
                            job.task = None;
                        }
                    }
                    (Ok(_), None) => {}
                    (Err(Unavailable { player, problem }), _) if player == submission.player => {
                        submission.leave_pending(problem)
                    }
                    (Err(opponent), _) => submission.leave_pending(format!("its opponent {opponent}")),
                }
                progress.advance(|| submission.id.clone());
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(())
    }
}

impl Submission {
    fn leave_pending(&mut self, problem: String) {
        if self.verdict == MarkingOutcome::Graded {
            logging::warn!("{} cannot be marked on this machine, and is pending: {problem}", self.id);
            self.verdict = MarkingOutcome::Pending(problem);
        }
    }

    fn store(&mut self, key: &str, evidence: Evidence, folder: &GradesFolder) -> Result<()> {
        let mut stored = match self.new_record.take() {
            Some(record) => record,
            None => folder.load(&self.id)?.unwrap_or_default(),
        };
        stored.evidence.insert(key.to_owned(), evidence);
        folder.save(&self.id, &stored)
    }
}

/// A record for the submission as it is now, with nothing in it yet.
fn new_record(submission: &Submission) -> StoredMarks {
    let version = Version::of(&submission.player).digest;
    StoredMarks {
        version: folder::VERSION,
        submission: version,
        origin: submission.origin.clone(),
        ..StoredMarks::default()
    }
}

//! Building and checking a new version, before it may play.

use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::builds::{excess_of, prepare_player};
use super::entries::Receipt;
use super::lanes::{Lane, Lanes};
use super::retries::Retries;
use super::store::{CheckVerdict, StoredVersion, VersionKey, VersionStatus};
use super::{GameSetup, Ladder};
use crate::games::Seed;
use crate::intake::{AdmissionError, BUILD_TIME_LIMIT};
use crate::referee::{GameSpec, Unavailable};
use crate::series::{Machines, Runner};
use crate::text::{lock, warn_once, without_our_paths};
use crate::workshop::check::{Check, CheckStatus, Examination, examine};

/// How long a version may think in all its test games together. A slower one is tested on the first moves of each.
const MOST_THINKING: Duration = Duration::from_secs(12);

/// The queue of versions that wait for a check. A clone is the same queue, for another thread.
#[derive(Clone, Default)]
pub struct Checker {
    retries: Arc<Mutex<Retries>>,
    lanes: Lanes,
}

struct CheckOutcome {
    has_passed: bool,
    report: String,
    seconds: f64,
}

impl CheckOutcome {
    fn refusal(report: String) -> CheckOutcome {
        CheckOutcome { has_passed: false, report, seconds: 0.0 }
    }
}

impl Checker {
    /// Takes the next version from the queue, if one may be checked now. Keep its lane until the check has ended. A check
    /// that was interrupted by a kill is run again.
    pub(super) fn take_next(&self, ladder: &Ladder) -> Result<Option<(VersionKey, Lane)>> {
        let mut waiting = ladder.store.unchecked_versions()?;
        waiting.retain(|version| !lock(&self.retries).is_put_off(version.key));
        Ok(waiting.iter().find_map(|version| Some((version.key, self.lanes.enter(version.entry)?))))
    }

    /// Checks every version that waits, one after another. Returns the result of each.
    pub fn check_all(&self, ladder: &Ladder, setup: &GameSetup) -> Result<Vec<Receipt>> {
        let mut receipts = Vec::new();
        while ladder.store.season()? == setup.settings.season
            && let Some((version, _lane)) = self.take_next(ladder)?
        {
            receipts.push(self.check_and_tell(ladder, setup, version)?);
        }
        Ok(receipts)
    }

    /// Checks one version, and writes the result to the log.
    pub(super) fn check_and_tell(
        &self,
        ladder: &Ladder,
        setup: &GameSetup,
        key: VersionKey,
    ) -> Result<Receipt> {
        self.check(ladder, setup, key)?;
        let receipt = ladder.receipt(key)?;
        let Receipt { id, version, report, .. } = &receipt;
        match receipt.status {
            VersionStatus::Ready => logging::info!("{id}: version {version} passed."),
            VersionStatus::Failed => logging::info!("{id}: version {version} failed."),
            // A new season began during the check.
            _ if report.is_empty() => {}
            _ => warn_once(format!("{id}: version {version} is pending. {report}")),
        }
        Ok(receipt)
    }

    /// Checks what was just handed in, unless that has been done.
    pub fn check_now(&self, ladder: &Ladder, setup: &GameSetup, receipt: Receipt) -> Result<Receipt> {
        if receipt.status.is_unchecked() {
            self.check(ladder, setup, receipt.key)?;
        }
        Ok(Receipt { is_new: receipt.is_new, ..ladder.receipt(receipt.key)? })
    }

    fn check(&self, ladder: &Ladder, setup: &GameSetup, key: VersionKey) -> Result<()> {
        let (store, began) = (&ladder.store, Instant::now());
        let version = store.version(key)?;
        store.begin_check(version.entry, key)?;
        let outcome = self.build_and_try(ladder, setup, key, &version);
        store.atomically(|| match outcome {
            // A verdict on the last season's terms says nothing. The version is still in the queue.
            _ if store.season()? != setup.settings.season => Ok(()),
            Ok(CheckOutcome { has_passed, report, seconds }) => {
                let was_unconfined = setup.template.sandbox.is_none();
                let report = &without_our_paths(&report);
                store.finish_check(key, &CheckVerdict { has_passed, report, was_unconfined, seconds })?;
                store.update_current_version(version.entry)
            }
            Err(error) => {
                lock(&self.retries).put_off(key, began.elapsed());
                let problem =
                    error.downcast_ref::<Unavailable>().map_or(format!("{error:#}"), |it| it.problem.clone());
                store.put_off_check(
                    key,
                    &format!("This machine cannot check it now, and will try again: {problem}"),
                )
            }
        })?;
        ladder.remove_superseded_builds()
    }

    /// Builds the player and plays its checks. An error is the fault of the machine or the rules, and does not count
    /// against the player.
    fn build_and_try(
        &self,
        ladder: &Ladder,
        setup: &GameSetup,
        key: VersionKey,
        version: &StoredVersion,
    ) -> Result<CheckOutcome> {
        let player = ladder.player(&version.content, &version.name);
        // The report shows these games' seeds, so they must not come from the ladder's secret seed.
        let template = GameSpec { seed: Seed::from(1_u64), ..setup.template.clone() };
        let mut lineup = setup.new_lineup()?;
        let mut examination = Examination::new(&mut lineup, &template, &player, 0)?.brief(MOST_THINKING);
        let began = Instant::now();
        let (built, builds) = prepare_player(&mut lineup, &player, &template);
        ladder.note_builds(key, &builds)?;
        let built = match built {
            Ok(built) => built,
            Err(error @ AdmissionError::Machine(_)) => return Err(error.into()),
            Err(_)
                if began.elapsed() > BUILD_TIME_LIMIT && self.lanes.count() > 1 && !version.has_trouble =>
            {
                bail!("its build ran out of time while other builds kept the machine busy")
            }
            Err(AdmissionError::Entry(report) | AdmissionError::Usage(report)) => {
                return Ok(CheckOutcome::refusal(report));
            }
        };
        if let Some(excess) = excess_of(&built, &builds, setup.settings.max_build_bytes)? {
            return Ok(CheckOutcome::refusal(excess));
        }
        let packages = built.program.iter().map(|program| &program.packages).filter(|it| it.is_from_course);
        for installed in packages.filter_map(|packages| packages.installed.as_ref()) {
            ladder.store.set_course_packages(&installed.versions)?;
        }
        let one_at_a_time = Machines { jobs: Some(NonZero::<usize>::MIN), no_pin: true, hosts: Vec::new() };
        examine(&Runner::new(lineup, one_at_a_time)?, &mut examination, true)?;
        Ok(outcome_of(examination))
    }
}

/// Decides whether a version passes. A version still passes if it fails `PlaysOn`, which would just cost it some
/// points, or `OriginalAccepts`, which matters only under a school's own referee.
fn outcome_of(examination: Examination) -> CheckOutcome {
    let (was_cut_short, seconds) = (examination.was_cut_short(), examination.longest_thinking.as_secs_f64());
    let mut report = examination.report;
    report.items.retain(|item| !matches!(item.status, CheckStatus::Skipped));
    let mut failed = report.items.iter().filter(|item| item.finding().is_some());
    let has_passed = failed.all(|item| matches!(item.check, Check::PlaysOn | Check::OriginalAccepts));
    let mut report = if report.failures() == 0 {
        "It played its test games with no fault.\n".to_owned()
    } else {
        report.text(true)
    };
    if has_passed && was_cut_short {
        report += "It takes its time, so only the first moves of each game were checked.\n\
                   Every entry gets the same share of the machine, so a slow one plays fewer games.\n";
    }
    CheckOutcome { has_passed, report, seconds }
}

//! Building and checking a new version, before it may play.

use std::time::Instant;

use anyhow::Result;

use super::entries::Receipt;
use super::retries::Retries;
use super::store::{StoredVersion, VersionKey, VersionStatus};
use super::{GameSetup, Ladder};
use crate::games::Seed;
use crate::intake::{AdmissionError, Package, PlayerSpec, Source};
use crate::referee::{GameSpec, Lineup, Unavailable};
use crate::series::{Machines, Runner};
use crate::text::warn_once;
use crate::workshop::check::{Check, CheckStatus, Examination, Report, examine};

pub struct Checker<'a> {
    ladder: &'a Ladder,
    setup: &'a GameSetup,
    retries: Retries,
}

struct CheckOutcome {
    has_passed: bool,
    report: String,
}

impl<'a> Checker<'a> {
    pub fn new(ladder: &'a Ladder, setup: &'a GameSetup) -> Checker<'a> {
        Checker { ladder, setup, retries: Retries::default() }
    }

    /// Checks one waiting version, and returns false if there is none to try now. Entries take turns, so that many
    /// uploads from one entry do not delay the others. A check that was interrupted by a kill is run again.
    pub fn check_next(&mut self) -> Result<bool> {
        let waiting = self.ladder.store.unchecked_versions()?;
        let Some(key) = waiting.into_iter().find(|&key| !self.retries.is_put_off(key)) else {
            return Ok(false);
        };
        self.check(key)?;
        let Receipt { id, version, status, report, .. } = self.ladder.receipt(key)?;
        match status {
            VersionStatus::Ready => logging::info!("{id}: version {version} passed."),
            VersionStatus::Failed => logging::info!("{id}: version {version} failed."),
            _ => warn_once(format!("{id}: version {version} is pending. {report}")),
        }
        Ok(true)
    }

    /// Checks what was just handed in, unless that has been done.
    pub fn check_now(&mut self, receipt: Receipt) -> Result<Receipt> {
        if receipt.status.is_unchecked() {
            self.check(receipt.key)?;
        }
        Ok(Receipt { is_new: receipt.is_new, ..self.ladder.receipt(receipt.key)? })
    }

    fn check(&mut self, version: VersionKey) -> Result<()> {
        let (store, began) = (&self.ladder.store, Instant::now());
        let StoredVersion { entry, content, name, .. } = store.version(version)?;
        store.begin_check(entry, version)?;
        match self.build_and_try(&self.ladder.player(&content, &name)) {
            Ok(CheckOutcome { has_passed, report }) => store.atomically(|| {
                let status = if has_passed { VersionStatus::Ready } else { VersionStatus::Failed };
                store.finish_check(version, status, &report, self.setup.template.sandbox.is_none())?;
                store.update_current_version(entry)
            }),
            Err(error) => {
                self.retries.put_off(version, began.elapsed());
                let problem =
                    error.downcast_ref::<Unavailable>().map_or(format!("{error:#}"), |it| it.problem.clone());
                store.put_off_check(
                    version,
                    &format!("This machine cannot check it now, and will try again: {problem}"),
                )
            }
        }
    }

    /// Builds the player and plays its checks. An error is the fault of the machine or the rules, and does not count
    /// against the player.
    fn build_and_try(&self, player: &PlayerSpec) -> Result<CheckOutcome> {
        // The report shows these games' seeds, so they must not come from the ladder's secret seed.
        let template = GameSpec { seed: Seed::from(1_u64), ..self.setup.template.clone() };
        let mut lineup = self.ladder.new_lineup(self.setup)?;
        let mut examination = Examination::new(&mut lineup, &template, player, 0)?.of_ordinary_games_only();
        match prepare_player(&mut lineup, player, &template) {
            Ok(()) => {}
            Err(AdmissionError::Entry(report) | AdmissionError::Usage(report)) => {
                return Ok(CheckOutcome { has_passed: false, report });
            }
            Err(error @ AdmissionError::Machine(_)) => return Err(error.into()),
        }
        let runner = Runner::new(lineup, Machines { no_pin: true, ..Machines::default() })?;
        examine(&runner, &mut examination, true)?;
        Ok(outcome_of(examination.report))
    }
}

/// Prepares a stored version to run, and builds it if need be.
/// The ladder wrote its archive, so damage there is the machine's fault.
pub(super) fn prepare_player(
    lineup: &mut Lineup,
    player: &PlayerSpec,
    template: &GameSpec,
) -> Result<(), AdmissionError> {
    if !matches!(player.source, Source::Builtin(_))
        && !player.paths().iter().any(|archive| Package::is_whole(archive))
    {
        return Err(AdmissionError::Machine(
            "the ladder's copy of its files is damaged or missing. Hand in the same files again".to_owned(),
        ));
    }
    lineup.admit(player, template).map(drop)
}

/// Decides whether a version passes. A version still passes if it fails `PlaysOn`, which would just cost it some
/// points, or `OriginalAccepts`, which matters only under a school's own referee.
fn outcome_of(mut report: Report) -> CheckOutcome {
    report.items.retain(|item| !matches!(item.status, CheckStatus::Skipped));
    let mut failed = report.items.iter().filter(|item| item.finding().is_some());
    let has_passed = failed.all(|item| matches!(item.check, Check::PlaysOn | Check::OriginalAccepts));
    CheckOutcome { has_passed, report: report.text(true) }
}

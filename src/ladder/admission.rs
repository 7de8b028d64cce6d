//! Building and checking a new version, before it may play.

use std::time::Instant;

use anyhow::Result;

use super::entries::Receipt;
use super::retries::Retries;
use super::{GameSetup, Ladder};
use crate::games::Seed;
use crate::intake::{AdmissionError, Package, PlayerSpec, Source};
use crate::referee::{GameSpec, Lineup, Unavailable};
use crate::series::{Machines, Runner};
use crate::text::warn_once;
use crate::workshop::check::{Check, Examination, Report, Status, examine};

pub struct Checker<'a> {
    ladder: &'a Ladder,
    setup: &'a GameSetup,
    retries: Retries,
}

struct Verdict {
    has_passed: bool,
    report: String,
}

impl<'a> Checker<'a> {
    pub fn new(ladder: &'a Ladder, setup: &'a GameSetup) -> Checker<'a> {
        Checker { ladder, setup, retries: Retries::default() }
    }

    /// Checks one version that is waiting, and returns false if there is none to try now. Entries take turns, so that
    /// many uploads from one hold nobody else up. A check that was cut off by a kill is made again.
    pub fn check_next(&mut self) -> Result<bool> {
        let waiting = self.ladder.rows(
            "SELECT versions.key FROM versions JOIN entries ON entries.key = entry
             WHERE status IN ('waiting', 'checking') ORDER BY trouble IS NOT NULL, last_checked, sequence DESC",
            [],
            |row| row.get(0),
        )?;
        let Some(key) = waiting.into_iter().find(|&key| !self.retries.is_put_off(key)) else {
            return Ok(false);
        };
        self.check(key)?;
        let Receipt { id, version, status, report, .. } = self.ladder.receipt(key)?;
        match &*status {
            "ready" => tracing::info!("{id}: version {version} passed."),
            "failed" => tracing::info!("{id}: version {version} failed."),
            _ => warn_once(format!("{id}: version {version} is pending. {report}")),
        }
        Ok(true)
    }

    /// Checks what was just handed in, unless that has been done.
    pub fn settle(&mut self, receipt: Receipt) -> Result<Receipt> {
        if receipt.is_unchecked() {
            self.check(receipt.key)?;
        }
        Ok(Receipt { is_new: receipt.is_new, ..self.ladder.receipt(receipt.key)? })
    }

    fn check(&mut self, version: i64) -> Result<()> {
        let (ladder, began) = (self.ladder, Instant::now());
        let (entry, content, name): (i64, String, String) = ladder.db.query_row(
            "SELECT entry, content, name FROM versions WHERE key = ?",
            [version],
            |row| row.try_into(),
        )?;
        ladder.change(
            "UPDATE versions SET status = 'checking' WHERE key = ? AND status = 'waiting'",
            [version],
        )?;
        ladder.change(
            "UPDATE entries SET last_checked = (SELECT max(last_checked) + 1 FROM entries) WHERE key = ?",
            [entry],
        )?;
        match self.examine(&ladder.player(&content, &name)) {
            Ok(verdict) => self.store_verdict(entry, version, verdict),
            Err(error) => {
                self.retries.put_off(version, began.elapsed());
                let problem =
                    error.downcast_ref::<Unavailable>().map_or(format!("{error:#}"), |it| it.problem.clone());
                ladder.change(
                    "UPDATE versions SET status = 'waiting', trouble = ? WHERE key = ? AND status = 'checking'",
                    (format!("This machine cannot check it now, and will try again: {problem}"), version),
                )
            }
        }
    }

    /// `add` and `serve` may both have checked the version. The first verdict stands.
    fn store_verdict(&self, entry: i64, version: i64, Verdict { has_passed, report }: Verdict) -> Result<()> {
        self.ladder.atomically(|| {
            self.ladder.change(
                "UPDATE versions SET status = ?, report = ?, trouble = NULL, was_checked_unconfined = ?,
                 predecessor = (SELECT current FROM entries WHERE entries.key = entry)
                 WHERE key = ? AND status IN ('waiting', 'checking')",
                (
                    if has_passed { "ready" } else { "failed" },
                    report,
                    self.setup.template.sandbox.is_none(),
                    version,
                ),
            )?;
            self.ladder.choose_current(entry)
        })
    }

    /// An error is the machine's or the rules', and no verdict on the player.
    fn examine(&self, player: &PlayerSpec) -> Result<Verdict> {
        // These games' seeds are no secret, unlike the ladder's own.
        let template = GameSpec { seed: Seed::from(1_u64), ..self.setup.template.clone() };
        let mut lineup = self.ladder.new_lineup(self.setup)?;
        let mut examination = Examination::new(&mut lineup, &template, player, 0)?.of_ordinary_games_only();
        match admit_version(&mut lineup, player, &template) {
            Ok(()) => {}
            Err(AdmissionError::Entry(report) | AdmissionError::Usage(report)) => {
                return Ok(Verdict { has_passed: false, report });
            }
            Err(error @ AdmissionError::Machine(_)) => return Err(error.into()),
        }
        let runner = Runner::new(lineup, Machines { no_pin: true, ..Machines::default() })?;
        examine(&runner, &mut examination, true)?;
        Ok(verdict(examination.report))
    }
}

/// Admits a stored version. The ladder wrote its archive, so damage there is the machine's fault.
pub(super) fn admit_version(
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

/// What would cost a player only under another referee, or only some points, is advice.
fn verdict(mut report: Report) -> Verdict {
    report.items.retain(|item| !matches!(item.status, Status::Skipped));
    let mut failed = report.items.iter().filter(|item| item.finding().is_some());
    let has_passed = failed.all(|item| matches!(item.check, Check::PlaysOn | Check::OriginalAccepts));
    Verdict { has_passed, report: report.text(true) }
}

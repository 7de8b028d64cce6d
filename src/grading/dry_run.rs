//! `grade --dry-run`, which builds and starts every submission, and says who can fix each problem.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::{Result, bail};
use serde::Serialize;

use super::marking::ids_of;
use crate::games::Seat;
use crate::intake::{AdmissionError, PlayerSpec, what_is_needed};
use crate::referee::{GameSpec, Lineup};
use crate::series::{KeepLogs, Machines, Runner};
use crate::text::{counted, indented, joined};

/// The most lines of one student's problem that the text shows.
const LINES_SHOWN: usize = 4;

#[derive(Serialize)]
#[serde(transparent)]
pub struct DryRun(Vec<Tried>);

#[derive(Serialize)]
struct Tried {
    id: String,
    status: Readiness,
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Readiness {
    Ready,
    /// The student can fix it.
    Failed,
    /// The machine is at fault, so the teacher can fix it.
    Pending,
}

impl DryRun {
    /// Builds each player, and asks it for one move in a game like `template`.
    pub fn new(
        players: &[PlayerSpec],
        template: &GameSpec,
        mut lineup: Lineup,
        machines: Machines,
    ) -> Result<DryRun> {
        let (mut rows, mut games) = (Vec::new(), Vec::new());
        for (id, player) in ids_of(players).into_iter().zip(players) {
            let spec = template.for_first_move_of(player);
            let (status, error) =
                match spec.players.0.iter().try_for_each(|it| lineup.admit(it, template).map(drop)) {
                    Ok(()) => {
                        games.push((rows.len(), spec));
                        (Readiness::Ready, None)
                    }
                    Err(AdmissionError::Entry(problem)) => (Readiness::Failed, Some(problem)),
                    Err(AdmissionError::Machine(problem)) => (Readiness::Pending, Some(problem)),
                    Err(AdmissionError::Usage(problem)) => bail!(problem),
                };
            rows.push(Tried { id, status, error });
        }
        lineup.check_setup(template, &[])?;
        Runner::new(lineup, machines)?.play(games.into_iter(), KeepLogs::None, |at, _, played| {
            let row: &mut Tried = &mut rows[at];
            match played {
                Ok(result) if result.has_first_move() => {}
                Ok(result) => {
                    let cause = result.seats[Seat::One].fault.as_ref().map(|fault| fault.cause.message());
                    (row.status, row.error) =
                        (Readiness::Failed, cause.map(|cause| format!("it made no first move: {cause}")));
                }
                Err(unavailable) => (row.status, row.error) = (Readiness::Pending, Some(unavailable.problem)),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(DryRun(rows))
    }

    fn with_status(&self, status: Readiness) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .filter(move |row| row.status == status)
            .map(|row| (&*row.id, row.error.as_deref().unwrap_or_default()))
    }

    pub fn is_machine_ready(&self) -> bool {
        self.with_status(Readiness::Pending).next().is_none()
    }

    pub fn text(&self) -> String {
        let ready = self.with_status(Readiness::Ready).count();
        let mut text = format!(
            "{ready} of {} started and made a legal move. Nobody was marked.\n",
            counted(self.0.len(), "submission")
        );
        if !self.is_machine_ready() {
            text += &format!(
                "\nYou can fix these. Until then, they would be pending:\n{}",
                indented(&self.machines_problems(), "  ")
            );
        }
        for (place, (id, problem)) in self.with_status(Readiness::Failed).enumerate() {
            if place == 0 {
                text += "\nOnly their authors can fix these. As they are, they would get 0:\n";
            }
            // The first lines say what failed, and the last one often says what to do.
            let lines: Vec<&str> = problem.lines().collect();
            let shown =
                lines.iter().enumerate().filter(|(at, _)| *at < LINES_SHOWN - 1 || at + 1 == lines.len());
            text += &indented(&format!("{id}: {}", joined(shown.map(|(_, line)| line.trim()), "\n  ")), "  ");
        }
        text
    }

    /// Lists each thing that the machine lacks once, with the submissions that need it.
    fn machines_problems(&self) -> String {
        let mut groups: BTreeMap<(Option<String>, &str), Vec<&str>> = BTreeMap::new();
        for (id, problem) in self.with_status(Readiness::Pending) {
            let needed = what_is_needed(problem).map(|what| what.replace('`', ""));
            let detail = problem.lines().find(|line| line.contains("could not be installed"));
            let detail = detail.or(problem.lines().last().filter(|_| needed.is_none())).unwrap_or_default();
            groups.entry((needed, detail)).or_default().push(id);
        }
        let describe = |((needed, detail), ids): ((Option<String>, &str), Vec<&str>)| {
            let verb = if ids.len() == 1 { "needs" } else { "need" };
            let what = needed.map_or("cannot be run here".to_owned(), |what| format!("{verb} {what}"));
            format!(
                "{} {what}: {}\n{}",
                counted(ids.len(), "submission"),
                ids.join(", "),
                indented(detail, "  ")
            )
        };
        groups.into_iter().map(describe).collect()
    }
}

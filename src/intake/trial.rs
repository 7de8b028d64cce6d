//! Chooses among a submission's programs by running them. The player is the one that makes a legal first move.

use anyhow::{Result, bail};

use super::recognize::{Candidate, undecided};
use crate::process::os::MachineFault;

/// The most programs of one submission that are tried.
const MOST_TRIED: usize = 8;

pub enum TrialResult {
    Answers,
    Fails,
    /// The program could not be built, or the sandbox stopped it. It may still be the player.
    NotStarted,
    /// The machine lacks something that the program needs.
    Unavailable(String),
}

/// Returns the player among `contenders`, which are in order of likelihood. Equally likely programs are tried together,
/// and less likely ones only if none of those answers.
pub fn choose_by_trial(
    contenders: &[Candidate],
    try_one: impl Fn(&Candidate) -> TrialResult,
) -> Result<Candidate> {
    let groups: Vec<&[Candidate]> =
        contenders.chunk_by(|one, other| one.evidence == other.evidence).collect();
    let mut tried = 0;
    for (place, group) in groups.iter().enumerate() {
        tried += group.len();
        if tried > MOST_TRIED {
            break;
        }
        let (mut answering, mut untried, mut problem) = (Vec::new(), Vec::new(), None);
        for candidate in *group {
            match try_one(candidate) {
                TrialResult::Answers => answering.push(candidate.clone()),
                TrialResult::Fails => {}
                TrialResult::NotStarted => untried.push(candidate.clone()),
                TrialResult::Unavailable(lack) => {
                    untried.push(candidate.clone());
                    problem = Some(lack);
                }
            }
        }
        match (&answering[..], &untried[..], problem) {
            ([], [], _) => {}
            ([], _, _) if place > 0 => {}
            // The likeliest program is played even though it did not start, so that its real problem is reported.
            ([only], _, _) | ([], [only], _) => return Ok(only.clone()),
            ([], _, Some(problem)) => bail!(MachineFault(problem)),
            ([], several, None) | (several, _, _) => return Err(undecided(several)),
        }
    }
    match groups[0] {
        [likeliest] => Ok(likeliest.clone()),
        several => Err(undecided(several)),
    }
}

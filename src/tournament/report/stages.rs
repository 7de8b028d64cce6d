//! The stages of a Swiss or knockout tournament, and how each pairing was decided.

use crate::pages::{PairingCard, Side, StageCard};
use crate::text::rounded;
use crate::tournament::System;
use crate::tournament::schedule::{Stage, stage_count};
use crate::tournament::state::TournamentState;

/// Describes each stage of a Swiss or knockout tournament. Other systems have only one stage, and give an empty list.
pub fn stages(state: &TournamentState) -> Vec<StageCard> {
    let is_knockout = state.plan.system == System::Knockout;
    if !is_knockout && state.plan.system != System::Swiss {
        return Vec::new();
    }
    let card = |stage: &Stage| {
        let title = match stage_count(&state.plan) - stage.number {
            0 if is_knockout => format!("Stage {}: the final", stage.number),
            1 if is_knockout => format!("Stage {}: the semi-finals", stage.number),
            _ => format!("Stage {}", stage.number),
        };
        StageCard { title, pairings: (0..stage.pairings.len()).map(|at| pairing(state, stage, at)).collect() }
    };
    state.stages.iter().map(card).collect()
}

fn pairing(state: &TournamentState, stage: &Stage, at: usize) -> PairingCard {
    let pairing = &stage.pairings[at];
    let Some(second) = pairing.second else {
        let side = Side { player: pairing.first, points: "bye".to_owned(), has_won: true };
        return PairingCard { sides: vec![side], decided: String::new() };
    };
    let players = [pairing.first, second];
    let never_moved = players.map(|player| state.never_moved(player));
    let half_points = [0, 1].map(|side| if never_moved[side] { 0 } else { pairing.half_points[side] });
    let is_level = half_points[0] == half_points[1];
    let winner = match state.plan.system {
        _ if !stage.is_complete() || never_moved == [true, true] => None,
        System::Knockout => Some(stage.winner(at)),
        _ => (!is_level).then_some(players[usize::from(half_points[1] > half_points[0])]),
    };
    let [one, other] = pairing.scores.map(|sum| rounded(sum, 6));
    let decided = match winner {
        None if never_moved == [true, true] => "neither made a legal move".to_owned(),
        Some(_) if is_level && one == other => {
            format!("by lot, after level points and equal sums of scores ({one} each)")
        }
        Some(_) if is_level => format!("on the sum of scores, {} to {}", one.max(other), one.min(other)),
        _ => String::new(),
    };
    let side = |(player, half_points): (usize, u64)| Side {
        player,
        points: (half_points as f64 / 2.0).to_string(),
        has_won: winner == Some(player),
    };
    PairingCard { sides: players.into_iter().zip(half_points).map(side).collect(), decided }
}

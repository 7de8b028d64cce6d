//! The seed of each pair of games, and of each block.

use super::plan::{Plan, System};
use crate::games::Seed;

pub struct Seeds {
    seed: Seed,
    system: System,
    are_same_for_all: bool,
    /// The players' positions before the first update, or `None` if there has been no update.
    origin: Option<Origin>,
    update_seeds: Vec<Seed>,
    /// For each player, the index in `update_seeds` of the seed that an update gave it, if any.
    update_of_player: Vec<Option<usize>>,
}

/// The schedule as it was before the first update. Seeds are derived from positions in the schedule, and an update
/// changes those. So the original positions are still used for seeds.
struct Origin {
    first_players: usize,
    /// Each player's index before the first update, if it had one, and its id.
    players: Vec<(Option<usize>, String)>,
}

impl Seeds {
    pub fn new(plan: &Plan) -> Seeds {
        let players = plan.players().map(|entry| (entry.first_place, entry.id.clone()));
        Seeds {
            seed: plan.seed,
            system: plan.system,
            are_same_for_all: plan.same_seeds,
            origin: plan
                .first_players
                .map(|first_players| Origin { first_players, players: players.collect() }),
            update_seeds: plan.update_seeds.clone(),
            update_of_player: plan.players().map(|entry| entry.update_seed).collect(),
        }
    }

    /// Returns the seed for one pair of games between these two `players`. `at` is the index of their pairing in the
    /// stage.
    pub fn of_pair(&self, stage: u32, at: usize, players: [usize; 2], round: u64) -> Seed {
        let pairing = match &self.origin {
            _ if self.are_same_for_all => "any".to_owned(),
            None => at.to_string(),
            Some(origin) => {
                let [(one, one_id), (other, other_id)] = players.map(|player| &origin.players[player]);
                let first_places = one.zip(*other).map(<[usize; 2]>::from);
                match first_places
                    .and_then(|places| place_of_pairing(self.system, origin.first_players, places))
                {
                    Some(at) => at.to_string(),
                    None => format!("of {} and {}", one_id.min(other_id), one_id.max(other_id)),
                }
            }
        };
        self.root_for(&players).derive(format_args!("stage {stage} pairing {pairing} round {round}"))
    }

    /// Returns the seed for a game of these `players` in a block of [`super::groups`]. The games of a block share a seed,
    /// so that each player has each seat on that seed.
    pub fn of_block(&self, block: u64, round: u64, players: &[usize]) -> Seed {
        let block = if self.are_same_for_all { round } else { block };
        self.root_for(players).derive(format_args!("block {block}"))
    }

    /// Returns the seed from the latest update of any of the players, so that the player that joined or changed last
    /// cannot have seen these games.
    fn root_for(&self, players: &[usize]) -> Seed {
        let update = players.iter().filter_map(|&player| self.update_of_player[player]).max();
        *update.and_then(|update| self.update_seeds.get(update)).unwrap_or(&self.seed)
    }

    /// Draws lots for a tied pairing, and returns the side that advances: 0 or 1.
    pub fn lot(&self, stage: u32, at: usize) -> usize {
        (self.seed.derive(format_args!("stage {stage} lot {at}")).bits() % 2) as usize
    }
}

/// Returns the index of two players' pairing in a round robin or a gauntlet of `count` players, or `None` if they do
/// not meet.
pub fn place_of_pairing(system: System, count: usize, [one, other]: [usize; 2]) -> Option<usize> {
    let (first, second) = (one.min(other), one.max(other));
    let meets = first < second && second < count && (system == System::RoundRobin || first == 0);
    meets.then(|| first * (2 * count - first - 1) / 2 + second - first - 1)
}

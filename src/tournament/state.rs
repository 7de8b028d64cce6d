//! A tournament's results so far, rebuilt from its journal one game at a time.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::field::ScheduledGame;
use super::journal::Record;
use super::plan::Plan;
use super::schedule::Stage;
use crate::games::SeatList;
use crate::stats::Meeting;
use crate::tally::{Encounter, FirstGames, Results, Totals, pairs_of};

/// Two players and a map, as indices in the plan. The player with the lower index comes first.
type PairOnMap = ([usize; 2], Option<usize>);

pub struct TournamentState {
    pub plan: Plan,
    pub names: Vec<String>,
    /// The stages so far. Only the last one can be incomplete.
    pub stages: Vec<Stage>,
    pub totals: Vec<Totals>,
    encounters: BTreeMap<PairOnMap, Encounter>,
    first_games: FirstGames<(SeatList<usize>, Option<usize>)>,
}

impl TournamentState {
    pub fn new(plan: &Plan) -> TournamentState {
        let plan = plan.with_ids();
        let names: Vec<String> = plan.players().map(|entry| entry.name.clone()).collect();
        let (stages, totals) =
            (Stage::after(&plan, &[]).into_iter().collect(), vec![Totals::default(); names.len()]);
        TournamentState {
            plan,
            names,
            stages,
            totals,
            encounters: BTreeMap::new(),
            first_games: FirstGames::default(),
        }
    }

    /// The stage that still has games to play.
    pub fn open_stage(&self) -> Option<&Stage> {
        self.stages.last().filter(|stage| !stage.is_complete())
    }

    pub fn played(&self) -> u64 {
        self.stages.iter().map(|stage| stage.played).sum()
    }

    /// Whether the game has not been counted yet. Returns an error if the game is not in the schedule.
    pub fn is_new(&self, record: &Record) -> Result<bool> {
        let stage = self.stages.get((record.stage as usize).wrapping_sub(1));
        let Some(stage) = stage.filter(|stage| (1..=stage.games).contains(&record.game)) else {
            bail!("game {} is not in the schedule, or a game of an earlier stage is missing", record.id());
        };
        let scheduled = stage.scheduled(record.game);
        let players = scheduled.seats.map(|&player| self.names[player].clone());
        ensure!(
            players == record.players && scheduled.seed == record.seed,
            "game {} is from another tournament",
            record.id()
        );
        Ok(!stage.is_done(record.game))
    }

    /// Returns the schedule's seats, round and seed for a game. The game must be in the schedule.
    pub fn scheduled(&self, record: &Record) -> ScheduledGame {
        self.stages[record.stage as usize - 1].scheduled(record.game)
    }

    /// Counts a game. [`Self::is_new`] must have returned true for it.
    pub fn add(&mut self, record: &Record) {
        let seats = self.scheduled(record).seats;
        self.stages[record.stage as usize - 1].add(record);
        let game = record.counted();
        for (seat, &player) in seats.iter() {
            self.totals[player].count(&game, seat);
        }
        let map = self.plan.maps.iter().position(|map| Some(map) == record.map.as_ref());
        let novelty = self.first_games.add((seats.clone(), map), &game);
        for [seat, other] in pairs_of(&seats) {
            let encounter = self.encounters.entry(([seats[seat], seats[other]], map)).or_default();
            encounter.count(game.against(seat, other), novelty);
        }
        if self.open_stage().is_none() {
            if self.plan.puts_moving_before_points() {
                let never_moved = self.totals.iter().map(Totals::never_moved).collect();
                self.stages[record.stage as usize - 1].never_moved = never_moved;
            }
            self.stages.extend(Stage::after(&self.plan, &self.stages));
        }
    }

    pub fn never_moved(&self, player: usize) -> bool {
        self.totals[player].never_moved()
    }

    /// The encounters that count for ratings, each with the `Meeting` that the rating fit takes from it.
    fn rated_encounters(&self) -> impl Iterator<Item = (&Encounter, Meeting)> {
        self.encounters.iter().filter_map(|(&(players, _), encounter)| {
            let never_moved = players.map(|player| self.never_moved(player));
            Some((encounter, encounter.meeting(players, never_moved, self.plan.seats)?))
        })
    }

    pub fn evidence(&self) -> Vec<Meeting> {
        self.rated_encounters().map(|(_, meeting)| meeting).collect()
    }

    /// The number of games that only repeated another game.
    pub fn repeats(&self) -> u64 {
        let pairs_in_game = (self.plan.seats * (self.plan.seats - 1) / 2).max(1) as u64;
        self.rated_encounters().map(|(encounter, _)| encounter.repeats()).sum::<u64>().div_ceil(pairs_in_game)
    }

    /// What `player` has earned against `opponent`, if they have met.
    pub fn results(&self, player: usize, opponent: usize) -> Option<Results> {
        let pair = [player.min(opponent), player.max(opponent)];
        let on_all_maps = self.encounters.range((pair, None)..=(pair, Some(usize::MAX)));
        let results = on_all_maps.map(|(_, encounter)| encounter.results).reduce(|sum, more| sum + more)?;
        Some(if player < opponent { results } else { results.reversed() }.earned(self.never_moved(player)))
    }
}

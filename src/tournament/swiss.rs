//! Swiss pairing: players with similar scores meet, and rematches are avoided where possible.

use std::collections::{BTreeMap, HashSet};

use petgraph::algo::maximum_matching;
use petgraph::graph::{NodeIndex, UnGraph};

use crate::games::Seed;

const SEARCH_STEPS: u32 = 200_000;

/// Two players, or one with a bye.
pub type Pair = (usize, Option<usize>);

/// The pairs of a stage that have already played, keyed by their index in that stage.
pub type PlayedPairings = BTreeMap<usize, Pair>;

/// Pairs the players for the next stage, given their `points` and the pairs of all `earlier` stages. The pairs in
/// `played` have already played in this stage, so they are kept.
pub fn pair(points: &[u64], earlier: &[Pair], seed: Seed, played: &PlayedPairings) -> Vec<Pair> {
    let mut ranking: Vec<usize> = (0..points.len()).collect();
    seed.derive("swiss").rng().shuffle(&mut ranking);
    ranking.sort_by_key(|&player| std::cmp::Reverse(points[player]));
    let mut met: HashSet<Pair> = earlier.iter().copied().collect();
    met.extend(earlier.iter().filter_map(|&(first, second)| Some((second?, Some(first)))));
    let pairs = pair_ranked(&ranking, &met);
    if played.iter().all(|(&place, pair)| pairs.get(place) == Some(pair)) {
        return pairs;
    }
    ranking
        .retain(|&player| !played.values().any(|&(first, second)| first == player || second == Some(player)));
    let mut pairs = pair_ranked(&ranking, &met);
    for (&place, &pair) in played {
        pairs.insert(place.min(pairs.len()), pair);
    }
    pairs
}

/// Pairs players who are listed best first. Any bye comes last.
fn pair_ranked(ranking: &[usize], met: &HashSet<Pair>) -> Vec<Pair> {
    let mut order = ranking.to_vec();
    let mut bye = None;
    if order.len() % 2 == 1 {
        // The bye goes to the lowest player that has not had one.
        let place = order.iter().rposition(|&player| !met.contains(&(player, None)));
        bye = Some((order.remove(place.unwrap_or(0)), None));
    }
    if !avoid_rematches(&mut order, met, &mut { SEARCH_STEPS }) {
        return with_fewest_rematches(ranking, met);
    }
    order.chunks(2).map(|pair| (pair[0], Some(pair[1]))).chain(bye).collect()
}

/// Pairs the players with as few rematches as possible, by a maximum matching among those who have not met. The players
/// left over are paired in the order of the `ranking`.
fn with_fewest_rematches(ranking: &[usize], met: &HashSet<Pair>) -> Vec<Pair> {
    // In an odd field the bye is one more player, `None`, who ranks last.
    let mut graph = UnGraph::<Option<usize>, ()>::default();
    let places: Vec<NodeIndex> = ranking.iter().map(|&player| graph.add_node(Some(player))).collect();
    let bye = (ranking.len() % 2 == 1).then(|| graph.add_node(None));
    // The matching starts from each player's latest edge, so the nearest opponent is added last.
    for (at, &place) in places.iter().enumerate().rev() {
        for &other in places[at + 1..].iter().chain(&bye).rev() {
            if !met.contains(&(ranking[at], graph[other])) {
                graph.add_edge(place, other, ());
            }
        }
    }
    let matching = maximum_matching(&graph);
    // If the matching did not use the bye, give it to a player who may have it. That breaks one pair and makes another,
    // so it adds no rematch.
    let rests = bye.and_then(|bye| matching.mate(bye).or(graph.neighbors(bye).max()));
    let partner = |place: NodeIndex| matching.mate(place).filter(|&mate| Some(mate) != rests);
    let playing = places.iter().copied().filter(|&place| Some(place) != rests);
    let (matched, left_over): (Vec<_>, Vec<_>) = playing.partition(|&place| partner(place).is_some());
    let new_pairs =
        matched.into_iter().filter_map(|place| Some((place, partner(place).filter(|&mate| mate > place)?)));
    let mut pairs: Vec<_> = new_pairs.map(|(first, second)| (first, Some(second))).collect();
    pairs.extend(left_over.chunks(2).map(|pair| (pair[0], pair.get(1).copied())));
    pairs.sort();
    pairs.extend(rests.map(|place| (place, None)));
    pairs
        .into_iter()
        .map(|(first, second)| (ranking[first.index()], second.map(|second| ranking[second.index()])))
        .collect()
}

/// Reorders the players so that each is paired with the nearest player that it has not met. Returns false and leaves
/// `order` unchanged if that is impossible or `steps` runs out.
fn avoid_rematches(order: &mut [usize], met: &HashSet<Pair>, steps: &mut u32) -> bool {
    for partner in 1..order.len() {
        if *steps > 0 && !met.contains(&(order[0], Some(order[partner]))) {
            *steps -= 1;
            order[1..=partner].rotate_right(1);
            if avoid_rematches(&mut order[2..], met, steps) {
                return true;
            }
            order[1..=partner].rotate_left(1);
        }
    }
    order.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(points: &[u64], earlier: &[Pair]) -> Vec<Pair> {
        pair(points, earlier, Seed::from(1_u64), &PlayedPairings::new())
    }

    #[test]
    fn like_scores_meet() {
        assert_eq!(pairs(&[1, 8, 2, 9], &[]), [(3, Some(1)), (2, Some(0))]);
    }

    #[test]
    fn a_rematch_is_avoided_even_by_undoing_an_earlier_choice() {
        assert_eq!(pairs(&[9, 8, 2, 1], &[(1, Some(0))]), [(0, Some(2)), (1, Some(3))]);
        assert_eq!(pairs(&[9, 8, 2, 1], &[(2, Some(3))]), [(0, Some(2)), (1, Some(3))]);
    }

    #[test]
    fn a_pair_that_has_played_stays_and_the_rest_are_paired_around_it() {
        let played = PlayedPairings::from([(1, (4, Some(0)))]);
        assert_eq!(
            pair(&[9, 8, 3, 2, 1], &[], Seed::from(1_u64), &played),
            [(1, Some(2)), (4, Some(0)), (3, None)]
        );
    }

    /// Finds the fewest rematches possible, by trying every way to pair the players.
    fn fewest_repeats(
        players: &[Option<usize>],
        repeats: &impl Fn(Option<usize>, Option<usize>) -> usize,
    ) -> usize {
        let with = |partner: usize| {
            let rest = [&players[1..partner], &players[partner + 1..]].concat();
            repeats(players[0], players[partner]) + fewest_repeats(&rest, repeats)
        };
        (1..players.len()).map(with).min().unwrap_or(0)
    }

    #[test]
    fn every_stage_has_the_fewest_rematches_possible_and_no_second_bye() {
        let mut forced = 0;
        for (count, seed) in (5..=10).flat_map(|count| (0..30_u64).map(move |seed| (count, seed))) {
            let (mut points, mut earlier, mut rng) =
                (vec![0; count], Vec::<Pair>::new(), Seed::from(seed).rng());
            let players: Vec<_> = (0..count).map(Some).chain((count % 2 == 1).then_some(None)).collect();
            for _ in 1..count {
                let repeats = |one: Option<usize>, other: Option<usize>| {
                    let has_met = earlier
                        .iter()
                        .any(|&(a, b)| (Some(a), b) == (one, other) || (b, Some(a)) == (one, other));
                    usize::from(has_met) * if other.is_none() { 100 } else { 1 }
                };
                let stage = pairs(&points, &earlier);
                let rematches: usize =
                    stage.iter().map(|&(first, second)| repeats(Some(first), second)).sum();
                assert_eq!(rematches, fewest_repeats(&players, &repeats), "{stage:?} after {earlier:?}");
                let seated: HashSet<_> =
                    stage.iter().flat_map(|&(first, second)| [Some(first), second]).collect();
                assert_eq!((seated.len(), 2 * stage.len()), (players.len(), players.len()));
                forced += rematches;
                points.iter_mut().for_each(|points| *points += rng.below(5) as u64);
                earlier.extend(stage);
            }
        }
        assert!(forced > 0);
    }

    #[test]
    fn the_bye_goes_to_the_lowest_that_has_had_none() {
        assert_eq!(pairs(&[3, 2, 1], &[]), [(0, Some(1)), (2, None)]);
        assert_eq!(pairs(&[3, 2, 1], &[(2, None)]), [(0, Some(2)), (1, None)]);
    }
}

//! The exact test for a fixed number of pairs.

/// The chance that equal players would give a lead at least as large as this one, to the same side. `pairs` counts the
/// pairs that scored 0, ½, 1, 1½ and 2 points.
///
/// Between equal players, each pair was just as likely to go the other way. So the chance is the share of all ways to
/// flip the pairs that give at least this lead.
pub fn chance_of_lead(pairs: &[u64; 5]) -> f64 {
    let (wide, narrow) = (pairs[0] + pairs[4], pairs[1] + pairs[3]);
    // `scored` is the leader's half points from the pairs that it won: 2 for a wide pair and 1 for a narrow one.
    let [ours, theirs] = half_points_ahead(pairs);
    let scored = ours.max(theirs);
    let mut at_least = vec![0.0; narrow as usize + 2];
    for won in (0..=narrow).rev() {
        at_least[won as usize] = at_least[won as usize + 1] + chance_of_heads(won, narrow);
    }
    let with_wide_wins = |won: u64| {
        let narrow_wins_needed = scored.saturating_sub(2 * won).min(narrow + 1);
        chance_of_heads(won, wide) * at_least[narrow_wins_needed as usize]
    };
    (0..=wide).map(with_wide_wins).sum()
}

/// Each side's half points above an even split, summed over the pairs that it won.
pub fn half_points_ahead(pairs: &[u64; 5]) -> [u64; 2] {
    [2 * pairs[4] + pairs[3], 2 * pairs[0] + pairs[1]]
}

/// Whether the pairs show that either side is stronger. For equal players, this is true at most 5% of the time.
pub fn shows_a_difference(pairs: &[u64; 5]) -> bool {
    chance_of_lead(pairs) <= 0.025
}

fn chance_of_heads(heads: u64, tosses: u64) -> f64 {
    let log_factorial = |number: u64| libm::lgamma(number as f64 + 1.0);
    let log_ways = log_factorial(tosses) - log_factorial(heads) - log_factorial(tosses - heads);
    (log_ways - tosses as f64 * std::f64::consts::LN_2).exp()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Estimate;

    #[test]
    fn the_chance_is_that_of_trying_every_flip() {
        let leads = [2, 2, 2, 2, 2, -2, 1, 1, 1, -1, -1, 0];
        let flipped = |flips: u32| {
            (0..).zip(leads).map(|(at, lead)| if flips >> at & 1 == 1 { -lead } else { lead }).sum::<i32>()
        };
        let expected = (0..4096).filter(|&flips| flipped(flips) >= flipped(0)).count() as f64 / 4096.0;
        assert!((chance_of_lead(&[1, 2, 1, 3, 5]) - expected).abs() < 1e-12);
        assert!((chance_of_lead(&[5, 3, 1, 2, 1]) - expected).abs() < 1e-12);
    }

    /// Whatever the effect of seats and draws, equal players give some wide pairs (2-0) and some narrow pairs (1½-½).
    /// Each is a fair coin toss. This test tries every outcome of every split of up to 30 pairs, and of some splits of
    /// up to 200.
    #[test]
    fn equals_get_a_verdict_at_most_one_time_in_twenty() {
        let small = (0..=30).flat_map(|wide| (0..=30 - wide).map(move |narrow| (wide, narrow)));
        let large = (31..=200).flat_map(|pairs| [(pairs, 0), (pairs - 3, 3)]).chain([(100, 100), (20, 180)]);
        for (wide, narrow) in small.chain(large) {
            let mut rate = 0.0;
            for (wide_wins, narrow_wins) in
                (0..=wide).flat_map(|won| (0..=narrow).map(move |also| (won, also)))
            {
                let pairs = [wide - wide_wins, narrow - narrow_wins, 1, narrow_wins, wide_wins];
                let has_verdict = shows_a_difference(&pairs);
                if has_verdict {
                    rate += chance_of_heads(wide_wins, wide) * chance_of_heads(narrow_wins, narrow);
                }
                assert_eq!(
                    Estimate::agreeing_with_exact_test(&pairs).unwrap().excludes_zero(),
                    has_verdict,
                    "{pairs:?}"
                );
            }
            assert!(rate <= 0.05 && (wide < 12 || rate > 0.01), "{wide} and {narrow} pairs: {rate}");
        }
    }
}

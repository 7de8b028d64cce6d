//! Tests a rules program by seeded random play, with no player involved.

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::games::{Action, FaultKind, GameInProgress, Outcome, PlayError, Rng, Rules, Seat, Seed, Status};
use crate::text::{counted, quoted};

/// In this many games, the first positions also have other legal moves tried, besides the move that is played.
const GAMES_SEARCHED: u64 = 2;
const POSITIONS_SEARCHED: usize = 6;
const MOVES_TRIED: usize = 12;
/// In every other game, a seat fails now and then, if the rules hear of faults. This is about once in so many turns.
const TURNS_FOR_A_FAULT: usize = 12;
/// The fewest results with a fault, and the fewest without, from which to judge whether a fault pays.
const RESULTS_TO_COMPARE: usize = 5;
const NONSENSE: [&str; 4] = ["", "no such move?", "-99999999999999999999", "\u{b2} \"\u{e9}\\"];

/// Plays `games` random games to test the rules, and returns how many moves were played. The error is the first flaw
/// found.
pub fn check_rules(rules: &dyn Rules, options: &Value, first_seed: Seed, games: u64) -> Result<u64> {
    let (mut moves, mut merits) = (0, Merits::default());
    for number in 0..games {
        let seed = Seed::from(first_seed.bits().wrapping_add(number));
        let begin = || rules.begin(options, seed).map_err(anyhow::Error::msg);
        // Games that are in progress together each get a process of their own.
        let games = [begin()?, begin()?, begin()?];
        moves += play_side_by_side(games, seed, number, &mut merits)?;
    }
    merits.check()?;
    Ok(moves)
}

/// How well each seat of each game did: its score in a solo game, and otherwise its rank as a negative number.
#[derive(Default)]
struct Merits {
    with_fault: Vec<f64>,
    without_fault: Vec<f64>,
}

impl Merits {
    fn add(&mut self, outcome: &Outcome, at_fault: &[Seat]) {
        let ranks = outcome.ranks().filter(|ranks| ranks.count() > 1);
        for (seat, &score) in outcome.scores.iter() {
            let merit = ranks.as_ref().map_or(score.into(), |ranks| -f64::from(ranks[seat]));
            if at_fault.contains(&seat) { &mut self.with_fault } else { &mut self.without_fault }.push(merit);
        }
    }

    /// Fails if a player does better by crashing than by playing on, since it would then be marked higher for it.
    fn check(&self) -> Result<()> {
        let mean = |merits: &[f64]| merits.iter().sum::<f64>() / merits.len() as f64;
        let is_known = self.with_fault.len().min(self.without_fault.len()) >= RESULTS_TO_COMPARE;
        ensure!(
            !is_known || mean(&self.with_fault) <= mean(&self.without_fault),
            "a fault pays: in random play, a seat that had a fault did better on average than one that played to the \
             end. Give a seat that appears in `faults` a worse score, or a worse rank"
        );
        Ok(())
    }
}

/// Each mover's reply, or `None` for a fault.
type Choices = Vec<(Seat, Option<String>)>;

fn play(game: &mut GameInProgress, choices: &Choices) -> Result<(), PlayError> {
    let timeout = Action::Fault { kind: FaultKind::Timeout, reply: None, died_of_signal: false };
    let step = choices.iter().map(|(seat, reply)| (*seat, reply.as_deref().map_or(timeout, Action::Reply)));
    game.play_step(&step.collect::<Vec<_>>()).map(drop)
}

/// Returns the choices with the reply of one seat replaced.
fn with_reply(choices: &Choices, seat: Seat, reply: &str) -> Choices {
    let choice = |(mover, own): &(Seat, _)| {
        (*mover, if *mover == seat { Some(reply.to_owned()) } else { Option::clone(own) })
    };
    choices.iter().map(choice).collect()
}

fn random_choices(game: &GameInProgress, has_faults: bool, rng: &mut Rng) -> Choices {
    let choose = |seat| {
        let fails = has_faults && game.rules_hear_of_faults() && rng.below(TURNS_FOR_A_FAULT) == 0;
        (seat, rng.pick(&game.view(seat).legal_moves()).filter(|_| !fails).cloned())
    };
    game.status().movers().iter().map(choose).collect()
}

/// Plays the same moves in three games, and checks that the positions stay equal. The third game is also offered bad
/// moves, which it must refuse. `number` counts the games of the test, from 0.
fn play_side_by_side(
    mut games: [GameInProgress; 3],
    seed: Seed,
    number: u64,
    merits: &mut Merits,
) -> Result<u64> {
    let mut at_fault = Vec::new();
    let mut rng = seed.derive("check").rng();
    let mut played: Vec<String> = Vec::new();
    for step in 0.. {
        let place = format!("after {} with --seed {seed}", counted(played.len(), "move"));
        let [plain, again, provoked] = games.each_ref().map(|game| game.stated_position());
        ensure!(
            plain == again,
            "the rules do not repeat: {place}, two runs differ. Take all chance from `seed`, keep nothing from one game to the next, and do not rely on the order of a set"
        );
        ensure!(
            plain == provoked,
            "a refused move changed the game: {place}, it differs from the same game without that move"
        );
        let choices = random_choices(&games[0], number % 2 == 1, &mut rng);
        let Some(&(seat, _)) = rng.pick(&choices) else { break };
        let mut legal = games[0].view(seat).legal_moves();
        // A move that was legal earlier is the likeliest to get deep into the rules before it is refused.
        let stale = rng.pick(&played).filter(|reply| !legal.contains(reply));
        let is_list_final = plain.is_some_and(|position| position.lists_all_moves());
        let is_searched = number < GAMES_SEARCHED && step < POSITIONS_SEARCHED;
        for reply in stale.map(String::as_str).into_iter().chain([NONSENSE[step % NONSENSE.len()]]) {
            // A reply that is not in a sample may be legal. It is then played on a copy, which costs a new start.
            if !is_list_final {
                let tried =
                    is_searched.then(|| play(&mut games[2].clone(), &with_reply(&choices, seat, reply)));
                if let Some(Err(PlayError::RulesFailed(failure))) = tried {
                    return Err(failure.into());
                }
                continue;
            }
            match play(&mut games[2], &with_reply(&choices, seat, reply)) {
                Ok(()) => bail!(
                    "{place}, the rules played {} for seat {seat}, which they had not listed as legal",
                    quoted(reply)
                ),
                Err(PlayError::Refused(..)) => {}
                Err(failure) => return Err(failure.into()),
            }
        }
        if is_searched {
            rng.shuffle(&mut legal);
            for reply in legal.iter().take(MOVES_TRIED) {
                play(&mut games[1].clone(), &with_reply(&choices, seat, reply))?;
            }
        }
        play(&mut games[0], &choices)?;
        play(&mut games[1], &choices)?;
        play(&mut games[2], &choices).map_err(|error| anyhow!("a refused move changed the game: {error}"))?;
        at_fault.extend(choices.iter().filter(|(_, reply)| reply.is_none()).map(|(seat, _)| *seat));
        played.extend(choices.into_iter().filter_map(|(_, reply)| reply));
    }
    if let Status::Over(outcome) = games[0].status() {
        merits.add(&outcome, &at_fault);
    }
    Ok(played.len() as u64)
}

//! Trains the master's network by self-play. One thread plays, and another learns from its games.

mod boards;
mod leads;
mod learner;
mod self_play;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};

use anyhow::Context;

use super::network::{CELLS_PER_OUTPUT, Network, WEIGHT_STEP};
use crate::games::Seed;
use learner::Learner;
use self_play::Style;

const LESSONS_KEPT: usize = 40_000;
const LESSONS_IN_A_STEP: usize = 24;
const GAMES_BETWEEN_SAVES: usize = 500;

/// One run of training. The options of `examples/train_master.rs` say what each field means.
#[expect(missing_docs)]
pub struct Training {
    pub weights: PathBuf,
    pub games: usize,
    pub candidates: usize,
    pub turns: usize,
    pub rates: [f32; 2],
    pub reuse: f32,
    pub seed: u64,
}

impl Training {
    /// Runs the training, and saves the weights at intervals.
    ///
    /// # Errors
    ///
    /// Fails if the weights cannot be read or saved.
    pub fn run(&self) -> anyhow::Result<()> {
        let (seed, style) = (Seed::from(self.seed), Style { candidates: self.candidates, turns: self.turns });
        let mut rng = seed.derive("learner").rng();
        let network = match self.weights.exists() {
            true => Network::from_bytes(&std::fs::read(&self.weights)?),
            false => learner::untrained(&mut rng),
        };
        let playing = &Mutex::new(network.clone());
        let mut learner = Learner::new(network);
        std::thread::scope(|scope| {
            let (sender, games) = mpsc::sync_channel(8);
            scope.spawn(move || {
                let mut rng = seed.rng();
                (0..self.games).try_for_each(|_| {
                    let network = playing.lock().expect("the learner has not panicked").clone();
                    sender.send(self_play::play(&network, style, boards::pick(&mut rng), &mut rng))
                })
            });
            let (mut lessons, mut owed, mut squares, mut learnt) = (VecDeque::new(), 0, [0.0; 2], 0);
            for (game, new_lessons) in (1..).zip(games) {
                let rate = self.rates[0] + (self.rates[1] - self.rates[0]) * game as f32 / self.games as f32;
                owed += (new_lessons.len() as f32 * self.reuse) as usize;
                lessons.extend(new_lessons);
                // Do not learn until there are many games to sample from. The network would only memorize the first
                // few.
                if lessons.len() < LESSONS_KEPT / 10 {
                    owed = 0;
                }
                lessons.drain(..lessons.len().saturating_sub(LESSONS_KEPT));
                while owed >= LESSONS_IN_A_STEP {
                    let drawn = (0..LESSONS_IN_A_STEP).map(|_| &lessons[rng.below(lessons.len())]);
                    let more = learner.learn(drawn, rate);
                    squares = [squares[0] + more[0], squares[1] + more[1]];
                    (owed, learnt) = (owed - LESSONS_IN_A_STEP, learnt + LESSONS_IN_A_STEP);
                }
                playing.lock().expect("the player has not panicked").clone_from(&learner.average);
                if game % GAMES_BETWEEN_SAVES == 0 || game == self.games {
                    self.save(&learner.average)?;
                    let [shared, difference] =
                        squares.map(|sum| CELLS_PER_OUTPUT * (sum / learnt as f32).sqrt());
                    match learnt {
                        0 => println!("{game} games: too few to learn from yet"),
                        _ => println!(
                            "{game} games: off by {shared:.2} cells, and {difference:.2} between lines, over {learnt} lessons"
                        ),
                    }
                    (squares, learnt) = ([0.0; 2], 0);
                }
            }
            Ok(())
        })
    }

    fn save(&self, network: &Network) -> anyhow::Result<()> {
        let weights = network.0.iter().flat_map(|layer| &layer.weights);
        let bytes: Vec<u8> =
            weights.flat_map(|weight| ((weight / WEIGHT_STEP).round() as i16).to_le_bytes()).collect();
        std::fs::write(&self.weights, bytes)
            .with_context(|| format!("cannot write {}", self.weights.display()))
    }
}

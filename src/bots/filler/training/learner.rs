//! Updates the network's weights from lessons. A lesson is one `TrainingPair` from self-play.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use super::leads;
use super::self_play::TrainingPair;
use crate::bots::filler::network::{Links, Network, Reads, SITES_AT_ONCE};
use crate::games::Rng;

/// The weight of the error in the whole board's sum, relative to the error in each block.
const WHOLE_BOARD: f32 = 0.15;
/// The weight of an error in the difference between a fork's two lines, relative to an error that both lines share.
const DIFFERENCE: f32 = 5.0;
const MOMENTUM: f32 = 0.9;
const DECAY: f32 = 0.02;
/// The weights that are used for play are a moving average over about this many steps.
const AVERAGED_STEPS: f32 = 2000.0;

pub struct Learner {
    network: Network,
    pub average: Network,
    momentum: Network,
}

pub fn untrained(rng: &mut Rng) -> Network {
    Network::new(|rows| (rng.below(2001) as f32 / 1000.0 - 1.0) / (rows as f32).sqrt())
}

impl Learner {
    pub fn new(network: Network) -> Learner {
        Learner { average: network.clone(), network, momentum: Network::new(|_| 0.0) }
    }

    /// Takes one step of the Muon optimizer. Returns two sums of squared whole-board errors. The first is for the
    /// errors that both lines share, and the second is for the differences between the lines.
    pub fn learn<'a>(&mut self, lessons: impl Iterator<Item = &'a TrainingPair>, rate: f32) -> [f32; 2] {
        let transposed: Vec<Array2<f32>> =
            self.network.0.iter().map(|layer| layer.weights.t().as_standard_layout().into_owned()).collect();
        let (mut gradient, mut squares) = (Network::new(|_| 0.0), [0.0; 2]);
        for lesson in lessons {
            let runs = lesson.each_ref().map(|(situation, target)| {
                let mut kept = Vec::new();
                let (blocks, outputs) =
                    self.network.run(situation, |links, inputs| kept.push((links.clone(), inputs)));
                (leads::from_blocks(situation.setting, &blocks, &outputs) - target, blocks, kept)
            });
            let (shared, difference) = ((&runs[0].0 + &runs[1].0) / 2.0, &runs[0].0 - &runs[1].0);
            squares = [squares[0] + shared.sum().powi(2), squares[1] + difference.sum().powi(2)];
            for ((_, blocks, kept), sign) in runs.into_iter().zip([1.0, -1.0]) {
                let errors = &shared + &difference * (sign * DIFFERENCE / 2.0);
                let whole = WHOLE_BOARD * errors.sum();
                let errors = blocks.iter().map(|&(row, column)| errors[(row, column as usize)] + whole);
                self.backpropagate(errors.collect(), kept, &transposed, &mut gradient);
            }
        }
        for (index, gradient) in gradient.0.into_iter().map(|layer| layer.weights).enumerate() {
            let [weights, average, momentum] = [&mut self.network, &mut self.average, &mut self.momentum]
                .map(|network| &mut network.0[index].weights);
            *momentum = &*momentum * MOMENTUM + &gradient;
            *weights *= 1.0 - rate * DECAY;
            weights.scaled_add(-rate, &orthogonalized(&*momentum * MOMENTUM + &gradient));
            average.zip_mut_with(weights, |average, weight| *average += (weight - *average) / AVERAGED_STEPS);
        }
        squares
    }

    fn backpropagate(
        &self,
        mut errors: Vec<f32>,
        kept: Vec<(Links, Vec<f32>)>,
        transposed: &[Array2<f32>],
        gradient: &mut Network,
    ) {
        let mut rows = self.network.rows();
        for (index, (links, inputs)) in kept.into_iter().enumerate().rev() {
            let layer = &self.network.0[index];
            let (height, width) = layer.weights.dim();
            let mut earlier = vec![0.0; inputs.len()];
            let batches =
                links.chunks(SITES_AT_ONCE * layer.reads.count()).zip(errors.chunks(SITES_AT_ONCE * width));
            for (links, errors) in batches {
                let sites = errors.len() / width;
                let errors =
                    ArrayView2::from_shape((sites, width), errors).expect("each site has its errors");
                let gathered = layer.gather(&inputs, links, &mut rows);
                general_mat_mul(1.0, &gathered.t(), &errors, 1.0, &mut gradient.0[index].weights);
                let mut blame =
                    ArrayViewMut2::from_shape((sites, height), &mut rows).expect("as it was gathered");
                general_mat_mul(1.0, &errors, &transposed[index], 0.0, &mut blame);
                let earlier = earlier.as_chunks_mut::<16>().0;
                let parts = layer.inputs / 16;
                for (&link, blame) in links.iter().zip(rows.as_chunks::<16>().0.chunks_exact(parts)) {
                    for (sums, blame) in earlier[usize::from(link) * parts..].iter_mut().zip(blame) {
                        *sums = std::array::from_fn(|lane| sums[lane] + blame[lane]);
                    }
                }
            }
            earlier.truncate(inputs.len() - layer.inputs);
            if layer.reads == Reads::Around {
                for ((earlier, &input), &error) in earlier.iter_mut().zip(&inputs).zip(&errors) {
                    *earlier = error + if input > 0.0 { *earlier } else { 0.0 };
                }
            }
            errors = earlier;
        }
    }
}

/// Returns the matrix with all its singular values brought near to 1, by Muon's Newton-Schulz iteration.
fn orthogonalized(mut matrix: Array2<f32>) -> Array2<f32> {
    matrix /= matrix.pow2().sum().sqrt() + f32::EPSILON;
    for _ in 0..5 {
        let square = matrix.t().dot(&matrix);
        matrix = &matrix * 3.4445 + matrix.dot(&(square.dot(&square) * 2.0315 - &square * 4.775));
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::super::self_play::{self, Style};
    use super::*;
    use crate::games::Seed;
    use crate::games::filler::{Board, Dialect, Map};

    /// The last layer is reset before each step, so the error can fall only if the gradient of the other layers is
    /// right.
    #[test]
    fn the_inner_layers_learn_a_few_lessons_by_heart() {
        let (style, mut rng) = (Style { candidates: 2, turns: 2 }, Seed::from(1_u64).rng());
        let map = format!("O..........\n{}..........X", "...........\n".repeat(9));
        let board = Board::new(&Map::parse(&map).unwrap(), Dialect::FortyTwo);
        let network = untrained(&mut rng);
        let lessons = self_play::play(&network, style, (board, Dialect::FortyTwo), &mut rng);
        let (last, mut learner) = (network.0.last().cloned(), Learner::new(network));
        let errors = [(); 30].map(|()| {
            learner.network.0.pop();
            learner.network.0.extend(last.clone());
            learner.learn(lessons[..3].iter(), 0.003).iter().sum::<f32>()
        });
        assert!(errors[25..].iter().all(|&error| error < errors[0] / 4.0), "{errors:?}");
    }
}

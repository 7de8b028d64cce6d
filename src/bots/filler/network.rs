//! A small convolutional network that foretells how much more of the board each side will fill.
//!
//! It works on the free cells alone, then on blocks of 2x2 and of 4x4 of them. For each 4x4 block, it gives the
//! lead that the side which has just moved will gain there.

use std::ops::RangeInclusive;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use super::bitboard::Corner;
use super::features::{FEATURES, Situation};

/// It was trained on boards with so many rows, and so many columns.
pub const SIDES: RangeInclusive<usize> = 10..=45;
/// It chooses until this much of the board is filled. After that the game is mostly packing, which races do better.
pub const OPENING_PERCENT: usize = 35;
/// Weights are whole numbers of these.
pub const WEIGHT_STEP: f32 = 1.0 / 1024.0;
/// An output of 1 is a lead of this many cells.
pub const CELLS_PER_OUTPUT: f32 = 8.0;
/// So many sites are multiplied at once, which keeps their inputs in the processor's cache.
pub const SITES_AT_ONCE: usize = 96;

/// Which sites a layer reads, for each that it writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Itself,
    /// The 3x3 around it, with negative inputs taken as 0. The result is added to what the site had.
    Around,
    /// The 2x2 that it stands for, on a grid of half the size.
    Quarters,
}

/// What each layer reads, and how many numbers it writes for a site.
const LAYERS: [(Reads, usize); 12] = [
    (Reads::Itself, 16),
    (Reads::Around, 16),
    (Reads::Around, 16),
    (Reads::Quarters, 32),
    (Reads::Around, 32),
    (Reads::Around, 32),
    (Reads::Quarters, 32),
    (Reads::Around, 32),
    (Reads::Around, 32),
    (Reads::Around, 32),
    (Reads::Around, 32),
    (Reads::Itself, 1),
];

#[derive(Clone)]
pub struct Layer {
    pub reads: Reads,
    pub inputs: usize,
    /// A row for each input of each site that is read, and a column for each output.
    pub weights: Array2<f32>,
}

#[derive(Clone)]
pub struct Network(pub Vec<Layer>);

/// For each site that a layer writes, the numbers of those that it reads. A missing one is numbered past the last.
pub type Links = Vec<u16>;

impl Reads {
    pub fn count(self) -> usize {
        match self {
            Reads::Itself => 1,
            Reads::Around => 9,
            Reads::Quarters => 4,
        }
    }

    /// Replaces `sites` with those that are written.
    fn link(self, sites: &mut Vec<Corner>) -> Links {
        // The grid has a margin of one all round.
        const WIDTH: usize = u64::BITS as usize + 2;
        let missing = sites.len() as u16;
        let mut numbers = vec![missing; (sites.last().map_or(0, |site| site.0) + 3) * WIDTH];
        for (number, &(row, column)) in sites.iter().enumerate() {
            numbers[(row + 1) * WIDTH + column as usize + 1] = number as u16;
        }
        let mut links = Vec::with_capacity(sites.len() * self.count());
        match self {
            Reads::Itself => links.extend(0..missing),
            Reads::Around => {
                for &(row, column) in sites.iter() {
                    for row in row..row + 3 {
                        links.extend_from_slice(&numbers[row * WIDTH + column as usize..][..3]);
                    }
                }
            }
            Reads::Quarters => {
                sites.clear();
                for row in 0..(numbers.len() / WIDTH - 1) / 2 {
                    for column in 0..WIDTH / 2 - 1 {
                        let first = (2 * row + 1) * WIDTH + 2 * column + 1;
                        let quarters = [0, 1, WIDTH, WIDTH + 1].map(|step| numbers[first + step]);
                        if quarters != [missing; 4] {
                            sites.push((row, column as u32));
                            links.extend_from_slice(&quarters);
                        }
                    }
                }
            }
        }
        links
    }
}

impl Layer {
    /// The inputs as they are multiplied, followed by zeros for a missing site.
    ///
    /// They are rounded to 256ths. Their products with weights then add up exactly, so a processor that fuses or
    /// reorders its arithmetic still plays the same game.
    fn prepare(&self, values: &[f32]) -> Vec<f32> {
        const HAS_NO_BITS_BELOW_A_256TH: f32 = 49152.0;
        let least = if self.reads == Reads::Around { 0.0 } else { f32::MIN };
        let mut inputs = vec![0.0; values.len() + self.inputs];
        for (input, &value) in inputs.iter_mut().zip(values) {
            *input = (if value > least { value } else { least }) + HAS_NO_BITS_BELOW_A_256TH
                - HAS_NO_BITS_BELOW_A_256TH;
        }
        inputs
    }

    /// A row for each site, of all the inputs that it reads.
    pub fn gather<'a>(&self, inputs: &[f32], links: &[u16], rows: &'a mut [f32]) -> ArrayView2<'a, f32> {
        // Copies of a known length need no call.
        fn copy<const N: usize>(inputs: &[f32], links: &[u16], rows: &mut [f32]) {
            let sites = inputs.as_chunks::<N>().0;
            for (row, &link) in rows.as_chunks_mut::<N>().0.iter_mut().zip(links) {
                *row = sites[usize::from(link)];
            }
        }
        match self.inputs {
            16 => copy::<16>(inputs, links, rows),
            32 => copy::<32>(inputs, links, rows),
            other => unreachable!("no layer has {other} inputs"),
        }
        let shape = (links.len() / self.reads.count(), self.weights.nrows());
        ArrayView2::from_shape(shape, rows).expect("there is room for a row for each site")
    }

    fn add_products(&self, inputs: &[f32], links: &[u16], outputs: &mut [f32], rows: &mut [f32]) {
        let width = self.weights.ncols();
        let batches =
            links.chunks(SITES_AT_ONCE * self.reads.count()).zip(outputs.chunks_mut(SITES_AT_ONCE * width));
        for (links, outputs) in batches {
            let rows = self.gather(inputs, links, rows);
            let mut outputs =
                ArrayViewMut2::from_shape((rows.nrows(), width), outputs).expect("each site has its outputs");
            general_mat_mul(1.0, &rows, &self.weights, 1.0, &mut outputs);
        }
    }
}

impl Network {
    /// `weight` gives each in turn, and is told how many rows its layer has.
    pub fn new(mut weight: impl FnMut(usize) -> f32) -> Network {
        let mut previous = FEATURES;
        let layers = LAYERS.map(|(reads, outputs)| {
            let inputs = std::mem::replace(&mut previous, outputs);
            let rows = inputs * reads.count();
            Layer { reads, inputs, weights: Array2::from_shape_simple_fn((rows, outputs), || weight(rows)) }
        });
        Network(layers.into())
    }

    /// Each weight is 16 bits, low byte first.
    pub fn from_bytes(bytes: &[u8]) -> Network {
        let mut weights =
            bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) * WEIGHT_STEP);
        Network::new(|_| weights.next().expect("the weights were saved for these layers"))
    }

    /// Room for `gather`.
    pub fn rows(&self) -> Vec<f32> {
        vec![0.0; SITES_AT_ONCE * self.0.iter().map(|layer| layer.weights.nrows()).max().unwrap_or(0)]
    }

    /// Each block with its output. `keep` is given each layer's links and inputs, which training needs.
    pub fn run(
        &self,
        situation: &Situation,
        mut keep: impl FnMut(&Links, Vec<f32>),
    ) -> (Vec<Corner>, Vec<f32>) {
        let (mut sites, mut values) = situation.features();
        sites.iter_mut().for_each(|(row, _)| *row -= 1);
        let (mut links, mut linked_for, mut rows) = (Links::new(), None, self.rows());
        for layer in &self.0 {
            if linked_for.replace(layer.reads) != Some(layer.reads) {
                links = layer.reads.link(&mut sites);
            }
            let inputs = layer.prepare(&values);
            if layer.reads != Reads::Around {
                values = vec![0.0; sites.len() * layer.weights.ncols()];
            }
            layer.add_products(&inputs, &links, &mut values, &mut rows);
            keep(&links, inputs);
        }
        (sites, values)
    }

    /// The lead still to come, in cells.
    pub fn lead(&self, situation: &Situation) -> f32 {
        CELLS_PER_OUTPUT * self.run(situation, |_, _| {}).1.iter().sum::<f32>()
    }
}

//! A small convolutional network that predicts how much more of the board each side will fill.
//!
//! The network works first on single free cells, then on 2x2 blocks, and then on 4x4 blocks. Each such cell or block is
//! called a site. For each 4x4 block, the output is the lead that the side which has just moved will gain there.

use std::ops::RangeInclusive;

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

use super::bitboard::Corner;
use super::features::{FEATURES, Situation};

/// The numbers of rows, and of columns, of the boards that the network was trained on.
pub const SIDES: RangeInclusive<usize> = 10..=45;
/// The network chooses moves until this percentage of the board is filled. After that the game is mostly about packing
/// pieces, which races judge better.
pub const OPENING_PERCENT: usize = 35;
/// Each saved weight is a whole multiple of this step.
pub const WEIGHT_STEP: f32 = 1.0 / 1024.0;
/// An output of 1 is a lead of this many cells.
pub const CELLS_PER_OUTPUT: f32 = 8.0;
/// How many sites are multiplied in one batch. A batch is small enough to keep its inputs in the processor's cache.
pub const SITES_AT_ONCE: usize = 96;

/// Which sites a layer reads to compute each site that it writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Itself,
    /// The layer reads the 3x3 sites around the site, and takes negative inputs as 0. The result is added to the site's
    /// previous values.
    Around,
    /// The layer writes a grid of half the size. Each new site reads the 2x2 sites that it replaces.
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
    /// The weight matrix. It has a row for each input of each site that is read, and a column for each output.
    pub weights: Array2<f32>,
}

#[derive(Clone)]
pub struct Network(pub Vec<Layer>);

/// For each site that a layer writes, the indices of the sites that it reads. A missing site has the index one past the
/// last site.
pub type Links = Vec<u16>;

impl Reads {
    pub fn count(self) -> usize {
        match self {
            Reads::Itself => 1,
            Reads::Around => 9,
            Reads::Quarters => 4,
        }
    }

    /// Returns the links for a layer of this kind, and replaces `sites` with the sites that the layer writes.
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
    /// Returns the inputs ready to be multiplied, followed by zeros that stand for a missing site.
    ///
    /// The inputs are rounded to multiples of 1/256. Their products with the weights then add up exactly, so a
    /// processor that fuses or reorders its arithmetic still plays the same game.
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

    /// Builds a matrix in `rows`. It has one row for each site that is written, holding all the inputs that the site
    /// reads.
    pub fn gather<'a>(&self, inputs: &[f32], links: &[u16], rows: &'a mut [f32]) -> ArrayView2<'a, f32> {
        // A copy whose length is known at compile time needs no function call.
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
    /// Builds a network by calling `weight` for each weight in turn. The argument is the number of rows in that layer's
    /// matrix.
    pub fn new(mut weight: impl FnMut(usize) -> f32) -> Network {
        let mut previous = FEATURES;
        let layers = LAYERS.map(|(reads, outputs)| {
            let inputs = std::mem::replace(&mut previous, outputs);
            let rows = inputs * reads.count();
            Layer { reads, inputs, weights: Array2::from_shape_simple_fn((rows, outputs), || weight(rows)) }
        });
        Network(layers.into())
    }

    /// Loads saved weights. Each weight is 16 bits, low byte first.
    pub fn from_bytes(bytes: &[u8]) -> Network {
        let mut weights =
            bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) * WEIGHT_STEP);
        Network::new(|_| weights.next().expect("the weights were saved for these layers"))
    }

    /// Allocates a buffer that is large enough for `Layer::gather` on any layer.
    pub fn rows(&self) -> Vec<f32> {
        vec![0.0; SITES_AT_ONCE * self.0.iter().map(|layer| layer.weights.nrows()).max().unwrap_or(0)]
    }

    /// Runs the network, and returns the 4x4 blocks and their outputs. `keep` is given each layer's links and inputs,
    /// which training needs.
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

    /// Predicts the further lead, in cells, that the side which has just moved will gain.
    pub fn lead(&self, situation: &Situation) -> f32 {
        CELLS_PER_OUTPUT * self.run(situation, |_, _| {}).1.iter().sum::<f32>()
    }
}

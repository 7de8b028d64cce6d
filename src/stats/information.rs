//! The matrix of a rating fit. It is sparse, since most pairs of a large league never meet.

/// The most players for which variances are exact. For n players, exact variances take n³ time and n² memory.
const MOST_FOR_EXACT_VARIANCES: usize = 1000;

/// The information matrix of a rating fit. It is symmetric and positive definite.
pub struct InformationMatrix {
    pub diagonal: Vec<f64>,
    /// The entries off the diagonal. Each link holds two players, and the negated entry between them.
    links: Vec<(u32, u32, f64)>,
}

impl InformationMatrix {
    pub fn new(players: usize, links: usize) -> InformationMatrix {
        InformationMatrix { diagonal: vec![0.0; players], links: Vec::with_capacity(links + players) }
    }

    pub fn add_link(&mut self, first: usize, second: usize, weight: f64) {
        self.diagonal[first] += weight;
        self.diagonal[second] += weight;
        self.links.push((first as u32, second as u32, weight));
    }

    /// Removes the links of a player whose rating is fixed. The diagonal is unchanged, so its opponents keep the
    /// information from their games with it.
    pub fn cut_loose(&mut self, player: usize) {
        self.links.retain(|&(first, second, _)| first as usize != player && second as usize != player);
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> =
            self.diagonal.iter().zip(vector).map(|(weight, part)| weight * part).collect();
        for &(first, second, weight) in &self.links {
            product[first as usize] -= weight * vector[second as usize];
            product[second as usize] -= weight * vector[first as usize];
        }
        product
    }

    /// Solves `self * x = target` for `x`, by conjugate gradients with the diagonal as preconditioner.
    pub fn solve(&self, target: &[f64], tolerance: f64) -> Vec<f64> {
        let scaled = |rest: &[f64]| -> Vec<f64> {
            rest.iter().zip(&self.diagonal).map(|(part, weight)| part / weight).collect()
        };
        let (mut solution, mut rest) = (vec![0.0; target.len()], target.to_vec());
        let mut direction = scaled(&rest);
        let mut size = dot(&rest, &direction);
        let small_enough = size * tolerance * tolerance;
        for _ in 0..10 * target.len() {
            if size <= small_enough {
                break;
            }
            let product = self.times(&direction);
            let length = size / dot(&direction, &product);
            for place in 0..target.len() {
                solution[place] += length * direction[place];
                rest[place] -= length * product[place];
            }
            let descent = scaled(&rest);
            let next_size = dot(&rest, &descent);
            direction
                .iter_mut()
                .zip(descent)
                .for_each(|(part, descent)| *part = descent + *part * next_size / size);
            size = next_size;
        }
        solution
    }

    /// Returns the variance of each player's strength. With `is_about_mean`, it is the variance of the distance from
    /// the players' mean.
    ///
    /// In a large league the variance is an estimate: the player's own variance, plus that of the whole field against
    /// the anchors.
    pub fn variances(&self, is_about_mean: bool) -> Vec<f64> {
        let players = self.diagonal.len();
        let with_mean = self.solve(&vec![1.0 / players as f64; players], 1e-9);
        let of_mean = with_mean.iter().sum::<f64>() / players as f64;
        if players > MOST_FOR_EXACT_VARIANCES {
            let shared = if is_about_mean { 0.0 } else { of_mean };
            return self.diagonal.iter().map(|weight| 1.0 / weight + shared).collect();
        }
        let mut variances = self.diagonal_of_inverse();
        if is_about_mean {
            variances
                .iter_mut()
                .zip(with_mean)
                .for_each(|(variance, with_mean)| *variance += of_mean - 2.0 * with_mean);
        }
        variances
    }

    /// Returns the diagonal of the inverse matrix, by Cholesky's method. The matrix is L times its transpose, so each
    /// entry is the squared length of a column of L's inverse.
    fn diagonal_of_inverse(&self) -> Vec<f64> {
        let players = self.diagonal.len();
        let mut lower: Vec<Vec<f64>> = (0..players).map(|row| vec![0.0; row + 1]).collect();
        for &(first, second, weight) in &self.links {
            lower[first.max(second) as usize][first.min(second) as usize] -= weight;
        }
        for row in 0..players {
            let mut own = std::mem::take(&mut lower[row]);
            for (column, above) in lower[..row].iter().enumerate() {
                own[column] = (own[column] - dot(&own[..column], &above[..column])) / above[column];
            }
            own[row] = (self.diagonal[row] - dot(&own[..row], &own[..row])).sqrt();
            lower[row] = own;
        }
        let squared_column = |column: usize| {
            let mut inverse = vec![1.0 / lower[column][column]];
            for (row, entries) in lower.iter().enumerate().skip(column + 1) {
                inverse.push(-dot(&entries[column..row], &inverse) / entries[row]);
            }
            dot(&inverse, &inverse)
        };
        (0..players).map(squared_column).collect()
    }
}

/// Returns the dot product. It keeps eight separate sums, so that the processor can work on them at once.
fn dot(one: &[f64], other: &[f64]) -> f64 {
    let ((one, one_rest), (other, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (one, other) in one.iter().zip(other) {
        for lane in 0..8 {
            sums[lane] += one[lane] * other[lane];
        }
    }
    sums.iter().sum::<f64>() + one_rest.iter().zip(other_rest).map(|(one, other)| one * other).sum::<f64>()
}

//! The mean of a list of numbers, with its interval. The list itself is not kept.

use serde::{Deserialize, Serialize};

use super::distribution::Z;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    pub count: u64,
    pub sum: f64,
    /// The sum of the squared distances from the mean. Welford's method keeps it accurate for large numbers.
    pub squares: f64,
}

impl Mean {
    pub fn add(&mut self, number: f64) {
        let before = if self.count == 0 { number } else { self.value() };
        self.count += 1;
        self.sum += number;
        self.squares += (number - before) * (number - self.value());
    }

    /// The mean, or 0 if there are no numbers.
    pub fn value(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// Half the width of the mean's 95% interval, by Student's t. It is 0 for fewer than two numbers.
    pub fn error(&self) -> f64 {
        if self.count < 2 {
            return 0.0;
        }
        let freedom = (self.count - 1) as f64;
        // The first terms of Fisher's series for t. They are within 1% of it from five numbers on.
        let t = Z
            + (Z.powi(3) + Z) / (4.0 * freedom)
            + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * freedom.powi(2))
            + (3.0 * Z.powi(7) + 19.0 * Z.powi(5) + 17.0 * Z.powi(3) - 15.0 * Z) / (384.0 * freedom.powi(3));
        t * (self.squares.max(0.0) / freedom / self.count as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The standard error of these five numbers is the square root of ½, and t for them is 2.776.
    #[test]
    fn the_interval_is_the_textbook_one_even_far_from_zero() {
        let mut mean = Mean::default();
        [1.0, 2.0, 3.0, 4.0, 5.0].into_iter().for_each(|number| mean.add(1e12 + number));
        assert_eq!(mean.value(), 1e12 + 3.0);
        assert!((mean.error() / (2.776 * 0.5_f64.sqrt()) - 1.0).abs() < 0.01, "{}", mean.error());
    }
}

//! Seeds and the random generator. Stored logs depend on the exact output of both, so that output must not change.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Number;
use sha2::{Digest, Sha256};

/// A seed, which is any signed or unsigned 64-bit integer. Both are allowed because one Filler referee takes signed
/// seeds and the other takes unsigned ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Number")]
pub struct Seed(i128);

impl Seed {
    /// Makes a seed from random bits. Only 53 bits are kept, so that JavaScript and jq read the seed exactly.
    pub fn from_entropy(bits: u64) -> Seed {
        Seed::from(bits >> 11)
    }

    /// The low 64 bits, in two's complement.
    pub fn bits(self) -> u64 {
        self.0 as u64
    }

    /// Derives a new seed for one purpose. The original seed cannot be worked out from the new one.
    pub fn derive(self, purpose: impl fmt::Display) -> Seed {
        let hash = Sha256::digest(format!("gridref {self} {purpose}"));
        Seed::from_entropy(hash[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
    }

    pub fn rng(self) -> Rng {
        Rng(self.bits())
    }
}

impl From<u64> for Seed {
    fn from(value: u64) -> Seed {
        Seed(value.into())
    }
}

impl From<i64> for Seed {
    fn from(value: i64) -> Seed {
        Seed(value.into())
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Seed, String> {
        (text.parse::<u64>().map(Seed::from))
            .or_else(|_| text.parse::<i64>().map(Seed::from))
            .map_err(|_| "a seed is a whole number that fits in 64 bits".to_owned())
    }
}

impl TryFrom<Number> for Seed {
    type Error = String;

    fn try_from(number: Number) -> Result<Seed, String> {
        number.to_string().parse()
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The SplitMix64 generator. It is implemented here so that upgrading a dependency cannot change a seeded game.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..bound`, or 0 when the bound is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generator_is_splitmix64() {
        let mut rng = Seed::from(0_u64).rng();
        assert_eq!(rng.next_u64(), 0xe220_a839_7b1d_cdaf);
        assert_eq!(rng.next_u64(), 0x6e78_9e6a_a1b9_65f4);
    }

    #[test]
    fn derived_seeds_are_the_top_53_bits_of_sha256() {
        assert_eq!(Seed::from(7_u64).derive("seat 1").bits(), 0x1b4ee495df5d37);
    }

    #[test]
    fn both_ends_of_the_range_survive_json() {
        for seed in [Seed::from(i64::MIN), Seed::from(u64::MAX)] {
            let json = serde_json::to_string(&seed).unwrap();
            assert_eq!(serde_json::from_str::<Seed>(&json).unwrap(), seed);
        }
    }
}

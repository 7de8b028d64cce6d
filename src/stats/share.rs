//! A pass mark, such as 4/5 or 80%.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    at_least: u32,
    of: u32,
}

impl Share {
    pub fn fraction(self) -> f64 {
        f64::from(self.at_least) / f64::from(self.of)
    }

    pub fn is_reached_by(self, part: f64, whole: f64) -> bool {
        part * f64::from(self.of) >= whole * f64::from(self.at_least)
    }
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Share, Self::Err> {
        let parts = text.strip_suffix('%').map(|percent| (percent, "100")).or(text.split_once('/'));
        match parts.and_then(|(at_least, of)| at_least.trim().parse().ok().zip(of.trim().parse().ok())) {
            Some((at_least, of @ 1..)) if at_least <= of => Ok(Share { at_least, of }),
            _ => Err("write a fraction, or a whole number with a % sign, such as \"4/5\" or \"80%\""),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.of {
            100 => write!(f, "{}%", self.at_least),
            of => write!(f, "{}/{of}", self.at_least),
        }
    }
}

//! Rounds numbers for display.

pub fn rounded(figure: f64, decimals: u32) -> f64 {
    let scale = f64::from(10_u32.pow(decimals));
    // Adding 0 turns a rounded -0 into 0.
    (figure * scale).round() / scale + 0.0
}

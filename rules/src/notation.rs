//! Pieces of notation that the games share.

use std::num::IntErrorKind;

/// The words of a reply. Commas and brackets separate words too, so `(3,4)` is `3 4`.
pub fn words(reply: &str) -> Vec<&str> {
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | '(' | ')');
    reply.split(separates).filter(|word| !word.is_empty()).collect()
}

/// An integer. A huge one is clamped, so that it is off every board rather than malformed.
pub fn integer(word: &str) -> Option<i64> {
    const FAR: i64 = 999_999_999_999;
    match word.parse::<i64>() {
        Ok(number) => Some(number.clamp(-FAR, FAR)),
        // Overflow is reported before a later non-digit is seen.
        Err(_) if !word.bytes().skip(1).all(|byte| byte.is_ascii_digit()) => None,
        Err(error) => match error.kind() {
            IntErrorKind::PosOverflow => Some(FAR),
            IntErrorKind::NegOverflow => Some(-FAR),
            _ => None,
        },
    }
}

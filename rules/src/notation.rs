//! Pieces of notation that the games share.

use std::num::IntErrorKind;

/// Splits a reply into words. Commas and round brackets also separate words, so `(3,4)` is the same as `3 4`.
pub fn words(reply: &str) -> Vec<&str> {
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | '(' | ')');
    reply.split(separates).filter(|word| !word.is_empty()).collect()
}

/// Parses an integer. A huge value is clamped, so that the move counts as off the board rather than malformed.
pub fn integer(word: &str) -> Option<i64> {
    const FAR: i64 = 999_999_999_999;
    match word.parse::<i64>() {
        Ok(number) => Some(number.clamp(-FAR, FAR)),
        // `parse` reports an overflow before it sees a later non-digit, so look for a non-digit first.
        Err(_) if !word.bytes().skip(1).all(|byte| byte.is_ascii_digit()) => None,
        Err(error) => match error.kind() {
            IntErrorKind::PosOverflow => Some(FAR),
            IntErrorKind::NegOverflow => Some(-FAR),
            _ => None,
        },
    }
}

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

/// Someone else's text, quoted, escaped and cut short, for use in a message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 80;
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// Values with a separator between them.
pub fn joined<T: ToString>(values: impl IntoIterator<Item = T>, separator: &str) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(separator)
}

/// `1 game` or `2 games`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The message for a name that is not among `known`, with the nearest one if it is close.
pub fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro(&name.to_lowercase(), &other.to_lowercase());
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let guess = match nearest {
        Some(nearest) if likeness(nearest) > 0.7 => format!("; did you mean `{nearest}`?"),
        _ => ".".to_owned(),
    };
    format!("there is no {what} named {}{guess} Choose from: {}", quoted(name), known.join(", "))
}

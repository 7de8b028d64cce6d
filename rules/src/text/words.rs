//! Helpers for writing English messages.

use super::quoted;

/// Joins values into one string, with a separator between them.
pub fn joined<T: ToString>(values: impl IntoIterator<Item = T>, separator: &str) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(separator)
}

/// Formats a count with its noun, such as `1 game` or `2 games`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Formats a rank of 1 to 8 as `1st`, `2nd` and so on.
pub fn ordinal(rank: u8) -> String {
    let ending = ["st", "nd", "rd"].get(usize::from(rank).wrapping_sub(1));
    format!("{rank}{}", ending.unwrap_or(&"th"))
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Returns the error message for a name that is not among `known`. It suggests the nearest name, if that one is close.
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

/// Fails with the message `problem`, unless a condition `holds`.
pub fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

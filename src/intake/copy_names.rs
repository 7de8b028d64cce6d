//! The marks that browsers and course sites add to the name of a file that they have seen before.

use std::path::{Path, PathBuf};

const UUID_PATTERN: &str = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// Returns the path as its author named it, and the number of the copy. A name with no mark is copy 0.
///
/// A browser saves a second `Bot.java` as `Bot (1).java`. Canvas adds `-1` to `-7`, and after that a UUID: see
/// `make_unique_filename` in its `app/models/attachment.rb`. Its older versions go on counting.
pub fn without_copy_mark(path: &Path) -> (PathBuf, u8) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = name.split_at(name.rfind('.').filter(|&at| at > 0).unwrap_or(name.len()));
    match without_uuid(stem).or_else(|| without_number(stem)).filter(|(own, _)| !own.is_empty()) {
        Some((own, number)) => {
            let (original, earlier) = without_copy_mark(&path.with_file_name(format!("{own}{extension}")));
            (original, number.max(earlier))
        }
        None => (path.to_owned(), 0),
    }
}

fn without_uuid(stem: &str) -> Option<(&str, u8)> {
    let (own, mark) = stem.split_at_checked(stem.len().checked_sub(UUID_PATTERN.len())?)?;
    let fits = |(found, wanted): (char, char)| {
        if wanted == 'x' { found.is_ascii_hexdigit() } else { found == wanted }
    };
    mark.chars().zip(UUID_PATTERN.chars()).all(fits).then_some((own, u8::MAX))
}

fn without_number(stem: &str) -> Option<(&str, u8)> {
    let (own, number) = match stem.strip_suffix(')') {
        Some(rest) => rest.rsplit_once('(')?,
        None => stem.rsplit_once('-')?,
    };
    Some((own.trim_end(), number.parse().ok().filter(|number| (1..100).contains(number))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mark_is_removed_and_nothing_else() {
        for (name, own, number) in [
            ("src/Bot (1).java", "src/Bot.java", 1),
            ("Bot(2)-1.java", "Bot.java", 2),
            ("Makefile-7", "Makefile", 7),
            ("Bot-3f2504e0-4f89-41d3-9a0c-0305e82c3301.java", "Bot.java", u8::MAX),
            ("book-2024.txt", "book-2024.txt", 0),
            ("-1.py", "-1.py", 0),
        ] {
            assert_eq!(without_copy_mark(Path::new(name)), (own.into(), number));
        }
    }
}

//! How course sites name the files in a download of all submissions.
//!
//! The formats come from the sites' own source code: `lib/content_zipper.rb` in Canvas, and
//! `mod/assign/classes/downloader.php` in Moodle.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseSite {
    Canvas,
    Moodle,
}

#[derive(Debug, PartialEq)]
pub struct CourseName {
    pub site: CourseSite,
    /// The student's name and number, which stay the same when they hand in again.
    pub id: String,
    /// What the student called the file. `None` for a folder that holds their files.
    pub own_name: Option<String>,
}

pub fn parse(name: &str) -> Option<CourseName> {
    moodle(name).or_else(|| canvas(name))
}

/// Whether the file name marks the submission as late. Only Canvas adds this mark.
pub fn is_late(name: &str) -> bool {
    canvas(name).is_some()
        && name.split('_').take_while(|part| part.parse::<u64>().is_err()).any(|part| part == "LATE")
}

/// Parses a Moodle name: `Full Name_NUMBER_assignsubmission_KIND`, followed by `_FILE` unless it is a folder.
fn moodle(name: &str) -> Option<CourseName> {
    let (id, rest) = name.split_once("_assignsubmission_")?;
    let own_name = rest.split_once('_').map(|(_, own)| own.to_owned()).filter(|own| !own.is_empty());
    Some(CourseName { site: CourseSite::Moodle, id: id.to_owned(), own_name })
}

/// Parses a Canvas name: `name_[LATE_]USER_FILEID_FILE`, or `[LATE_]anon_ID_FILEID_FILE`. An answer that was typed into
/// the site has `text.html` or `link.html` in place of the last two parts.
fn canvas(name: &str) -> Option<CourseName> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_user = |at: usize| is_number(parts[at]) || parts[at - 1] == "anon";
    let (user, own_name) =
        (1..parts.len()).filter(|&at| is_user(at)).find_map(|at| match &parts[at + 1..] {
            [typed @ ("text.html" | "link.html")] => Some((at, (*typed).to_owned())),
            // A file id has more than two digits, so the month or the day of a date is not mistaken for one.
            [file, own @ ..] if is_number(file) && file.len() > 2 && !own.is_empty() => {
                Some((at, own.join("_")))
            }
            _ => None,
        })?;
    let id: Vec<&str> = parts[..=user].iter().copied().filter(|part| *part != "LATE").collect();
    Some(CourseName {
        site: CourseSite::Canvas,
        id: id.join("_"),
        own_name: Some(without_copy_number(&own_name)),
    })
}

/// Removes the number that Canvas adds to a repeated file name. Canvas renames a second `Bot.java` to `Bot-1.java`,
/// which would not compile.
fn without_copy_number(name: &str) -> String {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    match stem.rsplit_once('-') {
        Some((own, number)) if number.len() <= 2 && number.parse::<u8>().is_ok() => {
            format!("{own}{extension}")
        }
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_the_same_for_every_file_of_a_student() {
        for (name, id, own_name) in [
            ("studenta_123_4567_bot.zip", "studenta_123", Some("bot.zip")),
            ("studenta_LATE_123_4599_my_Bot-2.java", "studenta_123", Some("my_Bot.java")),
            ("studenta_123_text.html", "studenta_123", Some("text.html")),
            ("LATE_anon_aB3xZ_4567_bot.c", "anon_aB3xZ", Some("bot.c")),
            ("Student B_88_assignsubmission_file", "Student B_88", None),
            ("Student B_88_assignsubmission_file_", "Student B_88", None),
            ("Student B_88_assignsubmission_file_my_bot.py", "Student B_88", Some("my_bot.py")),
        ] {
            let parsed = parse(name).unwrap();
            assert_eq!((&*parsed.id, parsed.own_name.as_deref()), (id, own_name));
        }
        for name in ["bot_2.py", "team_7_final.zip", "bot_2024_05_01.py"] {
            assert_eq!(parse(name), None, "{name}");
        }
    }
}
